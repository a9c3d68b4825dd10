#pragma once

#include <vector>

#include "model/binding/materials.h"
#include "model/forms/diffusion.h"
#include "solvers/schwarz/choice.h"

namespace lobatto {

/// The bytes that an algebraic multigrid hierarchy needs, per entry and per row of its finest matrix.
struct HierarchyCost {
  double entry = 0, row = 0;
};

/// What a model's system will keep in memory, beyond what the mesh and multigrid need in any run. The defaults are
/// those of a linear scalar problem. scripts/check_memory.py compares the dry run's figures with real runs.
struct MemoryNeeds {
  int components = 1;  ///< at each node
  bool has_edge_elements = false;
  bool is_symmetric = true;     ///< if not, the solver is GMRES
  bool has_convection = false;  ///< see LinearSystem::convection
  SmootherPlan smoother{};
  double smoothing_effort = 1;  ///< of a solid; see Dofs

  double extra_vectors = 0;     ///< in FP64, besides the four of a linear solve
  double checking_vectors = 0;  ///< vectors that are allocated only after the preconditioner's set-up

  /// Numbers that the operator reads per quadrature point, in cells that store point data.
  double point_numbers = 0;
  bool stores_all_cells = false;
  double affine_point_numbers = 0;  ///< if positive, it takes the place of point_numbers in affine cells
  /// Further numbers per quadrature point in every cell, for a mass matrix or a Jacobian.
  double extra_numbers = 0;
  double extra_stored_numbers = 0;  ///< further numbers per quadrature point, only in cells that store point data

  bool has_own_finest_level = false;  ///< multigrid's finest level is a separate operator with fewer points
  int level_points = 1;               ///< a level has its degree plus this many quadrature points along a direction
  bool levels_share_rule = false;     ///< each has the operator's points instead
  double level_table_bytes = 0;       ///< extra bytes per entry of a level's table of cell nodes
  HierarchyCost hierarchy_on_cpu{.entry = 19, .row = 67}, hierarchy_on_gpu{.entry = 12, .row = 50};
  /// The peak while it is built, with the assembled matrix.
  HierarchyCost set_up_on_cpu{.entry = 30, .row = 180}, set_up_on_gpu{.entry = 33, .row = 200};

  double operator_points = 0;  ///< the case's `points` that are part of the operator, over all ranks
  double load_points = 0;      ///< the case's `points` that only give a load
};

/// What a dry run needs to know about a model.
struct Needs {
  const MaterialMap& material_of;
  std::vector<bool> material_varies;  ///< [material]: the operator's coefficients vary in space
  MemoryNeeds memory;
  std::vector<Entity> seams{};  ///< this rank's faces across which the solution may jump, ascending
};

/// The needs of a linear solve of -div K grad u = f. `tensors` has K for each material, as a scalar or an upper
/// triangle. Collective.
Needs diffusion_needs(const Case& input, const Mesh& mesh, const MaterialMap& material_of,
                      const std::vector<std::vector<Expression>>& tensors);

}  // namespace lobatto
