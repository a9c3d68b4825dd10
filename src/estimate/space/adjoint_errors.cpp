#include "estimate/space/adjoint_errors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/geometry/vectors.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/named_groups.h"
#include "model/systems/adjoint_solver.h"
#include "results/field_reports.h"

namespace lobatto {
namespace {

/// The loads of an answer's adjoint problem. One adjoint stands for all entries of a vector: it leans towards the large
/// ones.
class AdjointLoads {
 public:
  AdjointLoads(const Answer& answer, const Exposure& exposure, const Evidence& evidence)
      : answer_(&answer), evidence_(&evidence), mesh_(&evidence.mesh), solution_(&evidence.solution) {
    const double length = length_of_entries(answer.values);
    for (std::size_t i = 0; i < answer.values.size(); ++i) {
      const double part = length > 0 ? std::abs(answer.values[i]) / length : 1;
      direction_.push_back(exposure.weights[i] > 0 ? std::max(part, 0.3) : 0);
    }
    const double norm = length_of_entries(direction_);
    for (double& entry : direction_) entry /= norm;
  }

  /// For the field's mean over the cell at the place. The rest of the value at the point has a local error.
  std::vector<double> of_cell(const Location& place, double step) const {
    const ReportedField reported(*evidence_, *answer_->entry);
    std::vector<double> load(solution_->values.size());
    mesh_->communicator.together([&] {
      if (place.rank == mesh_->communicator.rank()) differentiate(reported.field, place, step, load);
    });
    combine_shared(*solution_->space, std::span(load), Combine::sum, solution_->components);
    return load;
  }

  /// For a mean or an integral of the unknown, or of a measure of it.
  std::vector<double> of_region(double step) const {
    const std::vector<Batch> region = region_of(*answer_->entry, *mesh_, /*from_all_sides=*/false);
    std::vector<double> weights(solution_->space->count);
    for (const Batch& batch : region) add_integrals(batch, weights);
    const double measure = mesh_->communicator.sum(std::accumulate(weights.begin(), weights.end(), 0.0));
    const double factor = answer_->entry->kind == ReportKind::mean ? 1 / measure : 1;
    combine_shared(*solution_->space, std::span(weights), Combine::sum);
    const ReportedField reported(*evidence_, *answer_->entry);
    const std::size_t components = solution_->components;
    std::vector<double> load(solution_->values.size());
    for (std::size_t entry = 0; entry < load.size(); ++entry)
      if (const double weight = weights[entry / components]; weight != 0)
        load[entry] = factor * weight * slope_by(reported.field, entry, step);
    return load;
  }

  /// The constant, translation or turn on which a flow, force or moment does its work.
  std::vector<double> motion() const {
    const int components = solution_->components;
    std::vector<double> values(solution_->values.size());
    if (answer_->entry->keys.find("moment") == nullptr) {
      for (std::size_t entry = 0; entry < values.size(); ++entry) values[entry] = direction_[entry % components];
      return values;
    }
    Point axis{}, centre{};
    std::ranges::copy(direction_, axis.end() - std::ssize(direction_));
    std::ranges::copy(numbers_of(answer_->entry->keys.find("about")), centre.begin());
    auto next = values.begin();
    for (const Point& node : node_coordinates(*solution_->space))
      next = std::copy_n(cross(axis, difference(node, centre)).begin(), components, next);
    return values;
  }

  std::vector<std::int32_t> reported_nodes() const {
    std::vector<std::int32_t> marks(solution_->space->count);
    for (const Batch& batch : batches_of(*mesh_, boundary_groups(*mesh_, answer_->entry->groups))) {
      const ClosureNodes nodes(batch, *solution_->space);
      for (const int cell : batch.cells)
        for (int node = 0; node < nodes.size(); ++node) marks[nodes(cell, node)] = 1;
    }
    combine_shared(*solution_->space, std::span(marks), Combine::max);
    return marks;
  }

 private:
  void differentiate(const Field& field, const Location& place, double step, std::vector<double>& load) const {
    std::vector<double> values = solution_->values;
    NodalValues nodal = solution_->nodal();
    nodal.values = values;
    nodal.remainders = {};
    const Quadrature rule = quadrature_of_degree(mesh_->blocks[place.block].shape, solution_->space->degree + 1);
    const double volume = std::accumulate(rule.weights.begin(), rule.weights.end(), 0.0);
    FieldSampler sampler(field, nodal, place.block, rule.points);
    const auto mean = [&] {
      const std::span<const double> samples = sampler(place.cell);
      double sum = 0;
      for (std::size_t point = 0; point < rule.weights.size(); ++point)
        for (std::size_t i = 0; i < direction_.size(); ++i)
          sum += rule.weights[point] * direction_[i] * samples[point * field.components + i];
      return sum / volume;
    };
    const ClosureNodes nodes(cells_of(*mesh_, place.block), *solution_->space);
    for (int node = 0; node < nodes.size(); ++node)
      for (int i = 0; i < solution_->components; ++i) {
        const std::size_t entry = static_cast<std::size_t>(nodes(place.cell, node)) * solution_->components + i;
        values[entry] += step;
        const double above = mean();
        values[entry] = solution_->values[entry] - step;
        load[entry] = (above - mean()) / (2 * step);
        values[entry] = solution_->values[entry];
      }
  }

