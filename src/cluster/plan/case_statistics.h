#pragma once

#include <array>
#include <vector>

#include "cluster/plan/entity_counts.h"
#include "model/case/staged_case.h"
#include "model/needs.h"
#include "run/case_mesh.h"
#include "solvers/direct/elimination.h"

namespace lobatto {

/// What a case's unrefined mesh tells about a run on the refined one.
struct CaseStatistics {
  EntityCounts counts;
  MemoryNeeds needs;
  int geometry_order = 1;
  /// The fraction of the cells in each GeometryClass; general where coefficients vary.
  std::array<double, 3> geometry_fractions{};
  double program_bytes = 0;  ///< a rank's memory before it has a mesh, which depends on the machine and its MPI
  /// Numbers at each point of a field file, for the widest field that is averaged between cells.
  int averaged_numbers = 0;
  MeshNotes mesh_notes{};
  /// The true size of a factor on this mesh, over CostModel's guess: at the case's degree, and at degree 1.
  direct::FactorSize factor_correction{1, 1}, coarse_factor_correction{1, 1};
};

/// Checks each stage against the unrefined mesh, and gathers its statistics. A large box is replaced by one with fewer
/// cells. Collective, and throws on every rank.
std::vector<CaseStatistics> case_statistics(const StagedCase& input, const Communicator& communicator);

}  // namespace lobatto
