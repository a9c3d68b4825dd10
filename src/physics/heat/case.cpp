#include "physics/heat/case.h"

namespace lobatto {
namespace {

HeatMaterialEntry heat_material_of(const Value& entry) {
  return {group_entry_of(entry),
          tensor_entry_of(entry["conductivity"]),
          expression_or_zero(entry, "source"),
          optional_expression(entry, "power"),
          expression_or_zero(entry, "reaction"),
          optional_expression(entry, "density"),
          optional_expression(entry, "specific_heat")};
}

HeatBoundaryEntry heat_boundary_of(const Value& entry) {
  HeatBoundaryEntry boundary{group_entry_of(entry), optional_expression(entry, "temperature"),
                             optional_expression(entry, "heat_flux"), optional_expression(entry, "power")};
  if (const Value* convection = entry.find("convection"))
    boundary.convection = {(*convection)["coefficient"].expression(), (*convection)["ambient"].expression()};
  if (const Value* radiation = entry.find("radiation"))
    boundary.radiation = {(*radiation)["emissivity"].expression(), (*radiation)["ambient"].expression()};
  boundary.resistance = optional_expression(entry, "resistance");
  return boundary;
}

}  // namespace

HeatCase heat_case_of(const Case& input) {
  const Value& root = input.document;
  HeatCase heat{input, root["stefan_boltzmann"].number(), optional_number(root, "absolute_zero"),
                optional_expression(root["solver"], "initial")};
  for (const Value& entry : entries_of(root, "materials")) heat.materials.push_back(heat_material_of(entry));
  for (const Value& entry : entries_of(root, "boundaries")) heat.boundaries.push_back(heat_boundary_of(entry));
  heat.points = points_entries_of(root, heat_point_keys());
  return heat;
}

PointKeys heat_point_keys() {
  return {.load = "power",
          .load_columns = {"power"},
          .ground = "conductance",
          .ambient = "ambient",
          .mass = "",
          .in_words = "a power or a conductance"};
}

}  // namespace lobatto
