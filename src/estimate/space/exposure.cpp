#include "estimate/space/exposure.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/threads.h"
#include "estimate/space/point_errors.h"
#include "mesh/geometry/vectors.h"
#include "model/fields/own_adjoints.h"
#include "model/physics.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/named_groups.h"
#include "results/field_reports.h"

namespace lobatto {
namespace {

using FieldKind = ReportedField::Kind;

/// Whether some material takes up heat as it warms. The solution may then have layers that are far thinner than a cell.
bool has_heat_sink(const Case& input) {
  if (!input.physics->solves_temperature) return false;
  if (input.analysis == Analysis::transient) return true;
  return std::ranges::any_of(entries_of(input.document, "materials"), [](const Value& material) {
    const Value *reaction = material.find("reaction"), *source = material.find("source");
    return (reaction != nullptr && !reaction->expression().is_zero()) ||
           (source != nullptr && source->expression().depends_on(kernels::variable_temperature));
  });
}

/// The flux's jumps say nothing of how much thinner than its cell such a layer is. This is the relative error of what
/// the cell holds, which is 1 or more once the flux there is off by a third.
double error_of_thin_layer(const CellError& cell) { return std::min(3.0, std::pow(3 * cell.gradient_error, 4)); }

class Exposures {
 public:
  Exposures(const Answer& answer, const Evidence& evidence, const CellErrors& errors)
      : answer_(&answer),
        evidence_(&evidence),
        mesh_(&evidence.mesh),
        errors_(&errors),
        value_(length_of_entries(answer.values)),
        range_(length_of(difference(errors.highest, errors.lowest))) {}

  /// A mode of vibration has unit mass, so that its energy is its eigenvalue.
  Exposure of_eigenvalue() const {
    if (evidence_->input.analysis == Analysis::buckling) return {.scale = value_, .size = value_};
    return {.scale = errors_->energy_scale, .size = size_for(errors_->error), .is_own_adjoint = true};
  }

  Exposure of_energy() const {
    if (has_heat_sink(evidence_->input)) {
      Exposure exposure{.scale = errors_->energy_scale / 2, .size = value_};
      const auto density = [](const CellError& cell, double) {
        return (cell.error + error_of_thin_layer(cell) * cell.energy) / 2;
      };
      add_local(region_of(entry(), *mesh_, false), density, exposure);
      return exposure;
    }
    if (entry().groups.empty())
      return {.scale = errors_->energy_scale / 2, .size = size_for(errors_->error / 2), .is_own_adjoint = true};
    Exposure exposure{.scale = errors_->energy_scale / 2, .size = value_};
    add_local(
        region_of(entry(), *mesh_, false), [](const CellError& cell, double) { return cell.error / 2; }, exposure);
    return exposure;
  }

  Exposure of_point() const {
    const ReportedField reported(*evidence_, entry());
    Exposure exposure = of_field(reported, value_);
    const std::span<const double> at = answer_->place();
    if (at.empty()) return exposure;
    exposure.place = locate_for(entry(), *mesh_, at);
    set_local(point_errors(*answer_, reported, exposure.place, *evidence_, *errors_), exposure);
    return exposure;
  }

  Exposure of_integral() const {
    const ReportedField reported(*evidence_, entry());
    const std::vector<Batch> region = region_of(entry(), *mesh_, reported.kind != FieldKind::unknown);
    const int dimension = mesh_->communicator.max(region.empty() ? 0 : region.front().dimension);
    const double measure = sum_over(region, [](const CellError&, double own) { return own; });
    const double factor = entry().kind == ReportKind::mean ? 1 : measure, mean = value_ / factor;
    Exposure exposure = of_field(reported, mean);
    exposure.scale *= factor;
    exposure.size *= factor;
    // The errors between the nodes cancel over a volume, and those of the unknown itself over a face too.
    if (reported.kind == FieldKind::unknown && dimension >= std::max(1, mesh_->dimension - 1)) return exposure;
    if (dimension < mesh_->dimension) {
      const double share = factor / measure * (dimension == 0 ? 1 : 0.5 / evidence_->solution.space->degree);
      add_local(
          region, [=](const CellError& cell, double own) { return share * own * reported.error_in(cell, mean); },
          exposure);
    } else if (!entry().groups.empty()) {
      const double energy = sum_over(region, [](const CellError& cell, double) { return cell.energy + cell.error; });
      const double share = energy > 0 ? mean * factor / energy : 0;
      add_local(
          region, [share](const CellError& cell, double) { return share * cell.error; }, exposure);
    }
    return exposure;
  }

