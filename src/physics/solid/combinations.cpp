#include "physics/solid/combinations.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "model/case/spectral.h"
#include "physics/solid/mixed/materials.h"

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

Feature thermal_strain(const SolidCase& input) {
  const auto is_not_zero = [](const Expression& value) { return !value.is_zero(); };
  for (const SolidMaterialEntry& material : input.materials) {
    const Expression &hot = material.temperature, &cold = material.reference_temperature;
    const bool expands = !material.expansion.is_zero() ||
                         (material.orthotropy && std::ranges::any_of(material.orthotropy->expansion, is_not_zero));
    if (expands && !(hot.is_constant() && cold.is_constant() && hot({}) == cold({})))
      return {"a thermal strain", material.place};
  }
  return {"a thermal strain", std::nullopt};
}

Feature top_level_key(const Value& document, const char* key, std::string_view name) {
  const Value* given = document.find(key);
  return {name, given != nullptr ? std::optional(given->place) : std::nullopt};
}

void refuse_in_spectral_analyses(const SolidCase& input) {
  const Value& root = input.document;
  const Feature harmonic = feature_if(input.analysis == Analysis::harmonic, "a harmonic analysis", input.physics_place);
  const Feature buckling = feature_if(input.analysis == Analysis::buckling, "linear buckling", input.physics_place);
  const Feature prestress = feature_if(has_prestress(input), "modes.prestress", input.physics_place);
  for (const Feature& analysis : {harmonic, buckling, prestress}) {
    refuse(yielding(root), analysis, "Remove `yield` to analyse the elastic body.");
    refuse(sliding_contact(root), analysis, "Bond the faces with `tied: true`, or hold them with a support.");
  }
  const char* all_vary = "Remove it. All loads of a harmonic analysis vary at its frequencies.";
  refuse(top_level_key(root, "spin", "a spin"), harmonic, all_vary);
  refuse(key_in(root, "boundaries", "preload", "a bolt's preload"), harmonic, all_vary);
  refuse(thermal_strain(input), harmonic,
         "Remove `expansion`. A steady thermal strain does not change a linear response.");
  if (!harmonic.place) return;
  frequencies_of(input);
  if (const Value* damping = root.find("damping"))
    for (const char* rayleigh : {"mass", "stiffness"})
      refuse(top_level_key(*damping, "ratio", "a damping ratio"),
             top_level_key(*damping, rayleigh, "Rayleigh's damping"),
             "Give either `ratio`, or `mass` and `stiffness`.");
}

}  // namespace

bool has_yield_or_contact(const Value& document) { return yielding(document).place || sliding_contact(document).place; }

void refuse_unbuilt_loaded_modes(const SolidCase& input, const SolidModel& model) {
  const Feature analysis{has_prestress(input) ? "modes.prestress" : "linear buckling", input.physics_place};
  // The force of a curved support turns as the faces slide, and that stiffness is not built.
  for (const Support& support : model.supports)
    refuse(feature_if(support.surface != nullptr, "sliding on curved faces", support.value.place()), analysis,
           "Hold flat faces, or fix components of the displacement.");
  const std::vector<MixedMaterial> mixed = find_mixed_materials(model);
  for (std::size_t i = 0; i < mixed.size(); ++i)
    refuse(feature_if(mixed[i].has_pressure(), "a nearly incompressible material", input.materials[i].place), analysis,
           "Give it a Poisson's ratio of at most 0.45. `physics: hyperelasticity` also finds where a body buckles.");
}

void refuse_unbuilt_combinations(const SolidCase& input, Kinematics kinematics) {
  const Value& root = input.document;
  const Feature finite_strain =
      feature_if(kinematics == Kinematics::finite_strain, "hyperelasticity", input.physics_place);

  refuse_in_spectral_analyses(input);

  // A moment is applied as a traction, which would lose its lever as the faces turn.
  refuse(key_in(root, "boundaries", "moment", "a moment on a boundary"), finite_strain,
         "Turn the faces with a `displacement` and report their `moment`; or give a `pressure` that varies over them, "
         "which turns as they do.");
}

}  // namespace lobatto
