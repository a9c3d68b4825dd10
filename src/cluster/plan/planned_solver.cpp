#include "cluster/plan/planned_solver.h"

#include <cmath>

#include "mesh/geometry/geometry.h"
#include "model/case/spectral.h"
#include "solvers/eigen/eigensolver.h"
#include "solvers/method_choice.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

bool may_factorise(const SolverSettings& solver) {
  return solver.preconditioner == PreconditionerKind::direct || starts_by_cost(solver);
}

CostModel costs_of(const Workload& work, int ranks) {
  const MemoryNeeds& needs = work.needs();
  const int node_degree = needs.has_edge_elements ? 1 : work.degree();
  ProblemCounts counts{.cells = {},
                       .degree = work.degree(),
                       .components = work.components(),
                       .unknowns = static_cast<double>(work.global_dofs(work.degree())),
                       .nodes = static_cast<double>(work.counts.nodes(node_degree)),
                       .node_degree = node_degree,
                       .is_solid = work.components() > 1,
                       .has_levels = !needs.has_edge_elements && !needs.has_convection,
                       .has_convection = needs.has_convection,
                       .smoothing_effort = smoothing_cost(needs.smoother, needs.smoothing_effort),
                       .stretch = needs.smoother.stretch,
                       .has_lines = needs.smoother.has_lines,
                       .ranks = ranks,
                       .on_gpu = work.on_gpu,
                       .deterministic = work.input.solver.deterministic,
                       .memory_bytes = host_memory_bytes()};
  for (const Shape shape : all_shapes) {
    const auto cells = static_cast<double>(work.counts.cells(shape));
    if (cells == 0) continue;
    const auto unknowns = static_cast<double>(work.unknowns_of(EntityCounts(shape), work.degree()));
    counts.cells[shape] = cells;
    counts.cell_entries += cells * std::pow(unknowns * work.components(), 2);
  }
  return CostModel(counts);
}

}  // namespace

direct::FactorSize factor_correction(const Case& input, const CaseStatistics& statistics, const Mesh& mesh,
                                     int degree) {
  constexpr std::int64_t most_cells = 200'000;  // their order takes about a second
  if (!may_factorise(input.solver) || global_cell_count(mesh) > most_cells) return {1, 1};
  const Workload work{input, statistics, statistics.counts};
  const bool may_factorise_level = starts_by_cost(input.solver) && !work.needs().has_edge_elements;
  if (degree < work.degree() && !may_factorise_level) return {1, 1};
  const Space space = work.needs().has_edge_elements ? make_edge_space(mesh, degree) : make_space(mesh, degree);
  const direct::FactorSize size = direct::plan_elimination(space, work.components()).size;
  const direct::FactorSize guessed = costs_of(work, 1).guess(degree);
  return {size.entries / guessed.entries, size.flops / guessed.flops};
}

PlannedFactor plan_factor(const Workload& work, int ranks) {
  if (!may_factorise(work.input.solver)) return {};
  const CostModel costs = costs_of(work, ranks);
  const auto size_at = [&](int degree) {
    const bool is_coarse = degree == 1 && work.degree() > 1;
    const direct::FactorSize guessed = costs.guess(degree);
    const direct::FactorSize correction =
        is_coarse ? work.statistics.coarse_factor_correction : work.statistics.factor_correction;
    return direct::FactorSize{guessed.entries * correction.entries, guessed.flops * correction.flops};
  };
  // A close call may go either way in the run, and too little memory is the worse mistake.
  const auto hopeful_size_at = [&](int degree) {
    const direct::FactorSize size = size_at(degree);
    return direct::FactorSize{0.95 * size.entries, 0.95 * size.flops};
  };
  const Demand demand{.modes = finds_modes(work.input.analysis) ? block_width(work.input.mode_count.value) : 0};
  const int degree = starts_by_cost(work.input.solver) ? costs.first_choice(demand, hopeful_size_at) : work.degree();
  if (degree == 0) return {};
  return {degree, costs.peak_bytes(degree, size_at(degree)), costs.kept_bytes(degree, size_at(degree), demand)};
}

}  // namespace lobatto
