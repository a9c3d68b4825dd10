#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "solvers/linear_solver.h"

namespace lobatto {

/// Everything that the later steps of a series depend on. Checkpoints store the names, so they must not change.
struct State {
  struct NodalArray {
    std::string name;
    std::vector<double> values{};  ///< [node][component], over all of this rank's nodes
  };

  /// The values in some of this rank's cells of one block, such as those of a sub-operator.
  struct CellValues {
    int block = 0;
    std::vector<int> cells{};
    int width = 0;                 ///< the values in each cell: its points times the components
    std::vector<double> values{};  ///< [cell][width]
  };

  /// History at quadrature points, or any other values that belong to cells. A cell is in one part at most. Its
  /// vertices have the same order on every partition, so its points do too.
  struct CellArray {
    std::string name;
    std::vector<CellValues> parts{};
  };

  std::map<std::string, double> numbers{};
  std::vector<NodalArray> arrays{};  ///< a checkpoint stores them in this order
  /// All ranks list the same names in the same order, with any parts. A restart fills in the parts' values alone.
  std::vector<CellArray> cell_arrays{};

  /// Throws an Error if the checkpoint lacks the number.
  double number(const std::string& name) const;
  /// Returns `absent` if the checkpoint lacks the number, as those of earlier releases may.
  double number_or(const std::string& name, double absent) const;
  std::vector<double>& array(std::string_view name);

  void set_solver_memory(const LinearSolver::Memory& memory);
  LinearSolver::Memory solver_memory() const;
};

}  // namespace lobatto
