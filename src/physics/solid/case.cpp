#include "physics/solid/case.h"

#include <fmt/core.h>

#include <utility>

#include "physics/solid/material_temperature.h"
#include "physics/solid/orthotropic_material.h"
#include "physics/solid/plastic/material.h"

namespace lobatto {
namespace {

enum class Need { refused, optional, required };

Expression modulus_of(const Value& entry, const char* key, Need need) {
  const char* remedy =
      "Give young and poisson; or, for hyperelasticity, `model: mooney-rivlin` with c10, c01 and bulk, or `model: "
      "yeoh` "
      "with c10, c20, c30 and bulk.";
  const Value* given = entry.find(key);
  if (need == Need::required && given == nullptr)
    throw input_error(entry.place, fmt::format("this entry of materials needs {}", key), remedy);
  if (need == Need::refused && given != nullptr)
    throw input_error(given->place, fmt::format("this material's model has no {}", key), remedy);
  return expression_or_zero(entry, key);
}

void read_moduli(const Value& entry, SolidMaterialEntry& material) {
  const auto read = [&](const char* key, bool applies, Need need) {
    return modulus_of(entry, key, applies ? need : Need::refused);
  };
  material.c10 = read("c10", material.has_bulk_modulus(), Need::required);
  material.c01 = read("c01", material.model == StrainEnergy::mooney_rivlin, Need::optional);
  material.c20 = read("c20", material.model == StrainEnergy::yeoh, Need::optional);
  material.c30 = read("c30", material.model == StrainEnergy::yeoh, Need::optional);
  material.bulk = read("bulk", material.has_bulk_modulus(), Need::optional);
  material.young = read("young", !material.has_bulk_modulus(), Need::required);
  material.poisson = read("poisson", !material.has_bulk_modulus(), Need::required);
}

SolidMaterialEntry solid_material_of(const Value& entry, Kinematics kinematics) {
  SolidMaterialEntry material;
  static_cast<GroupEntry&>(material) = group_entry_of(entry);
  if (kinematics == Kinematics::finite_strain)
    material.model = chosen<StrainEnergy>(entry["model"].text, {{"neo-hookean", StrainEnergy::neo_hookean},
                                                                {"mooney-rivlin", StrainEnergy::mooney_rivlin},
                                                                {"yeoh", StrainEnergy::yeoh},
                                                                {"saint-venant", StrainEnergy::saint_venant}});
  read_moduli(entry, material);
  material.density = optional_expression(entry, "density");
  material.body_force = expressions_of(entry.find("body_force"));
  material.expansion = expression_or_zero(entry, "expansion");
  material.temperature = expression_or_zero(entry, "temperature");
  material.reference_temperature = expression_or_zero(entry, "reference_temperature");
  return material;
}

SolidMaterialEntry any_material_of(Value entry, Kinematics kinematics) {
  std::optional<OrthotropyEntry> orthotropy = orthotropy_of(entry);
  if (!orthotropy) return solid_material_of(entry, kinematics);
  if (kinematics == Kinematics::finite_strain)
    throw input_error(entry.place, "a hyperelastic material cannot be orthotropic",
                      "Use `physics: elasticity`; or give one young, poisson and expansion, and no shear.");
  for (Value& key : entry.children) {
    if (key.key == "young") key.meaning = orthotropy->young.front();
    if (key.key == "poisson" || key.key == "expansion") key.meaning = Expression();
  }
  SolidMaterialEntry material = solid_material_of(entry, kinematics);
  material.orthotropy = std::move(orthotropy);
  return material;
}

std::optional<FixedDisplacement> displacement_of(const Value* value) {
  if (value == nullptr) return std::nullopt;
  FixedDisplacement fixed{value->place, {}};
  if (value->meaning) {
    fixed.components.fill(value->expression());
    fixed.for_all = true;
  } else if (value->kind == Value::Kind::list) {
    for (const Value& entry : value->children) fixed.components.at(fixed.listed++) = entry.expression();
  } else {
    for (const Value& entry : value->children)
      (entry.key == "normal" ? fixed.normal : fixed.components.at(entry.key.front() - 'x')) = entry.expression();
  }
  return fixed;
}

SolidBoundaryEntry solid_boundary_of(const Value& entry) {
  const Value* symmetry = entry.find("symmetry");
  return {group_entry_of(entry),
          displacement_of(entry.find("displacement")),
          symmetry != nullptr && symmetry->is_true(),
          expressions_of(entry.find("traction")),
          expressions_of(entry.find("force")),
          expressions_of(entry.find("moment")),
          expressions_of(entry.find("bearing")),
          optional_expression(entry, "pressure"),
          optional_expression(entry, "spring"),
          entry.find("rigid") != nullptr && entry["rigid"].is_true(),
          optional_expression(entry, "preload")};
}

void require_densities(const SolidCase& input) {
  for (const char* key : {"gravity", "spin"})
    for (const SolidMaterialEntry& material : input.materials)
      if (input.document.find(key) != nullptr && !material.density)
        throw input_error(material.place, fmt::format("this entry of materials needs density, for {} to act on", key),
                          "Add `density:` with the mass per volume.");
}

}  // namespace

SolidCase solid_case_of(const Case& input, Kinematics kinematics) {
  const Value& root = input.document;
  SolidCase solid{input};
  if (const Value* plane = root.find("plane"))
    solid.plane = {
        chosen<Plane>(plane->text,
                      {{"stress", Plane::stress}, {"strain", Plane::strain}, {"axisymmetric", Plane::axisymmetric}}),
        plane->place};
  for (const Value& entry : entries_of(root, "materials")) {
    const Value material = at_its_temperature(entry);
    solid.materials.push_back(any_material_of(material, kinematics));
    if (input.has_steps) solid.materials.back().plasticity = plasticity_of(material);
  }
  require_densities(solid);
  for (const Value& entry : entries_of(root, "boundaries")) solid.boundaries.push_back(solid_boundary_of(entry));
  solid.points = points_entries_of(root, solid_point_keys());
  return solid;
}

PointKeys solid_point_keys() {
  return {.load = "force",
          .load_columns = {"fx", "fy", "fz"},
          .ground = "stiffness",
          .ambient = "",
          .mass = "mass",
          .in_words = "a force, a stiffness or a mass"};
}

}  // namespace lobatto