  /// Both ends of the line are on the walls, where the errors are largest.
  Exposure of_linearization() const {
    Exposure exposure{.scale = errors_->flux_scale, .size = value_};
    std::vector<CellShare> shares;
    for (const char* end : {"from", "to"}) {
      const Location place = locate_for(entry(), *mesh_, numbers_of(entry().keys.find(end)));
      if (const Entity cell{place.block, place.cell}; place.rank == mesh_->communicator.rank())
        shares.push_back({cell, (*errors_)[cell].flux_error / 4});
    }
    double sum = 0;
    for (const CellShare& share : shares) sum += share.error;
    set_local({mesh_->communicator.sum(sum), shares}, exposure);
    return exposure;
  }

  /// An entry is the energy between two unit solutions.
  Exposure of_matrix() const {
    const std::size_t ports = entry().groups.size();
    Exposure exposure{.scale = value_ / static_cast<double>(ports), .size = value_};
    for (std::size_t i = 0; i < answer_->values.size(); ++i) {
      const double row = answer_->values[i / ports * (ports + 1)], column = answer_->values[i % ports * (ports + 1)];
      exposure.weights.push_back(value_ > 0 ? std::sqrt(std::abs(row)) * std::sqrt(std::abs(column)) / value_ : 0);
    }
    return exposure;
  }

  /// The flow that does the solution's work sets the scale.
  Exposure of_flow() const {
    const double lever = has_key("moment") ? errors_->diameter / 2 : 1;
    const double top = std::max(length_of(errors_->lowest), length_of(errors_->highest));
    const double typical = range_ > 0 ? lever * errors_->energy / range_ : 0;
    Exposure exposure{.scale = std::max(typical, top > 0 ? lever * errors_->energy_scale / top : 0),
                      .size = std::max(value_, std::sqrt(value_ * typical)) + 0.05 * typical};
    const OwnAdjoints* own = evidence_->observables.own_adjoints.get();
    for (int i = 0; i < std::ssize(answer_->values); ++i)
      exposure.weights.push_back(own && own->is_balanced(entry(), i) ? 0 : even_weight());
    if (evidence_->input.analysis == Analysis::transient)
      add_layer_errors(lever, exposure);
    else if (has_heat_sink(evidence_->input))
      add_thin_layer_errors(exposure);
    return exposure;
  }

  bool has_key(const char* key) const { return entry().keys.find(key) != nullptr; }
  double even_weight() const { return 1 / std::sqrt(static_cast<double>(answer_->values.size())); }

 private:
  /// Is given a cell, and the measure of its entity. Threads call it at once.
  using Density = std::function<double(const CellError& cell, double measure)>;

  const ReportEntry& entry() const { return *answer_->entry; }
  double size_for(double error) const { return errors_->relative_error > 0 ? error / errors_->relative_error : 0; }

  /// In a transient, a flow's adjoint has a layer at its faces, which is resolved no better than the solution's there.
  void add_layer_errors(double lever, Exposure& exposure) const {
    const auto density = [lever](const CellError& cell, double area) {
      return lever * area * cell.flux_error * cell.gradient_error;
    };
    add_local(outlet(), density, exposure);
  }

  void add_thin_layer_errors(Exposure& exposure) const {
    const std::vector<Batch> faces = outlet();
    const double area = sum_over(faces, [](const CellError&, double own) { return own; });
    const double flux = area > 0 ? value_ / area : 0;
    add_local(
        faces, [flux](const CellError& cell, double own) { return flux * own * error_of_thin_layer(cell); }, exposure);
  }

  /// The faces of a flow.
  std::vector<Batch> outlet() const {
    const int dimension = mesh_->dimension - 1;
    return batches_of(*mesh_, dimension, members_with_dimension(boundary_groups(*mesh_, entry().groups), dimension));
  }