  void add_integrals(const Batch& batch, std::vector<double>& integrals) const {
    const ClosureNodes nodes(batch, *solution_->space);
    MappedRule rule(batch, solution_->space->degree + 1);
    const std::vector<double> basis = nodes.element().tabulate(rule.points()).values;
    std::vector<double> sums;
    for (const int cell : batch.cells) {
      sums.assign(nodes.size(), 0);
      const double* next = basis.data();
      for (const double weight : rule.weights(cell))
        for (double& sum : sums) sum += weight * *next++;
      for (int node = 0; node < nodes.size(); ++node) integrals[nodes(cell, node)] += sums[node];
    }
  }

  /// The derivative of the field at a node by one of the node's values.
  double slope_by(const Field& field, std::size_t entry, double step) const {
    const std::size_t component = entry % solution_->components;
    if (!field.measure) return direction_[component];
    Point value{};
    std::copy_n(&solution_->values[entry - component], solution_->components, value.begin());
    const double before = field.measure->of(value.data());
    value[component] += step;
    return (field.measure->of(value.data()) - before) / step;
  }

  const Answer* answer_;
  const Evidence* evidence_;
  const Mesh* mesh_;
  const Solution* solution_;
  std::vector<double> direction_;  ///< [entry of the answer]
};

std::optional<std::vector<double>> solve_adjoint(const Answer& answer, const Exposure& exposure,
                                                 const Evidence& evidence, const CellErrors& errors) {
  // What the iteration leaves must be small beside the error of the mesh.
  const AdjointSolver::Effort effort{std::clamp(errors.relative_error, 1e-14, 1e-3),
                                     evidence.guides_refinement ? 200 : 20};
  const AdjointLoads loads(answer, exposure, evidence);
  if (answer.entry->kind == ReportKind::of_physics)
    return evidence.adjoint->for_flow(loads.motion(), loads.reported_nodes(), effort);
  const double step = 1e-6 * length_of(difference(errors.highest, errors.lowest)) + 1e-10 * length_of(errors.highest);
  return evidence.adjoint->for_load(
      exposure.place.found() ? loads.of_cell(exposure.place, step) : loads.of_region(step), effort);
}

}  // namespace

bool has_adjoint(const Answer& answer, const Exposure& exposure, const Evidence& evidence) {
  if (!evidence.adjoint || !answer.entry || !evidence.adjoint->serves(evidence.solution)) return false;
  if (length_of_entries(exposure.weights) == 0) return false;
  const ReportEntry& entry = *answer.entry;
  const auto has = [&](const char* key) { return entry.keys.find(key) != nullptr; };
  if (entry.kind == ReportKind::of_physics) return !is_port_matrix(answer) && !has("linearize") && !has("bolt_force");
  if (entry.kind != ReportKind::mean && entry.kind != ReportKind::integral) return exposure.place.found();
  return !has("axes") && ReportedField(evidence, entry).kind == ReportedField::Kind::unknown;
}

std::optional<CellNumbers> adjoint_shares(const Answer& answer, const Exposure& exposure, const Evidence& evidence,
                                          const CellErrors& errors) {
  const Solution& solution = evidence.solution;
  std::optional<std::vector<double>> values = solve_adjoint(answer, exposure, evidence, errors);
  if (!values) return std::nullopt;
  double largest = 0;
  for (const double value : *values) largest = std::max(largest, std::abs(value));
  largest = evidence.mesh.communicator.max(largest);

  // The physics' own flux serves the adjoint, if that is a slight change from a typical temperature, or a displacement
  // so large that thermal strains vanish beside its own.
  const bool is_scalar = solution.components == 1;
  const double level = is_scalar ? (errors.lowest[0] + errors.highest[0]) / 2 : 0;
  const double amplitude = is_scalar ? 1e-3 * (errors.highest[0] - errors.lowest[0]) : 1e6 * errors.diameter;
  if (!(largest > 0 && amplitude > 0)) return std::nullopt;
  Solution adjoint{.space = solution.space, .components = solution.components, .time = solution.time};
  adjoint.values = *std::move(values);
  for (double& value : adjoint.values) value = value / largest * amplitude;
  if (is_scalar) adjoint.add_datum(level);
  const CellErrors own = measure_cell_errors(*evidence.vertices, evidence.observables, adjoint);
  if (!std::isfinite(own.error)) return std::nullopt;

  CellNumbers shares(errors.cells.size());
  for (std::size_t block = 0; block < shares.size(); ++block)
    for (std::size_t cell = 0; cell < errors.cells[block].size(); ++cell)
      shares[block].push_back(std::sqrt(errors.cells[block][cell].error) * std::sqrt(own.cells[block][cell].error) *
                              (largest / amplitude));
  return shares;
}

}  // namespace lobatto
