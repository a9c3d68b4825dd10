#include "physics/heat/case.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lobatto {
namespace {

VectorExpression velocity_of(const Value& material, Analysis analysis) {
  const Value* velocity = material.find("velocity");
  if (!velocity) return {};
  if (analysis == Analysis::modal)
    throw input_error(velocity->place, "a modal analysis cannot have a velocity, since its modes would not be real",
                      "Remove `velocity`, or follow the decay with `analysis: transient`.");
  for (const char* key : {"density", "specific_heat"})
    if (!material.find(key))
      throw input_error(velocity->place, fmt::format("this material has a velocity, but no {}", key),
                        "Give it `density` and `specific_heat`, which say how much heat it carries.");
  return expressions_of(velocity);
}

std::optional<LatentHeat> latent_heat_of(const Value& material, Analysis analysis) {
  const Value* given = material.find("latent_heat");
  if (!given) return std::nullopt;
  if (analysis == Analysis::modal)
    throw input_error(given->place, "modes are those of a linear problem, and latent_heat makes this one depend on T",
                      "Remove `latent_heat`, or use `analysis: transient`.");
  const LatentHeat latent{(*given)["energy"].number(), (*given)["from"].number(), (*given)["to"].number()};
  const double rounding = 1e-10 * std::max(std::abs(latent.solidus), std::abs(latent.liquidus));
  if (!(latent.liquidus - latent.solidus > rounding))
    throw input_error(
        (*given)["to"].place,
        fmt::format("latent_heat needs a range of temperatures, but goes from {:g} to {:g}", latent.solidus,
                    latent.liquidus),
        "Make `to` higher than `from`. For a pure substance, give a narrow range around its melting point, "
        "such as a thousandth of the case's differences in temperature.");
  return latent;
}

HeatMaterialEntry heat_material_of(const Value& entry, Analysis analysis) {
  return {group_entry_of(entry),
          tensor_entry_of(entry["conductivity"]),
          expression_or_zero(entry, "source"),
          optional_expression(entry, "power"),
          expression_or_zero(entry, "reaction"),
          optional_expression(entry, "density"),
          optional_expression(entry, "specific_heat"),
          velocity_of(entry, analysis),
          latent_heat_of(entry, analysis)};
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
  for (const Value& entry : entries_of(root, "materials"))
    heat.materials.push_back(heat_material_of(entry, input.analysis));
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
