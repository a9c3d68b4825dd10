#include "physics/solid/path/static_path.h"

#include <fmt/ranges.h>

#include <utility>

#include "base/log.h"
#include "mesh/geometry/geometry.h"
#include "model/binding/bad_numbers.h"
#include "model/expression_forcing.h"
#include "physics/solid/material_temperature.h"

namespace lobatto {
namespace {

void collect_changing(const Value& value, std::vector<Expression>& found) {
  if (!value.meaning) {
    for (const Value& child : value.children) collect_changing(child, found);
  } else if (value.meaning->depends_on(kernels::variable_time)) {
    found.push_back(*value.meaning);
  }
}

}  // namespace

StaticPath::StaticPath(const SolidCase& input, const SolidModel& model, PathRecipe recipe, Backend& backend)
    : input_(&input),
      model_(&model),
      recipe_(std::move(recipe)),
      solid_(input, model, backend),
      equilibrium_(input, model, solid_, recipe_.terms(solid_)) {}

void StaticPath::prepare(std::optional<State> saved) {
  if (!equilibrium_.prepare(saved ? &*saved : nullptr)) explain_bad_numbers();
}

std::vector<std::unique_ptr<Forcing>> StaticPath::forcings() const {
  const Value& root = input_->document;
  std::vector<Expression> changing;
  for (const Value& material : entries_of(root, "materials")) collect_changing(at_its_temperature(material), changing);
  for (const char* key : {"boundaries", "points", "contacts", "gravity", "spin"})
    if (const Value* value = root.find(key)) collect_changing(*value, changing);
  const auto [low, high] = bounding_box(*model_->mesh);
  // In a yield curve, the plastic strain stands in the place of T.
  const VariableRanges ranges{{{low[0], high[0]}, {low[1], high[1]}, {low[2], high[2]}, {0, input_->time.end}, {0, 1}}};
  std::vector<std::unique_ptr<Forcing>> all;
  all.push_back(std::make_unique<ExpressionForcing>(changing, ranges));
  return all;
}

void StaticPath::check_values_at(double time) const {
  const SolidModel then = at_instant(*model_, time);
  try {
    for_each_point_count(*input_, [&](int points) { check_coefficients(then, points); });
  } catch (const Error&) {
    log::notice(fmt::format("the run has failed at t = {:.6g}", time));
    throw;
  }
}

std::vector<std::string> StaticPath::describe_loads(const LoadLevel& level) const {
  std::vector<std::string> loads;
  for (const SolidBoundaryEntry& entry : input_->boundaries) {
    std::vector<std::string> groups;
    for (const Located<std::string>& group : entry.groups) groups.push_back(group.value);
    std::vector<double> force;
    for (const Expression& component : entry.force)
      force.push_back(level.factor * component(Point{}, level.time) + 0.0);
    if (!force.empty())
      loads.push_back(fmt::format("force [{:.5g}] on {}", fmt::join(force, ", "), fmt::join(groups, ", ")));
    if (entry.pressure && !entry.pressure->varies_in_space())
      loads.push_back(fmt::format("pressure {:.5g} on {}", level.factor * (*entry.pressure)(Point{}, level.time),
                                  fmt::join(groups, ", ")));
  }
  return loads;
}

}  // namespace lobatto
