#pragma once

#include <cstddef>
#include <vector>

#include "backends/gpu/staged/scratch.h"

namespace lobatto::staged {

/// How a term divides its scratch. A buffer has a fixed count of numbers for each cell of a chunk.
class Buffers {
 public:
  /// The fields take turns with these two.
  static constexpr int at_nodes = 0;
  static constexpr int workspace = 1;

  explicit Buffers(int number_bytes) : number_bytes_(number_bytes) {}

  void widen(int buffer, Index numbers);

  /// A buffer for a field at the points. Add the inputs first: an output takes over an input's buffer of its size.
  int add_input(Index numbers);
  int add_output(Index numbers);

  Index cell_bytes() const;

  /// Where each buffer starts.
  std::vector<std::byte*> place(Scratch& scratch, int cells) const;

 private:
  int add(Index numbers);

  int number_bytes_;
  std::vector<Index> numbers_{0, 0};
  std::vector<int> spare_;  ///< of inputs
};

}  // namespace lobatto::staged
