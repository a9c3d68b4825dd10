#include "physics/heat/keys.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/scalar/tensor_coefficient.h"

namespace lobatto {
namespace {

using namespace schema;

KeyRule thermal() { return expression().with_temperature(); }

KeyRule ambient_key() { return thermal().loading().as("ambient", "The temperature of the surroundings.").required(); }

KeyRule total_power_key(const char* meaning, const char* density_key) {
  return expression()
      .uniform()
      .loading()
      .as("power", meaning)
      .advising(
          fmt::format("Give the total as a number. For heat that varies from place to place, use {}.", density_key));
}

KeyRule latent_heat_key() {
  return record({
                    constant().at_least(0).as("energy", "The heat per mass that melting takes.").required(),
                    constant().as("from", "The temperature at which melting starts.").required(),
                    constant().as("to", "The higher temperature at which it ends.").required(),
                })
      .as("latent_heat", "Heat that is taken up evenly over a range of T, and given back on cooling.");
}

KeyRule heat_material_keys() {
  return record({
                    tensor_key(thermal())
                        .as("conductivity", "k: a scalar, a diagonal, or a symmetric positive definite matrix.")
                        .required(),
                    thermal().loading().as("source", "The heat generated per volume.").by_default("0"),
                    total_power_key("The heat generated in all, spread evenly over the cells.", "source"),
                    thermal().at_least(0).as("reaction", "The c of -div k grad T + c T = source.").by_default("0"),
                    thermal()
                        .above(0)
                        .as("density", "The mass per volume.")
                        .required_by({"transient", "modal"})
                        .also_used_with({"velocity"}),
                    thermal()
                        .above(0)
                        .as("specific_heat", "The heat capacity per mass.")
                        .required_by({"transient", "modal"})
                        .also_used_with({"velocity"}),
                    per_direction(expression())
                        .as("velocity",
                            "Of the material, which carries heat along. It needs `density` and `specific_heat`."),
                    latent_heat_key(),
                })
      .with_at_most_one_of({"source", "power"});
}

KeyRule heat_boundary_keys() {
  const KeyRule coefficient = thermal().at_least(0).as("coefficient", "The heat transfer coefficient.").required();
  const KeyRule emissivity = thermal().at_least(0).at_most(1).as("emissivity", "Of the surface.").required();
  return record({
                    expression().loading().as("temperature", "A fixed temperature."),
                    thermal().loading().as("heat_flux", "The heat that enters the body per area."),
                    total_power_key("The heat that enters in all, spread evenly over the faces.", "heat_flux"),
                    record({coefficient, ambient_key()})
                        .as("convection", "Adds coefficient (ambient - T) to the heat that enters per area."),
                    record({emissivity, ambient_key()})
                        .as("radiation", "Adds emissivity `stefan_boltzmann` (ambient^4 - T^4), from `absolute_zero`."),
                    thermal().above(0).as("resistance", "On inner faces: the jump in temperature over the flux."),
                })
      .with_at_most_one_of({"heat_flux", "power"});
}

std::string default_initial(const Value& /*time*/, const Study& study) { return study.given_temperature() ? "T" : ""; }

KeyRule initial_key() {
  return expression()
      .as("initial", "The temperature at time 0. It may be left out, for 0, if all the other given values start at 0.")
      .by_default("an earlier stage's temperature", default_initial)
      .implying("0");
}

}  // namespace

PhysicsKeys heat_keys() {
  return {
      .top_level = record({
          plane_key(),
          constant().above(0).as("stefan_boltzmann", "For radiation.").by_default("5.670374419e-8"),
          constant()
              .as("absolute_zero",
                  "0 for kelvin, or -273.15 for Celsius. No result is colder. Radiation needs it, unless the "
                  "temperatures are plainly in kelvin.")
              .implying("0"),
      }),
      .solver = record({
          expression()
              .as("initial",
                  "Newton's first guess in a steady analysis. Without it, the mean of the given temperatures.")
              .free_to_change(),
      }),
      .time = record({initial_key()}),
      .material = heat_material_keys(),
      .boundary = heat_boundary_keys(),
      .point = record({
          expression().uniform().loading().as("power", "The heat put in."),
          expression().uniform().at_least(0).as("conductance", "Removes conductance (T - ambient)."),
          expression().uniform().loading().as("ambient", "The temperature behind the conductance."),
      }),
      .report = record({
          groups().as("heat_flow", "The heat that leaves the body through these groups."),
          energy_report_key("Half the integral of k grad T . grad T"),
      }),
  };
}

void drop_released_absolute_zero(Value& document) {
  const Value* mesh = document.find("mesh");
  const Value* boundaries = document.find("boundaries");
  if (!document.find("format") || !document.find("stefan_boltzmann") || !mesh || !mesh->find("periodic") || !boundaries)
    return;
  const auto radiates = [](const Value& entry) { return entry.find("radiation") != nullptr; };
  if (std::any_of(boundaries->children.begin(), boundaries->children.end(), radiates)) return;
  std::erase_if(document.children,
                [](const Value& value) { return value.key == "absolute_zero" && value.text == "0"; });
}

}  // namespace lobatto
