#pragma once

#include <vector>

#include "model/binding/materials.h"
#include "model/forms/diffusion.h"

namespace lobatto {

/// Bytes of an algebraic hierarchy, for each entry and each row of its finest matrix.
struct HierarchyCost {
  double entry = 0, row = 0;
};

/// What a model's system will keep in memory, beyond what the mesh and multigrid need in any run. The defaults are
/// those of a linear scalar problem. scripts/check_memory.py compares the dry run's figures with real runs.
struct MemoryNeeds {
  int components = 1;  ///< at each node
  bool has_edge_elements = false;
  bool is_symmetric = true;  ///< if not, GMRES solves
  bool uses_schwarz = false;

  double extra_vectors = 0;     ///< in FP64, besides the four of a linear solve
  double checking_vectors = 0;  ///< that are made only after the preconditioner's set-up

  double point_numbers = 0;  ///< that the operator reads at a quadrature point, in cells that store them
  bool stores_all_cells = false;
  double extra_numbers = 0;         ///< at every point, for a mass matrix or a Jacobian
  double extra_stored_numbers = 0;  ///< the same, but only in cells that store the operator's

  bool has_own_finest_level = false;  ///< multigrid's finest level is not the operator, and has fewer points
  int level_points = 1;               ///< along a direction, beyond a level's degree
  double level_table_bytes = 0;       ///< more, for each entry of a level's table of cell nodes
  HierarchyCost hierarchy_on_cpu{19, 67}, hierarchy_on_gpu{19, 67};
  HierarchyCost hierarchy_set_up{44, 180};  ///< on the host, while it is built

  double operator_points = 0;  ///< points of a case or its files that the operator keeps, over all ranks
  double load_points = 0;      ///< those that only give a load
};

/// What a dry run asks of a model.
struct Needs {
  const MaterialMap& material_of;
  std::vector<bool> material_varies;  ///< [material]: the operator's coefficients vary in space
  MemoryNeeds memory;
  std::vector<Entity> seams{};  ///< this rank's faces across which the solution may jump, ascending
};

/// Those of a linear solve of -div K grad u = f, with a K for each material: a scalar, or an upper triangle.
/// Collective.
Needs diffusion_needs(const Case& input, const Mesh& mesh, const MaterialMap& material_of,
                      const std::vector<std::vector<Expression>>& tensors);

}  // namespace lobatto
