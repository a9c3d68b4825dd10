#include <algorithm>
#include <cmath>
#include <optional>

#include "estimate/cells/cell_errors.h"
#include "estimate/facets/wall_effects.h"
#include "estimate/quick_estimates.h"
#include "estimate/sizes.h"
#include "mesh/geometry/vectors.h"
#include "model/physics.h"

namespace lobatto {
namespace {

/// The energy density at a wall is often above its mean in the cell there.
constexpr double wall_density_factor = 1.5;
/// A value that is small beside its like still has some of their error.
constexpr double least_share_of_scale = 0.3;

/// The field that an answer is a value of, if it is one.
const Field* field_of_value(const Evidence& evidence, const Answer& answer) {
  constexpr std::array kinds{ReportKind::probe, ReportKind::max, ReportKind::min, ReportKind::mean};
  if (answer.entry == nullptr || std::ranges::count(kinds, answer.entry->kind) == 0) return nullptr;
  const std::vector<Field>& fields = evidence.observables.fields;
  const auto field = std::ranges::find(fields, answer.entry->field.value, &Field::name);
  return field == fields.end() ? nullptr : &*field;
}

std::optional<Point> place_of_value(const Answer& answer) {
  const std::span<const double> at = answer.place();
  if (at.empty()) return std::nullopt;
  Point point{};
  std::ranges::copy(at.first(std::min(at.size(), point.size())), point.begin());
  return point;
}

/// The error of an answer that comes through the solution. `of_energy` is the relative one of the energy.
double error_by_walls(const Evidence& evidence, const Answer& answer, const WallEffects& walls, double of_energy,
                      double size) {
  const Field* field = field_of_value(evidence, answer);
  if (field == nullptr) return of_energy * size;
  if (field->needs_gradient || evidence.solution.edges) {
    const std::optional<Point> at = place_of_value(answer);
    return std::hypot(of_energy, at ? walls.on_gradient(*at) : 0) * size;
  }
  // The walls change a temperature's differences, and not its level.
  const CellErrors& cells = *evidence.cell_errors;
  return of_energy * (field->compute ? size : std::min(size, length_of(difference(cells.highest, cells.lowest))));
}

bool is_nothing(const Value& value) {
  return value.meaning ? value.meaning->is_zero() : std::ranges::all_of(value.children, is_nothing);
}

/// Whether the case has a load for each area or volume, whose total changes with the shape.
bool has_spread_load(const Case& input) {
  constexpr std::array<std::string_view, 8> others{"power",       "force",        "current", "charge",
                                                   "temperature", "displacement", "voltage", "convection"};
  for (const char* list : {"materials", "boundaries"})
    for (const Value& entry : entries_of(input.document, list))
      for (const Value& key : entry.children) {
        const KeyRule* rule = input.study.schema->keys.member(list)->parts.front().member(key.key, input.study);
        if (rule != nullptr && rule->is_load && std::ranges::count(others, key.key) == 0 && !is_nothing(key))
          return true;
      }
  return input.document.find("gravity") != nullptr || input.document.find("spin") != nullptr;
}

/// Whether it is a flow or a force that balances given totals, whatever the shape.
bool balances_totals(const Answer& answer, const Case& input) {
  const std::vector<double>& of_space = (*answer.error)[ErrorSource::space];
  if (answer.entry == nullptr || answer.entry->kind != ReportKind::of_physics || answer.entry->keys.find("moment") ||
      input.physics->parts.size() > 1 || has_spread_load(input))
    return false;
  return !of_space.empty() && std::ranges::count(of_space, 0.0) == std::ssize(of_space);
}

}  // namespace

void estimate_facet_errors(Evidence& evidence) {
  if (!evidence.mesh.facets) return;
  const double of_shape = evidence.mesh.facets->shape_error;
  std::optional<WallEffects> walls;
  if (evidence.cell_errors)
    walls.emplace(evidence.mesh, evidence.observables.materials, evidence.solution, *evidence.cell_errors);
  const double of_energy = walls ? wall_density_factor * walls->on_energy() : 0;
  evidence.whole[ErrorSource::facets] = {of_energy};
  for (const Answer& answer : evidence.answers) {
    if (balances_totals(answer, evidence.input)) continue;
    const double size = std::max(length_of_entries(answer.values), least_share_of_scale * answer.error->scale);
    const double error = of_shape * size + (walls ? error_by_walls(evidence, answer, *walls, of_energy, size) : 0);
    const auto count = static_cast<double>(answer.values.size());
    (*answer.error)[ErrorSource::facets].assign(answer.values.size(),
                                                std::isfinite(error) ? error / std::sqrt(count) : 0);
  }
}

}  // namespace lobatto
