#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/communicator.h"
#include "base/error.h"

namespace lobatto {

/// The rank with the smallest key in dictionary order, among those that take part; -1 if none does. A tie goes to the
/// lowest rank. Keys have one length on all ranks, and no NaN. Collective.
int rank_with_least(const Communicator& communicator, bool takes_part, std::span<const double> key);

/// Of the errors that ranks find, keeps the one with the least key, such as an element's number, so that the one
/// reported does not depend on the partition.
class FirstError {
 public:
  /// `make_error` is called only if the key is this rank's least so far.
  template <class MakeError>
  void note(std::int64_t key, const MakeError& make_error) {
    if (!error_ || key <= key_) keep(key, make_error());
  }

  /// Throws it on every rank, if there is one. Collective.
  void raise(const Communicator& communicator) const;

 private:
  /// Of two with one key, the one whose text comes first.
  void keep(std::int64_t key, const Error& error);

  std::int64_t key_ = 0;
  std::optional<Error> error_;
};

}  // namespace lobatto
