#pragma once

#include <vector>

#include "cluster/plan/survey.h"

namespace lobatto {

/// A run's size, and its largest rank's part of it.
struct Workload {
  const Case& input;
  const Survey& survey;
  Census census;     ///< of the refined mesh
  double share = 1;  ///< of the cells
  bool on_gpu = false;

  int degree() const { return input.degree.value; }
  const MemoryNeeds& needs() const { return survey.needs; }
  int components() const { return needs().components; }
  /// Multigrid's degrees, from the highest down; none without it.
  std::vector<int> levels() const;
  /// Of the matrix that the preconditioner assembles; 0 if it has none.
  int assembled_degree() const;

  LargeCount global_dofs(int degree) const;

  // The rest are the largest rank's.
  double cells() const { return share * static_cast<double>(census.cells()); }
  double dofs(int degree) const { return share * static_cast<double>(global_dofs(degree)); }
  /// The entries of the table that gives each cell its nodes, or its edge unknowns.
  double table(int degree) const;
  /// With so many a direction.
  double quadrature_points(int count) const;
  double matrix_entries(int degree) const;

  /// The sum of figure(shape) over its cells.
  double over_cells(const std::function<double(Shape)>& figure) const;

 private:
  LargeCount unknowns_of(const Census& entities, int degree) const;
};

}  // namespace lobatto
