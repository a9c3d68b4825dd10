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

  std::map<std::string, double> numbers{};
  std::vector<NodalArray> arrays{};  ///< a checkpoint stores them in this order

  /// Throws an Error if the checkpoint lacks the number.
  double number(const std::string& name) const;
  /// Returns `absent` if the checkpoint lacks the number, as those of earlier releases may.
  double number_or(const std::string& name, double absent) const;
  std::vector<double>& array(std::string_view name);

  void set_solver_memory(const LinearSolver::Memory& memory);
  LinearSolver::Memory solver_memory() const;
};

}  // namespace lobatto
