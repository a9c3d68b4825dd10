#include "physics/solid/material_temperature.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "base/log.h"
#include "input/rule_words.h"
#include "input/schema.h"
#include "input/values.h"

namespace lobatto {
namespace {

const Expression* first_with_temperature(const Value& value) {
  if (value.meaning) return value.meaning->depends_on(kernels::variable_temperature) ? &*value.meaning : nullptr;
  for (const Value& child : value.children)
    if (const Expression* found = first_with_temperature(child)) return found;
  return nullptr;
}

bool reads_temperature(const Value& material) {
  return material.find("expansion") != nullptr || first_with_temperature(material) != nullptr;
}

void substitute_temperature(Value& value, const Expression& temperature) {
  if (value.meaning) {
    value.meaning = value.meaning->with_temperature(temperature);
    return;
  }
  for (Value& child : value.children) substitute_temperature(child, temperature);
}

std::string default_temperature(const Value& material, const Study& study) {
  const bool is_solved = study.given_temperature() || !study.parts.empty();
  return is_solved && reads_temperature(material) ? "T" : "";
}

/// A solved temperature is on a scale whose 0 is hardly where the body was free of stress.
std::string default_reference_temperature(const Value& material, const Study& /*study*/) {
  const Value* temperature = material.find("temperature");
  return temperature != nullptr && temperature->text == "T" ? "" : "0";
}

}  // namespace

KeyRule material_temperature_key() {
  return schema::expression()
      .as("temperature", "The temperature, for `expansion`. In the material's other keys it is `T`.")
      .by_default("an earlier stage's", default_temperature);
}

KeyRule reference_temperature_key() {
  return schema::expression()
      .loading()
      .as("reference_temperature", "That of no thermal strain. It is needed with an earlier stage's temperature.")
      .only_with({"expansion"})
      .by_default("0", default_reference_temperature);
}

Value at_its_temperature(Value material) {
  const VectorExpression expansion = expressions_of(material.find("expansion"));
  const bool expands = !std::ranges::all_of(expansion, &Expression::is_zero);
  const std::optional<Expression> temperature = optional_expression(material, "temperature");
  if (!temperature) {
    const char* remedy = "Add `temperature:` with a number or expression, or solve for it in an earlier stage.";
    if (const Expression* user = first_with_temperature(material))
      throw input_error(user->place(), fmt::format("{} depends on T, but its material has no temperature", user->key()),
                        remedy);
    if (expands) throw input_error(material.place, "this entry of materials needs temperature", remedy);
    return material;
  }
  if (expands && material.find("reference_temperature") == nullptr)
    throw input_error(
        material.place,
        "this entry of materials takes its temperature from a solution, so it needs reference_temperature",
        "Add `reference_temperature:` with the temperature at which the material has no thermal strain.");
  substitute_temperature(material, *temperature);
  return material;
}

void note_idle_temperature(const Value& material) {
  if (material.find("temperature") != nullptr && !reads_temperature(material))
    log::notice("a material's temperature has no effect: the material has no expansion, and none of its keys uses T");
}

}  // namespace lobatto
