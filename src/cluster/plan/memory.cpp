#include "cluster/plan/memory.h"

#include <algorithm>
#include <cmath>

#include "basis/element.h"
#include "model/case/spectral.h"
#include "model/forms/cell_classes.h"
#include "solvers/eigen/eigensolver.h"

namespace lobatto {
namespace {

double fraction_of(const Workload& work, GeometryClass geometry) {
  return work.statistics.geometry_fractions[static_cast<int>(geometry)];
}

/// The fraction of the cells whose operator reads numbers that are stored at each point.
double stored_fraction(const Workload& work) {
  return work.needs().stores_all_cells ? 1 : fraction_of(work, GeometryClass::general);
}

/// The mean count of those numbers at a point.
double stored_numbers(const Workload& work) {
  const MemoryNeeds& needs = work.needs();
  if (needs.affine_point_numbers == 0) return stored_fraction(work) * needs.point_numbers;
  return std::lerp(needs.point_numbers, needs.affine_point_numbers, fraction_of(work, GeometryClass::affine));
}

/// The number of FP64 vectors kept throughout. A linear solve has the load, the solution, its residual and a
/// quarter of one for the diagonal.
double kept_vectors(const Workload& work) {
  const double vectors = 3.25 + work.needs().extra_vectors;
  if (work.input.analysis == Analysis::buckling) return vectors + 7 * block_width(work.input.mode_count.value);
  if (work.input.analysis == Analysis::harmonic) return vectors + 70;  // a basis for about 20 resonances
  if (work.input.analysis != Analysis::modal) return vectors;
  return vectors + 5 * block_width(work.input.mode_count.value) - 2.25;  // LOBPCG's, in place of a linear solve's
}

/// The Krylov method's vectors, which are allocated after the preconditioner's set-up. GMRES adds two for each
/// iteration, and with multigrid takes about 8 iterations.
double krylov_vectors(const Workload& work) {
  if (work.input.analysis == Analysis::modal) return 0;
  if (work.on_gpu && work.input.solver.krylov == KrylovMethod::petsc) return 6;
  if (work.needs().is_symmetric && work.input.solver.krylov != KrylovMethod::gmres)
    return work.levels().size() > 1 && work.input.solver.mixed_precision ? 2 : 3;
  if (work.factor.degree == work.degree()) return 7;
  return work.levels().empty() ? 61 : work.input.solver.krylov == KrylovMethod::gmres ? 17 : 11;
}

double operator_bytes(const Workload& work) {
  const MemoryNeeds& needs = work.needs();
  const double cell_numbers =
      fraction_of(work, GeometryClass::trilinear) * 21 + fraction_of(work, GeometryClass::affine) * needs.point_numbers;
  const bool has_cell_data = stored_fraction(work) < 1 || needs.affine_point_numbers > 0;
  const double cell_data = has_cell_data ? (work.degree() > 1 ? 12 : 8) * cell_numbers * work.cells() : 0;
  const double point_numbers =
      stored_numbers(work) + stored_fraction(work) * needs.extra_stored_numbers + needs.extra_numbers;
  const double shared_entries = work.table(work.degree()) - work.dofs(work.degree()) / work.components();
  const double ordered_sums =
      work.on_gpu && work.input.solver.deterministic ? (8 + 44 * work.components()) * shared_entries : 0;
  return 8 * kept_vectors(work) * work.dofs(work.degree()) + 4 * work.table(work.degree()) + ordered_sums + cell_data +
         8 * point_numbers * work.quadrature_points(work.input.quadrature.value) +
         (work.on_gpu ? 60 : 94) * work.fraction * work.needs().operator_points;
}

double level_bytes(const Workload& work, int degree) {
  const MemoryNeeds& needs = work.needs();
  const SolverSettings& solver = work.input.solver;
  const double real = solver.mixed_precision && solver.krylov != KrylovMethod::petsc ? 4 : 8;
  const bool is_finest = degree == work.degree();
  // A level below the finest has a restriction, and one above the lowest a table for transfers, unless a mask serves.
  const auto masked = [&](Shape shape) { return is_tensor(shape) ? lagrange_element(shape, degree).size() : 0; };
  const double claims = work.table(degree) - (work.on_gpu && !solver.deterministic ? work.over_cells(masked) : 0);
  const double tables = ((is_finest ? 0 : 4) + needs.level_table_bytes) * work.table(degree) +
                        (degree == work.levels().back() ? 0 : 4 * claims);
  if (degree == work.levels().back()) return tables + 2 * real * work.dofs(degree);

  const bool shares_rule = is_finest && !needs.has_own_finest_level;
  const double points = work.quadrature_points(shares_rule || needs.levels_share_rule ? work.input.quadrature.value
                                                                                      : degree + needs.level_points);
  double bytes = tables + real * (4 + 0.5 * (work.components() + 1)) * work.dofs(degree);
  if (!shares_rule || real == 4) bytes += real * stored_numbers(work) * points;
  if (needs.smoother.has_lines)
    bytes += (real * (degree + 1) * work.components() + 4.0 / work.components()) * work.dofs(degree);
  if (needs.smoother.schwarz_steps > 0)
    bytes += (work.on_gpu ? 4 : 7.6) * work.cells() * std::pow(degree + 3, work.counts.dimension()) +
             3.7 * work.dofs(degree);
  return bytes;
}

/// The mesh, the spaces and the points, which stay on the host.
double host_bytes(const Workload& work) {
  double bytes = (work.on_gpu ? 1.7 : 2.4) * work.over_cells([&](Shape shape) {
    return 16 + 4 * lagrange_element(shape, 1).size() +
           24 * lagrange_element(shape, work.statistics.geometry_order).size();
  });
  bytes += 4 * work.table(work.degree()) +
           work.fraction * ((work.on_gpu ? 180 : 100) * work.needs().operator_points + 180 * work.needs().load_points);
  for (const int degree : work.levels()) bytes += degree < work.degree() ? 4 * work.table(degree) : 0;
  if (work.input.solver.krylov == KrylovMethod::petsc) bytes += 200 * work.dofs(work.degree());
  return bytes + work.statistics.program_bytes;
}

/// The solution on the host, the file's points, and the widest field that is averaged between cells.
double output_bytes(const Workload& work) {
  return 8 * work.dofs(work.degree()) +
         (work.input.output.fields.empty() ? 0 : 26 + 8 * work.statistics.averaged_numbers) * work.fraction *
             static_cast<double>(work.counts.nodes(work.degree()));
}

/// The values and pattern of an assembled matrix, and the element vectors that they are summed from.
double assembly_bytes(const Workload& work, int degree) {
  const int width = work.components();
  return (8 + 4.0 / (width * width)) * work.matrix_entries(degree) +
         ((work.on_gpu ? 41 : 13) + 16 * width) * work.table(degree);
}

/// The same for the couplings along the lines of the finest level.
double line_assembly_bytes(const Workload& work) {
  const int width = work.components(), degree = work.degree();
  return std::max(36, 20 + 8 * width * (1 + width)) * work.table(degree) +
         ((8 * width + 4.0 / width) * (degree + 1) + 8.0 / width) * work.dofs(degree);
}

}  // namespace

MemoryNeed predict_memory(const Workload& work) {
  constexpr double gpu_scratch = 67e6;
  const double gpu_driver = work.fraction < 1 ? 200e6 : 120e6;  // measured with ranks that share a card
  const MemoryNeeds& needs = work.needs();

  double arrays = operator_bytes(work);
  for (const int degree : work.levels()) arrays += level_bytes(work, degree);
  double hierarchy = 0, set_up = 0, temporary = 0;
  if (work.factor.degree > 0) {
    set_up = work.factor.peak_bytes;
    temporary = assembly_bytes(work, work.factor.degree);
  } else if (const int degree = work.assembled_degree(); degree > 0) {
    const auto cost = [&](HierarchyCost each) {
      return each.entry * work.matrix_entries(degree) + each.row * work.dofs(degree);
    };
    HierarchyCost kept = work.on_gpu ? needs.hierarchy_on_gpu : needs.hierarchy_on_cpu;
    if (degree > 1) kept.entry *= 1.5;  // AMG coarsens a matrix of higher degree more slowly
    hierarchy = cost(kept);
    const double copies = work.fraction < 1 ? 1.45 : 1;  // matrices are split into own and ghost parts
    temporary = std::max(assembly_bytes(work, degree),
                         work.on_gpu ? cost(needs.set_up_on_gpu) : copies * cost(needs.set_up_on_cpu));
  }
  if (needs.has_own_finest_level && work.levels().size() > 1)  // the level's data are first made in FP64
    temporary =
        std::max(temporary, 8 * stored_numbers(work) * work.quadrature_points(work.degree() + needs.level_points));
  if (needs.smoother.has_lines && work.levels().size() > 1) temporary = std::max(temporary, line_assembly_bytes(work));
  double solving = arrays + hierarchy + 8 * (krylov_vectors(work) + needs.checking_vectors) * work.dofs(work.degree());
  double late_host = work.factor.kept_bytes + 8 * work.dofs(work.degree());
  if (!work.input.output.fields.empty())  // the files' points are numbered during the solve
    late_host += 12 * work.fraction * static_cast<double>(work.counts.nodes(work.degree()));
  if (work.input.output.matrix) {
    solving += assembly_bytes(work, work.degree());
    late_host += 28 * work.matrix_entries(work.degree());
  }

  const double host = host_bytes(work);
  if (work.on_gpu) {
    // A linear solve gives the scratch back, but residuals and later set-ups take it again.
    const bool keeps_scratch =
        (kept_vectors(work) > 3.25 && !needs.has_edge_elements) || work.input.solver.krylov == KrylovMethod::petsc;
    if (needs.has_edge_elements) set_up = std::max(set_up, 12 * work.table(work.degree()));  // copies of the table
    return {host + gpu_driver + std::max({set_up, late_host, output_bytes(work)}),
            std::max(solving + (keeps_scratch ? gpu_scratch : 0), arrays + temporary + gpu_scratch)};
  }
  // The allocator keeps some of the assembly's memory through a factorisation. A series is written while its solver
  // still exists.
  const bool keeps_solver = work.input.has_steps || is_spectral(work.input.analysis);
  const double writing =
      output_bytes(work) + (keeps_solver ? solving + (work.input.has_steps ? work.factor.kept_bytes : 0) : 0);
  return {host + std::max({arrays + std::max(set_up + temporary / 8, temporary), solving + late_host, writing}), 0};
}

}  // namespace lobatto
