#include "physics/solid/combinations.h"

#include <fmt/core.h>

#include <optional>
#include <string_view>

namespace lobatto {
namespace {

/// Something that a case may ask for.
struct Feature {
  std::string_view name;
  std::optional<Place> place;  ///< absent if the case does not
};

Feature feature_if(bool is_used, std::string_view name, const Place& place) {
  return {name, is_used ? std::optional(place) : std::nullopt};
}

/// The first entry of a list that has this key.
Feature key_in(const Value& document, const char* list, const char* key, std::string_view name) {
  for (const Value& entry : entries_of(document, list))
    if (const Value* given = entry.find(key)) return {name, given->place};
  return {name, std::nullopt};
}

Feature sliding_contact(const Value& document) {
  for (const Value& entry : entries_of(document, "contacts"))
    if (const Value* tied = entry.find("tied"); tied == nullptr || !tied->is_true()) return {"contact", entry.place};
  return {"contact", std::nullopt};
}

Feature yielding(const Value& document) { return key_in(document, "materials", "yield", "plasticity"); }

void refuse(const Feature& first, const Feature& second, std::string_view remedy) {
  if (first.place && second.place)
    throw input_error(*first.place, fmt::format("{} does not work with {}", first.name, second.name), remedy);
}

}  // namespace

bool has_yield_or_contact(const Value& document) { return yielding(document).place || sliding_contact(document).place; }

void refuse_unbuilt_combinations(const SolidCase& input, Kinematics kinematics) {
  const Value& root = input.document;
  const Feature finite_strain =
      feature_if(kinematics == Kinematics::finite_strain, "hyperelasticity", input.physics_place);

  // A moment is applied as a traction, which would lose its lever as the faces turn.
  refuse(key_in(root, "boundaries", "moment", "a moment on a boundary"), finite_strain,
         "Turn the faces with a `displacement` and report their `moment`; or give a `pressure` that varies over them, "
         "which turns as they do.");
}

}  // namespace lobatto
