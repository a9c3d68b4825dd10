#include "cluster/plan/memory.h"

#include <algorithm>
#include <cmath>

#include "basis/element.h"
#include "problem/forms/cell_classes.h"

namespace lobatto {
namespace {

/// Bytes of an algebraic hierarchy, by the entries and rows of its finest matrix.
struct HierarchyCost {
  double entry = 0, row = 0;
};

/// What an analysis keeps, beyond what the mesh and multigrid need in any.
struct Demand {
  double vectors = 4;             ///< in FP64: the load, the solution, its residual and the diagonal
  double point_numbers = 0;       ///< that the operator reads at a point, where they are stored
  double extra_numbers = 0;       ///< at every point, for a mass matrix or a Jacobian
  double stored_share = 0;        ///< of the cells
  bool lean_finest = false;       ///< whether multigrid's finest level has its own rule, with fewer points
  int level_points = 1;           ///< a direction, beyond the level's degree
  double level_table = 0;         ///< more bytes for each entry of a level's table
  HierarchyCost kept{19, 67};     ///< on the device
  HierarchyCost set_up{44, 180};  ///< on the host, while it is made
};

double share_of(const Workload& work, GeometryClass geometry) {
  return work.survey.geometry_shares[static_cast<int>(geometry)];
}

void add_heat(const Workload& work, Demand& demand) {
  const int dimension = work.census.dimension();
  const bool is_transient = work.input.analysis == Analysis::transient;
  demand.point_numbers = 0.5 * dimension * (dimension + 1) + (is_transient || work.survey.materials_change ? 1 : 0);
  demand.vectors += is_transient ? 19 : work.survey.uses_newton ? 10 : 0;
  demand.lean_finest = work.survey.schwarz || is_transient || work.survey.uses_newton;
  const bool has_simplices = work.over_cells([](Shape shape) { return is_tensor(shape) ? 0 : 1; }) > 0;
  if (has_simplices && (is_transient || work.survey.materials_change)) demand.level_points = 2;
  if (work.survey.materials_change) {
    demand.stored_share = 1;
    demand.extra_numbers = 3;
  } else if (is_transient) {
    demand.extra_numbers = 1;
  }
}

void add_solid(const Workload& work, Demand& demand) {
  const int dimension = work.census.dimension();
  demand.point_numbers = dimension * dimension + 1;
  demand.kept = {14, 480};
  demand.set_up = {50, 370};
  if (work.input.physics != Physics::hyperelasticity) return;
  demand.point_numbers = dimension == 3 ? 17 : 10;
  demand.stored_share = 1;
  demand.lean_finest = true;
  demand.vectors += 8.1;
}

void add_edges(const Workload& work, Demand& demand) {
  const auto conducts = [](const MaterialEntry& material) { return !material.reaction.is_zero(); };
  const auto& materials = work.input.materials;
  demand.point_numbers = std::any_of(materials.begin(), materials.end(), conducts) ? 12 : 6;
  demand.lean_finest = true;
  // Without a reaction everywhere, a second solver projects the gradients out.
  demand.vectors += std::all_of(materials.begin(), materials.end(), conducts) ? 5.7 : 11;
  demand.level_table = 14;
  demand.kept = work.on_gpu ? HierarchyCost{44, 190} : HierarchyCost{25, 110};
  demand.set_up = {41, 150};
}

Demand demand_of(const Workload& work) {
  Demand demand;
  demand.stored_share = share_of(work, GeometryClass::general);
  if (work.is_solid()) {
    add_solid(work, demand);
  } else if (work.has_edge_elements()) {
    add_edges(work, demand);
  } else {
    add_heat(work, demand);
  }
  if (work.input.analysis == Analysis::modal) {
    const int count = work.input.mode_count.value;
    demand.vectors += 5 * (count + std::max(3, count / 4)) - 3;  // LOBPCG's blocks, in place of a linear solve's
    demand.extra_numbers = work.has_edge_elements() ? 6 * demand.stored_share : 1;
  }
  if (work.assembled_degree() > 1) demand.kept.entry *= 1.5;  // it coarsens more slowly
  return demand;
}

/// They come after the preconditioner's set-up. GMRES adds two an iteration, of which multigrid leaves about 8.
double krylov_vectors(const Workload& work) {
  if (work.input.analysis == Analysis::modal) return 0;
  if (work.survey.symmetric && work.input.solver.krylov != KrylovMethod::gmres) return 3;
  return work.levels().empty() ? 61 : work.input.solver.krylov == KrylovMethod::gmres ? 17 : 11;
}

/// The tests of a load step's stability and path hold these beside the solver's.
double checking_vectors(const Workload& work) { return work.input.physics == Physics::hyperelasticity ? 6 : 0; }

double operator_bytes(const Workload& work, const Demand& demand) {
  const double cell_numbers =
      share_of(work, GeometryClass::trilinear) * 21 + share_of(work, GeometryClass::affine) * demand.point_numbers;
  const double cell_data = demand.stored_share < 1 ? (work.degree() > 1 ? 12 : 8) * cell_numbers * work.cells() : 0;
  const double point_numbers = demand.stored_share * demand.point_numbers + demand.extra_numbers;
  const double further_shares = work.table(work.degree()) - work.dofs(work.degree()) / work.components();
  const double ordered_sums =
      work.on_gpu && work.input.solver.deterministic ? (8 + 44 * work.components()) * further_shares : 0;
  return 8 * demand.vectors * work.dofs(work.degree()) + 4 * work.table(work.degree()) + ordered_sums + cell_data +
         8 * point_numbers * work.quadrature_points(work.input.quadrature.value) +
         94 * work.share * work.survey.operator_points;
}

double level_bytes(const Workload& work, const Demand& demand, int degree) {
  const SolverSettings& solver = work.input.solver;
  const double real = solver.mixed_precision && solver.krylov != KrylovMethod::petsc ? 4 : 8;
  const bool is_finest = degree == work.degree();
  const double tables = (4 * (is_finest ? 1 : degree > 1 ? 3 : 2) + demand.level_table) * work.table(degree);
  if (degree == 1) return tables + 2 * real * work.dofs(1);

  const bool shares_rule = is_finest && !demand.lean_finest;
  const double points =
      work.quadrature_points(shares_rule ? work.input.quadrature.value : degree + demand.level_points);
  double bytes = tables + real * (4 + 0.5 * (work.components() + 1)) * work.dofs(degree);
  if (!shares_rule || real == 4) bytes += real * demand.stored_share * demand.point_numbers * points;
  if (work.survey.schwarz)
    bytes += 7.6 * work.cells() * std::pow(degree + 3, work.census.dimension()) + 3.7 * work.dofs(degree);
  return bytes;
}

/// The mesh, the spaces and the points, which stay on the host.
double host_bytes(const Workload& work) {
  double bytes = 2.4 * work.over_cells([&](Shape shape) {
    return 16 + 4 * lagrange_element(shape, 1).size() + 24 * lagrange_element(shape, work.survey.geometry_order).size();
  });
  bytes +=
      4 * work.table(work.degree()) + work.share * (100 * work.survey.operator_points + 180 * work.survey.load_points);
  for (const int degree : work.levels()) bytes += degree < work.degree() ? 4 * work.table(degree) : 0;
  if (work.input.solver.krylov == KrylovMethod::petsc) bytes += 200 * work.dofs(work.degree());
  return bytes + work.survey.program_bytes;
}

/// The solution on the host, the file's points, and the widest field that is averaged between cells.
double output_bytes(const Workload& work) {
  const auto is_derived = [](const Located<std::string>& field) {
    return field.value != "temperature" && field.value != "displacement" && field.value != "value";
  };
  const auto& fields = work.input.output.fields;
  const double averaged = std::any_of(fields.begin(), fields.end(), is_derived) ? (work.is_solid() ? 7 : 4) : 0;
  return 8 * work.dofs(work.degree()) +
         (fields.empty() ? 0 : 26 + 8 * averaged) * work.share * static_cast<double>(work.census.nodes(work.degree()));
}

/// A matrix's values and pattern, and the cells' own vectors that give them.
double assembly_bytes(const Workload& work, int degree) {
  const int width = work.components();
  return (8 + 4.0 / (width * width)) * work.matrix_entries(degree) + (13 + 16 * width) * work.table(degree);
}

}  // namespace

MemoryNeed predict_memory(const Workload& work) {
  constexpr double gpu_driver = 150e6, gpu_scratch = 67e6, dense_inverse = 29e6;
  constexpr double unreturned = 0.45;  // of what the set-up frees, by the allocator
  const Demand demand = demand_of(work);

  double arrays = operator_bytes(work, demand);
  for (const int degree : work.levels()) arrays += level_bytes(work, demand, degree);
  double hierarchy = 0, set_up = 0, passing = 0;
  if (const int degree = work.assembled_degree(); degree > 0) {
    const auto cost = [&](HierarchyCost each) {
      return each.entry * work.matrix_entries(degree) + each.row * work.dofs(degree);
    };
    hierarchy = cost(demand.kept);
    set_up = cost(demand.set_up) + dense_inverse;
    passing = assembly_bytes(work, degree);
  }
  if (demand.lean_finest && work.levels().size() > 1)  // its data are first made in FP64
    passing = std::max(passing, 8 * demand.stored_share * demand.point_numbers *
                                    work.quadrature_points(work.degree() + demand.level_points));
  double solving = arrays + hierarchy + 8 * (krylov_vectors(work) + checking_vectors(work)) * work.dofs(work.degree());
  double late_host = unreturned * set_up + 8 * work.dofs(work.degree());
  if (work.input.output.matrix) {
    solving += assembly_bytes(work, work.degree());
    late_host += 28 * work.matrix_entries(work.degree());
  }

  const double host = host_bytes(work);
  if (work.on_gpu)
    return {host + gpu_driver + std::max({set_up, late_host, output_bytes(work)}),
            gpu_scratch + std::max(solving, arrays + passing)};
  // Only a linear, steady heat solve lets go of its solver before the output.
  const bool keeps_solver = demand.vectors > Demand().vectors || work.is_solid();
  const double writing = output_bytes(work) + (keeps_solver ? solving : 0);
  return {host + std::max({arrays + std::max(set_up, passing), solving + late_host, writing}), 0};
}

}  // namespace lobatto
