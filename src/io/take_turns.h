#pragma once

#include <functional>

#include "base/communicator.h"

namespace lobatto {

/// The ranks that have something to write do so one after another, in order: network file systems garble pages that
/// two hosts write at once. Collective; so are its errors.
inline void take_turns(const Communicator& communicator, bool has_some, const std::function<void()>& write) {
  for (;;) {
    const int turn = communicator.min(has_some ? communicator.rank() : communicator.size());
    if (turn == communicator.size()) return;
    communicator.together([&] {
      if (turn != communicator.rank()) return;
      has_some = false;
      write();
    });
  }
}

}  // namespace lobatto
