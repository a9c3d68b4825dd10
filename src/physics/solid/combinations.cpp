#include "physics/solid/combinations.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "model/case/spectral.h"
#include "physics/solid/connections/connections.h"
#include "physics/solid/mixed/materials.h"
#include "physics/solid/plastic/material.h"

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

/// The first expression at or below a value that depends on t.
std::optional<Place> place_of_time(const Value* value) {
  if (value == nullptr) return std::nullopt;
  if (value->meaning)
    return value->meaning->depends_on(kernels::variable_time) ? std::optional(value->place) : std::nullopt;
  for (const Value& child : value->children)
    if (std::optional<Place> place = place_of_time(&child)) return place;
  return std::nullopt;
}

Feature key_of(const Value* record, const char* key, std::string_view name) {
  const Value* given = record != nullptr ? record->find(key) : nullptr;
  return {name, given != nullptr ? std::optional(given->place) : std::nullopt};
}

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
  refuse(key_of(&root, "spin", "a spin"), harmonic, all_vary);
  refuse(key_in(root, "boundaries", "preload", "a bolt's preload"), harmonic, all_vary);
  refuse(key_in(root, "boundaries", "preload", "a bolt's preload"), buckling,
         "Remove it. The load factors would multiply it too.");
  refuse(thermal_strain(input), harmonic,
         "Remove `expansion`. A steady thermal strain does not change a linear response.");
  if (!harmonic.place) return;
  frequencies_of(input);
  if (const Value* damping = root.find("damping"))
    for (const char* rayleigh : {"mass", "stiffness"})
      refuse(key_of(damping, "ratio", "a damping ratio"), key_of(damping, rayleigh, "Rayleigh's damping"),
             "Give either `ratio`, or `mass` and `stiffness`.");
}

void refuse_changing(const Expression& value, std::string_view what) {
  if (value.depends_on(kernels::variable_time))
    throw input_error(value.place(), fmt::format("{} cannot change in time", what), "Take t out of it.");
}

void refuse_in_histories(const SolidCase& input, const Feature& finite_strain) {
  const Value& root = input.document;
  const Feature inertia = feature_if(input.analysis == Analysis::transient, "a transient", input.time.place);
  const Feature slow = feature_if(input.analysis == Analysis::quasistatic, "a quasistatic analysis", input.time.place);
  refuse(key_of(root.find("time"), "tolerance", "time.tolerance"), slow, "Give a `step`. One that fails is cut back.");
  refuse(key_of(&root, "spin", "spin"), inertia,
         "A body that vibrates as it spins feels Coriolis forces, which are not built. Use `modes.prestress`.");
  refuse({"a spin that changes in time", place_of_time(root.find("spin"))}, finite_strain, "Give a constant rate.");
  refuse(key_of(root.find("damping"), "ratio", "damping.ratio"), inertia,
         "Give `mass` and `stiffness`: at the angular frequency w, the ratio is (mass / w + stiffness * w) / 2.");
  const Feature viscous = inertia.place ? key_of(root.find("damping"), "stiffness", "damping.stiffness") : Feature{};
  for (const Feature& nonlinear : {finite_strain, yielding(root), sliding_contact(root)})
    refuse(viscous, nonlinear, "Give `damping.mass`, and damp fast vibrations with a lower `time.spectral_radius`.");
  for (const SolidBoundaryEntry& entry : input.boundaries)
    refuse_changing(entry.spring.value_or(Expression()), "a spring");
  for (const SolidMaterialEntry& entry : input.materials)
    refuse_changing(entry.density.value_or(Expression()), "a density");
  for (const PointsEntry& entry : input.points)
    for (const Expression& coordinate : entry.at)
      if (entry.ground || entry.mass) refuse_changing(coordinate, "the place of a spring or a mass");
}

void refuse_beside_heat(const SolidCase& input) {
  const Value& document = input.document;
  const Feature heat{"a solid that is solved together with heat", input.physics_place};
  const Value* time = document.find("time");
  for (const Feature& feature : {yielding(document), sliding_contact(document), key_of(&document, "damping", "damping"),
                                 key_of(time, "initial_velocity", "time.initial_velocity"),
                                 key_of(time, "spectral_radius", "time.spectral_radius"),
                                 Feature{"a gravity that changes in time", place_of_time(document.find("gravity"))},
                                 Feature{"a spin that changes in time", place_of_time(document.find("spin"))}})
    refuse(feature, heat, "Such a solid is linear, and has no inertia. Solve the two in `stages`.");
  for (const SolidBoundaryEntry& entry : input.boundaries)
    refuse(feature_if(!all_constant(entry.bearing), "a bearing force that changes", entry.place), heat,
           "Give it as a `pressure` or a `force`.");
}

