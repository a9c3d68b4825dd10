#pragma once

#include <gtest/gtest.h>

#include "base/threads.h"
#include "support/variable.h"

namespace lobatto::test {

/// Runs `check` on one thread, and on enough that every algorithm takes its parallel path. Collective.
template <class Check>
void on_one_and_several_threads(const Check& check) {
  for (const char* count : {"1", "4"}) {
    SCOPED_TRACE(testing::Message() << "threads: " << count);
    const Variable asked("LOBATTO_THREADS", count);
    share_cores(Communicator::world());
    check();
  }
  share_cores(Communicator::world());
}

}  // namespace lobatto::test
