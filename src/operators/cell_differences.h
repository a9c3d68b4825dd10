#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/form.h"

namespace lobatto {

/// Gives terms a vector as its differences from one node of each cell. A gradient that is taken of those is free of the
/// rounding that a large common level would bring, and is exactly 0 where the vector is constant.
class CellDifferences {
 public:
  explicit CellDifferences(const Dofs& dofs) : dofs_(&dofs) {}

  /// Makes the active input of a part on whole cells read the differences. Returns the levels, as cell data.
  Binding bind(SubOperator& part);

  /// The vector is on the host.
  void take(std::span<const double> vector);

 private:
  struct Cells {
    std::vector<std::int32_t> nodes;  ///< [cell][node]
    int cell_nodes = 0;
    std::shared_ptr<Array<double>> differences, levels;
  };

  const Dofs* dofs_;
  std::vector<Cells> sets_;
};

}  // namespace lobatto
