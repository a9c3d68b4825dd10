#pragma once

#include <cstdint>
#include <memory>

#include "operators/diagonal.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// A diagonal term D of an operator A + D, which may be huge at some nodes, and changes too often to set a
/// preconditioner up for. Everything is collective.
class AddedDiagonal {
 public:
  /// Starts compiling.
  explicit AddedDiagonal(const Form& diagonal) : diagonal_(diagonal) {}

  /// Call it once the form's stored data have changed.
  void changed() { ++version_; }

  /// Turns a preconditioner B for `rest`, which is A, into one for the sum: S B S + S (1 - S) / d, where d is the
  /// diagonal of A, and S = d / (d + D). That is exact if A is diagonal too. This object must outlive the result.
  std::unique_ptr<Preconditioner> adapt(std::unique_ptr<Preconditioner> inner, const Form& rest);

 private:
  class Adapted;

  Diagonal diagonal_;
  std::int64_t version_ = 0;
};

}  // namespace lobatto
