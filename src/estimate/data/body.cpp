#include "estimate/data/body.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "estimate/cells/cell_errors.h"
#include "estimate/data/sampling.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/physics.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

constexpr double sampled_cells = 400;

Point middle_of(const BoundingBox& box) { return plus_scaled(box.lower, 0.5, difference(box.upper, box.lower)); }

/// The largest magnitude of a component of the unknown at the cells' vertices, and its largest range. Collective.
std::pair<double, double> extent_of_unknown(const Equation& equation, std::span<const Entity> cells) {
  const Evidence& evidence = equation.evidence();
  const Field& unknown = *equation.field(equation.names().unknown);
  std::vector<double> ends(2 * unknown.components, -HUGE_VAL);
  for (const Batch& batch : batches_of(evidence.mesh, evidence.mesh.dimension, cells)) {
    FieldSampler sampler(unknown, evidence.solution.nodal(), batch.block,
                         lagrange_element(batch.cell_block().shape, 2).nodes());
    for (const int cell : batch.cells) {
      std::size_t next = 0;
      for (const double value : sampler(cell)) {
        ends[next] = std::max(ends[next], value);
        ends[next + 1] = std::max(ends[next + 1], -value);
        next = (next + 2) % ends.size();
      }
    }
  }
  evidence.mesh.communicator.reduce(std::span(ends), MPI_MAX);
  double range = 0;
  for (std::size_t i = 0; i < ends.size(); i += 2) range = std::max(range, ends[i] + ends[i + 1]);
  return {std::ranges::max(ends), range};
}

bool gives_load(const Value& record, const KeyRule& rules, const EquationNames& names) {
  return std::ranges::any_of(record.children, [&](const Value& member) {
    const KeyRule* rule = rules.member(member.key);
    return rule != nullptr && rule->is_load && member.key != names.fixed &&
           !std::ranges::all_of(expressions_in(member), [](const Expression* one) { return one->is_zero(); });
  });
}

bool has_any_load(const Equation& equation) {
  const Case& input = equation.evidence().input;
  const PhysicsKeys& keys = equation.physics().keys;
  const auto any_in = [&](const char* list, const KeyRule& rules) {
    return std::ranges::any_of(entries_of(input.document, list),
                               [&](const Value& entry) { return gives_load(entry, rules, equation.names()); });
  };
  return input.study.has_loads &&
         (any_in("materials", keys.material) || any_in("boundaries", keys.boundary) ||
          !entries_of(input.document, "points").empty() || input.document.find("spin") != nullptr ||
          input.document.find("gravity") != nullptr || !input.physics->parts.empty());
}

/// The conductance of all films and springs; infinite if some value is fixed.
double conductance_to_ground(const Equation& equation, const Point& middle) {
  const Evidence& evidence = equation.evidence();
  const std::span<const Value> entries = entries_of(evidence.input.document, "boundaries");
  if (std::ranges::any_of(entries, [&](const Value& entry) { return entry.find(equation.names().fixed) != nullptr; }))
    return HUGE_VAL;
  double sum = 0;
  for (const Value& entry : entries) {
    double coefficient = equation.is(EquationKind::solid) ? equation.number(entry, "spring", middle) : 0;
    for (const Value& member : entry.children)
      if (equation.physics().solves_temperature && member.find("ambient") != nullptr)
        coefficient += film_coefficient(equation, member, middle);
    if (coefficient > 0)
      sum +=
          coefficient * measure_of_groups(evidence.mesh, names_of(entry.find("groups")), evidence.mesh.dimension - 1);
  }
  return sum;
}

}  // namespace

std::vector<CellResponse> responses_in(const Equation& equation, std::span<const Entity> cells, int count) {
  const Mesh& mesh = equation.evidence().mesh;
  std::vector<CellResponse> responses;
  for (const Batch& batch : batches_of(mesh, mesh.dimension, cells)) {
    MappedRule rule(batch, count);
    CellFluxes sampler(equation, batch.block, rule.points());
    for (const int cell : batch.cells) {
      const std::span<const Flux> fluxes = sampler(cell);
      const std::span<const double> weights = rule.weights(cell);
      const std::span<const Point> positions = rule.positions(cell);
      CellResponse& sum = responses.emplace_back();
      for (const double weight : weights) sum.volume += weight;
      for (std::size_t point = 0; point < fluxes.size(); ++point) {
        const double share = weights[point] / sum.volume, flux = fluxes[point].size();
        const double resistivity = 1 / equation.moduli({batch.block, cell}, positions[point]).modulus;
        sum.energy += weights[point] * flux * resistivity * flux / 2;
        sum.resistivity += share * resistivity;
        sum.mean_flux.add(share, fluxes[point]);
        sum.weighted.emplace_back().add(std::sqrt(weights[point] * resistivity / 2), fluxes[point]);
      }
    }
  }
  return responses;
}