  Exposure of_field(const ReportedField& reported, double value) const {
    if (reported.kind != FieldKind::unknown) {
      const double scale =
          reported.kind == FieldKind::flux ? errors_->flux_scale : sampled_scale(reported.field, evidence_->solution);
      return {.scale = scale, .size = std::max(value, scale / 2)};
    }
    // A displacement that is small, as near a support, has less of the error. A scalar has no natural zero, but its
    // extremes lie where the loads are, and have the most.
    const bool is_extreme = entry().kind == ReportKind::max || entry().kind == ReportKind::min;
    double part = is_extreme ? 1 : 0.25;
    if (reported.whole_components > 1 && range_ > 0) part = std::clamp(value / range_, 0.03, 1.0);
    // The peak under a point load says nothing of the size of the field.
    const bool has_points = !entries_of(evidence_->input.document, "points").empty();
    return {.scale = has_points ? sampled_scale(reported.field, evidence_->solution)
                                : std::max(length_of(errors_->lowest), length_of(errors_->highest)) / 2,
            .size = range_ * std::sqrt(part)};
  }

  static void for_each_density(const std::vector<Batch>& region, const CellErrors& errors, const Density& density,
                               const std::function<void(const Entity&, double)>& visit) {
    for (const Batch& batch : region) {
      std::vector<double> terms(batch.cells.size());
      for_each_range(std::ssize(terms), 1024, [&](std::int64_t begin, std::int64_t end) {
        std::optional<MappedRule> rule;
        if (batch.dimension < batch.mesh->dimension) rule.emplace(batch, 2);
        for (std::int64_t i = begin; i < end; ++i) {
          const CellError& own = errors.cells[batch.block][batch.cells[i]];
          const std::span<const double> weights = rule ? rule->weights(batch.cells[i]) : std::span(&own.volume, 1);
          terms[i] = density(own, std::accumulate(weights.begin(), weights.end(), 0.0) / batch.sides);
        }
      });
      for (std::size_t i = 0; i < terms.size(); ++i) visit({batch.block, batch.cells[i]}, terms[i]);
    }
  }

  double sum_over(const std::vector<Batch>& region, const Density& density) const {
    double sum = 0;
    for_each_density(region, *errors_, density, [&](const Entity&, double term) { sum += term; });
    return mesh_->communicator.sum(sum);
  }

  void add_local(const std::vector<Batch>& region, const Density& density, Exposure& exposure) const {
    exposure.local = sum_over(region, density);
    exposure.add_local_shares = [region, density, errors = errors_](double factor, CellNumbers& shares) {
      for_each_density(region, *errors, density,
                       [&](const Entity& cell, double term) { shares[cell.block][cell.cell] += factor * term; });
    };
  }

  static void set_local(PointErrors local, Exposure& exposure) {
    exposure.local = local.error;
    exposure.add_local_shares = [cells = std::move(local.shares)](double factor, CellNumbers& shares) {
      for (const auto& [cell, error] : cells) shares[cell.block][cell.cell] += factor * error;
    };
  }

  const Answer* answer_;
  const Evidence* evidence_;
  const Mesh* mesh_;
  const CellErrors* errors_;
  double value_, range_;  ///< lengths: of the answer, and of the spread of the solution's values
};

Exposure exposure_by_kind(const Answer& answer, const Exposures& exposures) {
  if (answer.entry == nullptr) return exposures.of_eigenvalue();
  switch (answer.entry->kind) {
    case ReportKind::energy: return exposures.of_energy();
    case ReportKind::mean:
    case ReportKind::integral: return exposures.of_integral();
    case ReportKind::of_physics: break;
    default: return exposures.of_point();
  }
  if (exposures.has_key("linearize")) return exposures.of_linearization();
  return is_port_matrix(answer) ? exposures.of_matrix() : exposures.of_flow();
}

}  // namespace

bool is_port_matrix(const Answer& answer) {
  return answer.entry && (answer.entry->keys.find("conductance") || answer.entry->keys.find("capacitance"));
}

Exposure exposure_of(const Answer& answer, const Evidence& evidence, const CellErrors& errors) {
  const Exposures exposures(answer, evidence, errors);
  Exposure exposure = exposure_by_kind(answer, exposures);
  exposure.weights.resize(answer.values.size(), exposures.even_weight());
  return exposure;
}

}  // namespace lobatto