void refuse_with_yielding(const SolidCase& input, const Feature& finite_strain) {
  const Feature plasticity = yielding(input.document);
  refuse(plasticity, finite_strain, "Use `physics: elasticity`, which yields at small strain.");
  for (const SolidMaterialEntry& material : input.materials)
    refuse(feature_if(material.plasticity.has_value(), "plasticity", material.place),
           feature_if(material.orthotropy.has_value(), "orthotropy in the same material", {}),
           "Give one young, poisson and expansion, and no shear. Other materials may be orthotropic.");
}

}  // namespace

void refuse_with_cyclic_symmetry(const SolidCase& input) {
  const bool is_static = input.analysis == Analysis::steady || input.analysis == Analysis::quasistatic;
  const std::string analysis = fmt::format("`analysis: {}`", name_of(input.analysis));
  refuse(feature_if(!is_static, analysis, input.physics_place), {"cyclic symmetry", input.physics_place},
         "A sector has only those modes in which all sectors move alike. Mesh the whole body.");
  refuse(sliding_contact(input.document), {"cyclic symmetry", input.physics_place},
         "Use planes of symmetry, or mesh the whole body.");
}

bool has_yield_or_contact(const Value& document) { return yielding(document).place || sliding_contact(document).place; }

void refuse_unbuilt_loaded_modes(const SolidCase& input, const SolidModel& model) {
  const Feature analysis{has_prestress(input) ? "modes.prestress" : "linear buckling", input.physics_place};
  // The force of a curved support turns as the faces slide, and that stiffness is not built.
  for (const Support& support : model.supports)
    refuse(feature_if(support.surface != nullptr, "sliding on curved faces", support.value.place()), analysis,
           "Hold flat faces, or fix components of the displacement.");
  // Likewise, the forces on a rigid face would change their levers.
  for (const RigidFace& face : model.connections->rigid_faces)
    refuse(feature_if(can_turn(face, model), "a rigid face that is free to turn", face.place), analysis,
           "Hold it with a `displacement`, or mesh a stiff plate in its place.");
  const std::vector<MixedMaterial> mixed = find_mixed_materials(model);
  for (std::size_t i = 0; i < mixed.size(); ++i)
    refuse(feature_if(mixed[i].has_pressure(), "a nearly incompressible material", input.materials[i].place), analysis,
           "Give it a Poisson's ratio of at most 0.45. `physics: hyperelasticity` also finds where a body buckles.");
}

void refuse_unbuilt_plasticity(const SolidCase& input, const SolidModel& model) {
  if (!has_plasticity(model)) return;
  const bool is_mixed = std::ranges::any_of(find_mixed_materials(model), &MixedMaterial::has_pressure);
  refuse(yielding(input.document), feature_if(is_mixed, "a nearly incompressible elastic material", {}),
         "Give that material a `yield` that it never reaches, and a poisson below 0.5.");
}

void refuse_unbuilt_combinations(const SolidCase& input, Kinematics kinematics) {
  const Value& root = input.document;
  const Feature finite_strain =
      feature_if(kinematics == Kinematics::finite_strain, "hyperelasticity", input.physics_place);

  refuse_in_spectral_analyses(input);
  refuse(key_in(root, "boundaries", "preload", "a bolt's preload"),
         feature_if(input.analysis == Analysis::transient, "a transient analysis", input.physics_place),
         "Remove `preload`, or use `analysis: quasistatic`.");

  const bool has_mass = input.analysis == Analysis::transient || input.analysis == Analysis::modal;
  refuse(sliding_contact(root), feature_if(has_mass, "inertia", input.physics_place),
         "Use `analysis: steady` or `quasistatic`, or bond the faces with `tied: true`.");

  // A moment is applied as a traction, which would lose its lever as the faces turn.
  refuse(key_in(root, "boundaries", "moment", "a moment on a boundary"), finite_strain,
         "Turn the faces with a `displacement` and report their `moment`; or give a `pressure` that varies over them, "
         "which turns as they do.");
  refuse_with_yielding(input, finite_strain);
  refuse_in_histories(input, finite_strain);
  if (!input.study.parts.empty()) refuse_beside_heat(input);
}

}  // namespace lobatto