double film_coefficient(const Equation& equation, const Value& record, const Point& at) {
  if (record.find("emissivity") == nullptr) return equation.number(record, "coefficient", at);
  const Value& document = equation.evidence().input.document;
  const double hottest = std::max(equation.temperature(), equation.number(record, "ambient", at));
  return 4 * equation.number(record, "emissivity", at) * equation.number(document, "stefan_boltzmann", at) *
         std::pow(hottest - equation.number(document, "absolute_zero", at), 3);
}

double capacity_at(const Equation& equation, const Entity& cell, const Point& at) {
  const Case& input = equation.evidence().input;
  const bool is_dynamic = input.analysis == Analysis::transient && equation.time() > 0 && equation.is_solved_for();
  if (!is_dynamic) return 0;
  const Value& material = equation.material(cell);
  return equation.number(material, "density", at) / equation.time() *
         (equation.is(EquationKind::solid) ? 2 / equation.time() : equation.number(material, "specific_heat", at));
}

double measure_of_groups(const Mesh& mesh, const GroupNames& names, int highest_dimension) {
  std::vector<const Group*> groups;
  for (const auto& [name, place] : names)
    for (const Group* group : matching_groups(mesh, name, 0, highest_dimension)) groups.push_back(group);
  return total_measure(mesh, batches_of(mesh, groups), 2);
}

BodyScales::BodyScales(const Equation& equation)
    : dimension(equation.evidence().mesh.dimension),
      box(bounding_box(equation.evidence().mesh)),
      has_loads(has_any_load(equation)) {
  const Mesh& mesh = equation.evidence().mesh;
  Point sides = difference(box.upper, box.lower);
  std::ranges::sort(sides);
  length = sides[2];
  thickness = sides[3 - dimension];

  const std::vector<Entity> all = cells_of_material(equation.evidence().observables.materials, -1);
  const std::vector<BoundingBox> boxes = boxes_of(mesh, dimension, all);
  const std::vector<Drawn> sample =
      draw_sample(boxes, rough_measures(boxes, dimension), sampled_cells, mesh.communicator);
  std::vector<Entity> cells;
  cells.reserve(sample.size());
  for (const Drawn& drawn : sample) cells.push_back(all[drawn.index]);
  const std::vector<CellResponse> responses = responses_in(equation, cells, 3);
  std::array<double, 5> sums{};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Point at = middle_of(boxes[sample[i].index]);
    const double share = sample[i].weight * responses[i].volume;
    sums = {sums[0] + share, sums[1] + sample[i].weight * responses[i].energy,
            sums[2] + share * responses[i].resistivity, sums[3] + share * capacity_at(equation, cells[i], at),
            sums[4] + share * equation.number(equation.material(cells[i]), "reaction", at)};
  }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  volume = sums[0];
  const Evidence& evidence = equation.evidence();
  energy = evidence.cell_errors && equation.is_solved_for() ? evidence.cell_errors->energy / 2 : sums[1];
  modulus = volume / sums[2];
  capacity = sums[3] / volume;
  std::tie(largest, range) = extent_of_unknown(equation, cells);
  const double to_ground = conductance_to_ground(equation, middle_of(box)) + sums[3] + sums[4];
  film = to_ground > 0 ? 1 / to_ground : 0;

  // The solution shows how soft the body is, since the square of its range is at most the compliance times 2 energies.
  const double straight = length * length / (2 * modulus * volume);
  if (energy > 0)
    leverage = std::sqrt(std::clamp(range * range / (2 * energy) / straight, 1.0, 1e8));
  else if (equation.is(EquationKind::solid))
    leverage = length / thickness;
}

double BodyScales::compliance(double width) const {
  const double through = leverage * leverage * length * length / (2 * modulus * volume);
  if (capacity == 0) return through + film;
  const double reach = std::max(width, 2 * std::sqrt(modulus / capacity));
  const double reached =
      volume * std::min(1.0, reach / length) * std::pow(std::min(1.0, reach / thickness), dimension - 1);
  return std::min(through + film, 1 / (capacity * reached));
}

}  // namespace lobatto
