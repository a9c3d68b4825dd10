#include "run/adapt/carry.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/oriented.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/batch_loops.h"
#include "model/sampling/mapped_points.h"
#include "operators/links.h"
#include "results/restart/saved_stage.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

/// [cell][node][component]: the solution at the nodes of a degree, in each cell of a block.
std::vector<double> values_in_cells(const NodalValues& solution, int block, int degree) {
  const CellBlock& cells = solution.space->mesh->blocks[block];
  const std::vector<Point>& nodes = lagrange_element(cells.shape, degree).nodes();
  const std::size_t width = nodes.size() * solution.components;
  std::vector<double> values = unfilled_vector<double>(width * cells.count);
  std::vector<int> all(cells.count);
  std::iota(all.begin(), all.end(), 0);
  for_cells_in_lanes(
      all, cells_per_task(nodes.size()), [&] { return SolutionSampler(solution, block, nodes); },
      [&](SolutionSampler& sampler, std::int64_t /*range*/, std::int64_t /*first*/, const LaneCells& lanes) {
        sampler.select(lanes);
        const std::span<const Lanes> sampled = sampler.values();
        for (int lane = 0; lane < lanes.count; ++lane)
          for (std::size_t i = 0; i < width; ++i) values[lanes[lane] * width + i] = sampled[i].lane[lane];
      });
  return values;
}

CarriedField carried_field(const Solution& solution) {
  CarriedField field{solution.space->degree, solution.components};
  for (int block = 0; block < std::ssize(solution.space->mesh->blocks); ++block)
    field.values.push_back(values_in_cells(solution.nodal(), block, field.degree));
  return field;
}

std::vector<double> at_another_degree(CarriedField& field, const Mesh& mesh, int block, int degree) {
  std::vector<double> values = std::move(field.values[block]);
  if (degree == field.degree) return values;
  Space separate{.mesh = &mesh, .degree = field.degree, .ghost_globals = {}, .cell_nodes = {}, .halo = {}};
  separate.cell_nodes.resize(mesh.blocks.size());
  separate.cell_nodes[block].resize(values.size() / field.components);
  std::iota(separate.cell_nodes[block].begin(), separate.cell_nodes[block].end(), 0);
  return values_in_cells({&separate, values, field.components}, block, degree);
}

void set_nodes(const Space& space, int block, std::span<const double> in_cells, int components,
               std::vector<double>& unknowns) {
  const double* value = in_cells.data();
  for (const std::int32_t node : space.cell_nodes[block])
    for (int i = 0; i < components; ++i) unknowns[std::int64_t{node} * components + i] = *value++;
}

/// [segment]: its integral, as a sum over a vector's components along the reference axes at the nodes.
std::vector<std::vector<NedelecElement::NodalValue>> segment_rules(const NedelecElement& element) {
  const int nodes = element.lattice().size();
  std::vector<std::vector<NedelecElement::NodalValue>> rules(element.segments().size());
  for (int segment = 0; segment < std::ssize(rules); ++segment) {
    const Circulation circulation = element.circulation(segment);
    const std::vector<double> table = element.lattice().tabulate(circulation.points).values;
    for (int entry = 0; entry < 3 * nodes; ++entry) {
      double weight = 0;
      for (std::size_t point = 0; point < circulation.points.size(); ++point)
        weight += table[point * nodes + entry / 3] * circulation.tangents[point][entry % 3];
      if (std::abs(weight) > 1e-13) rules[segment].push_back({entry / 3, entry % 3, weight});
    }
  }
  return rules;
}

void set_edges(const Space& edges, int block, std::span<const double> in_cells, std::vector<double>& unknowns) {
  const CellBlock& cells = edges.mesh->blocks[block];
  const NedelecElement& element = nedelec_element(cells.shape, edges.degree);
  const auto rules = segment_rules(element);
  const std::vector<int> entries = segment_nodes(element, edges.cell_nodes[block]);
  MappedPoints map(cells_of(*edges.mesh, block), element.lattice().nodes());
  std::vector<Point> along_axes(element.lattice().size());
  for (int cell = 0; cell < cells.count; ++cell) {
    const std::span<const Jacobian> jacobians = map.jacobians(cell);
    for (std::size_t node = 0; node < along_axes.size(); ++node) {
      const double* value = &in_cells[3 * (cell * along_axes.size() + node)];
      for (int axis = 0; axis < 3; ++axis)
        along_axes[node][axis] = dot({value[0], value[1], value[2]}, jacobians[node % jacobians.size()].tangents[axis]);
    }
    for (std::size_t segment = 0; segment < rules.size(); ++segment) {
      const int entry = entries[cell * rules.size() + segment];
      if (entry < 0) continue;
      double integral = 0;
      for (const auto& [node, axis, weight] : rules[segment]) integral += weight * along_axes[node][axis];
      unknowns[kernels::node_of(entry)] = kernels::with_sign_of(entry, integral);
    }
  }
}

Array<double> as_unknowns(CarriedField field, bool is_on_edges, Dofs& dofs) {
  const Space& space = dofs.space();
  std::vector<double> values = large_vector<double>(dofs.size());
  for (int block = 0; block < std::ssize(space.mesh->blocks); ++block) {
    const std::vector<double> in_cells = at_another_degree(field, *space.mesh, block, space.degree);
    is_on_edges ? set_edges(space, block, in_cells, values)
                : set_nodes(space, block, in_cells, field.components, values);
  }
  dofs.backend().prepare();  // these may be the first of the device's loops to run
  Array<double> unknowns(dofs.device(), values);
  dofs.spread_owned(unknowns);
  values_to_unknowns(dofs, unknowns);
  return unknowns;
}

}  // namespace

bool takes_guesses(const Case& input) {
  return input.analysis == Analysis::modal || (input.analysis == Analysis::steady && !input.has_steps);
}

CarriedSolutions::CarriedSolutions(std::deque<StageRun>& stages) {
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    StageRun& run = stages[stage];
    if (!takes_guesses(run.input())) continue;
    const bool is_modal = run.input().analysis == Analysis::modal;
    for (const Solution& solution :
         is_modal ? std::span<const Solution>(run.handover().modes) : std::span(&*run.solution(), 1)) {
      // A displacement without its pressures would be a worse start than none.
      if (!solution.edges && !can_save_stage(solution)) break;
      fields_.push_back(carried_field(solution));
      origins_.push_back({stage, solution.edges != nullptr});
    }
  }
}

void CarriedSolutions::hand_to(StageRun& run, std::size_t stage) {
  const auto own = std::make_shared<std::vector<CarriedField>>();
  bool is_on_edges = false;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    if (origins_[i].stage != stage) continue;
    own->push_back(std::move(fields_[i]));
    is_on_edges = origins_[i].is_on_edges;
  }
  run.handover().guesses = [own, is_on_edges](Dofs& dofs) {
    std::vector<Array<double>> guesses;
    for (CarriedField& field : *own) guesses.push_back(as_unknowns(std::move(field), is_on_edges, dofs));
    return guesses;
  };
}

}  // namespace lobatto
