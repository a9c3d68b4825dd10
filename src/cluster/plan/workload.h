#pragma once

#include <vector>

#include "cluster/plan/case_statistics.h"

namespace lobatto {

/// A factorisation's memory on the host, on the rank that has most of it.
struct PlannedFactor {
  int degree = 0;         ///< 0 if nothing is factorised
  double peak_bytes = 0;  ///< while it is made, with the assembled matrix
  double kept_bytes = 0;
};

/// The size of a run, and of its largest rank's part.
struct Workload {
  const Case& input;
  const CaseStatistics& statistics;
  EntityCounts counts;  ///< of the refined mesh
  double fraction = 1;  ///< the largest rank's fraction of the cells
  bool on_gpu = false;
  PlannedFactor factor{};

  int degree() const { return input.degree.value; }
  const MemoryNeeds& needs() const { return statistics.needs; }
  int components() const { return needs().components; }
  /// Multigrid's degrees, from the highest down; none without it.
  std::vector<int> levels() const;
  /// The degree of the matrix that the preconditioner assembles; 0 if it assembles none.
  int assembled_degree() const;

  LargeCount unknowns_of(const EntityCounts& entities, int degree) const;
  LargeCount global_dofs(int degree) const;

  // The figures from here on are for the largest rank.
  double cells() const { return fraction * static_cast<double>(counts.cells()); }
  double dofs(int degree) const { return fraction * static_cast<double>(global_dofs(degree)); }
  /// The entries of the table that gives each cell its nodes, or its edge unknowns.
  double table(int degree) const;
  /// The number of quadrature points, with `count` along a direction.
  double quadrature_points(int count) const;
  double matrix_entries(int degree) const;

  /// The sum of figure(shape) over the rank's cells.
  double over_cells(const std::function<double(Shape)>& figure) const;
};

}  // namespace lobatto
