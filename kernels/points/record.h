#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// What a GPU thread leaves in shared memory about its point: the law's outputs, the Chebyshev terms along the last
/// direction from T_1 on, then all of them along each of the others. The host sizes its launches from this too.
struct PointRecord {
  int dimension;
  int outputs;
  int length;  ///< of the longest output's series
  bool has_slopes;
  int run;  ///< the numbers in 16 bytes, which one instruction moves

  constexpr int term_size() const { return has_slopes ? 2 : 1; }
  constexpr int place(int direction, int term) const {
    return outputs + term_size() * (direction == dimension - 1 ? term - 1 : (direction + 1) * length - 1 + term);
  }
  /// An odd count of runs keeps neighbouring threads on different banks.
  constexpr int padded(int numbers) const { return ((numbers + run - 1) / run | 1) * run; }
  constexpr int size() const { return padded(outputs + term_size() * (dimension * length - 1)); }
};

}  // namespace lobatto::kernels
