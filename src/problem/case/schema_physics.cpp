// The keys of materials, boundaries and points.
#include "problem/case/schema_parts.h"

namespace lobatto::schema {
namespace {

KeyRule thermal() { return expression().with_temperature().for_physics({"heat"}); }
KeyRule mechanical() { return expression().for_physics(solids()); }
KeyRule vector_of(const KeyRule& entry, std::vector<std::string> physics) {
  return per_direction(entry).for_physics(std::move(physics));
}

KeyRule conductivity() {
  const KeyRule positive = expression().with_temperature().above(0);
  return KeyRule(Kind::either,
                 {positive, per_direction(positive), per_direction(per_direction(expression().with_temperature()))});
}

KeyRule convection() {
  return record({
      expression().with_temperature().at_least(0).as("coefficient", "The heat transfer coefficient.").required(),
      expression().with_temperature().loading().as("ambient", "The temperature of the surroundings.").required(),
  });
}

KeyRule radiation() {
  return record({
      expression().with_temperature().at_least(0).at_most(1).as("emissivity", "Of the surface.").required(),
      expression().with_temperature().loading().as("ambient", "The temperature of the surroundings.").required(),
  });
}

KeyRule displacement() {
  const KeyRule some = record({expression().as("x", ""), expression().as("y", ""), expression().as("z", "")})
                           .with_any_of({"x", "y", "z"});
  return KeyRule(Kind::either, {expression(), per_direction(expression()), some});
}

}  // namespace

KeyRule material() {
  return record(
             {
                 groups().as("groups", "Its cells. Without it, all the cells that no other material has."),
                 conductivity()
                     .as("conductivity", "k: a scalar, a diagonal, or a symmetric positive definite matrix.")
                     .for_physics({"heat"})
                     .required(),
                 thermal().loading().as("source", "The heat generated per volume.").by_default("0"),
                 expression()
                     .uniform()
                     .for_physics({"heat"})
                     .loading()
                     .as("power", "The heat generated in all, spread evenly over the cells.")
                     .advising("Give the total as a number. For heat that varies from place to place, use source."),
                 expression()
                     .with_temperature()
                     .at_least(0)
                     .for_physics({"heat", "maxwell"})
                     .as("reaction", "The c of -div k grad T + c T = source, or of curl (1/mu curl A) + c A = J.")
                     .by_default("0"),
                 expression()
                     .with_temperature()
                     .above(0)
                     .for_physics({"heat", "elasticity", "hyperelasticity"})
                     .as("density", "The mass per volume.")
                     .required_by({"transient", "modal"}),
                 thermal()
                     .above(0)
                     .as("specific_heat", "The heat capacity per mass.")
                     .required_by({"transient", "modal"}),
                 mechanical().above(0).as("young", "Young's modulus. All but `mooney-rivlin` need it."),
                 mechanical().above(-1).below(0.5).as("poisson", "Poisson's ratio. It goes with `young`."),
                 vector_of(expression(), solids()).loading().as("body_force", "The force per undeformed volume."),
                 mechanical().loading().as("expansion", "The thermal strain per degree."),
                 mechanical().loading().as("temperature", "The given temperature.").only_with({"expansion"}).required(),
                 mechanical()
                     .loading()
                     .as("reference_temperature", "That of no thermal strain.")
                     .only_with({"expansion"})
                     .by_default("0"),
                 choice({"neo-hookean", "mooney-rivlin"})
                     .as("model", "The strain energy.")
                     .for_physics(solids())
                     .used_by({"hyperelasticity"})
                     .by_default("neo-hookean"),
                 mechanical().as("c10", "For `mooney-rivlin`: the coefficient of the first invariant."),
                 mechanical().as("c01", "For `mooney-rivlin`: that of the second."),
                 mechanical().above(0).as("bulk", "For `mooney-rivlin`: the bulk modulus."),
                 expression().above(0).as("permeability", "mu.").for_physics({"maxwell"}).required(),
                 vector_of(expression(), {"maxwell"}).loading().as("current_density", "J."),
                 expression()
                     .above(0)
                     .as("permittivity", "The eps of curl (1/mu curl E) = lambda eps E.")
                     .for_physics({"maxwell"})
                     .required_by({"modal"}),
             })
      .with_at_most_one_of({"source", "power"});
}

KeyRule boundary() {
  return record(
             {
                 groups().as("groups", "Where it applies.").required(),
                 expression().loading().as("temperature", "A fixed temperature.").for_physics({"heat"}),
                 thermal().loading().as("heat_flux", "The heat that enters the body per area."),
                 expression()
                     .uniform()
                     .for_physics({"heat"})
                     .loading()
                     .as("power", "The heat that enters in all, spread evenly over the faces.")
                     .advising("Give the total as a number. For heat that varies from place to place, use heat_flux."),
                 convection()
                     .as("convection", "Adds coefficient (ambient - T) to the heat that enters per area.")
                     .for_physics({"heat"}),
                 radiation()
                     .as("radiation", "Adds emissivity `stefan_boltzmann` (ambient^4 - T^4), from `absolute_zero`.")
                     .for_physics({"heat"}),
                 thermal().above(0).as("resistance", "On inner faces: the jump in temperature over the flux."),
                 displacement()
                     .loading()
                     .as("displacement", "Fixes all components, or with a map like `{x: 0}` some.")
                     .for_physics(solids()),
                 boolean().as("symmetry", "Fixes the normal displacement of a plane at 0.").for_physics(solids()),
                 vector_of(expression(), solids()).loading().as("traction", "The force per undeformed area."),
                 vector_of(constant().advising(
                               "Give the total as numbers. For a load that varies from place to place, use traction."),
                           solids())
                     .loading()
                     .as("force", "The force in all, spread evenly."),
                 mechanical().loading().as("pressure",
                                           "Positive pushes in. At large deformation it follows the surface."),
                 mechanical().at_least(0).as("spring", "The stiffness to ground per area, in every direction."),
                 vector_of(expression(), {"maxwell"})
                     .loading()
                     .as("tangential", "A vector whose tangential part is imposed."),
             })
      .with_any_of({"temperature", "heat_flux", "power", "convection", "radiation", "resistance", "displacement",
                    "symmetry", "traction", "force", "pressure", "spring", "tangential"})
      .with_at_most_one_of({"heat_flux", "power"})
      .with_at_most_one_of({"traction", "force"});
}

KeyRule points() {
  const auto in_time = [] { return expression().uniform(); };
  return record({
                    per_direction(in_time()).as("at", "One point."),
                    KeyRule(Kind::name)
                        .as("file",
                            "A point file, relative to the case file. Its columns are named like the keys here, "
                            "with `x`, `y`, `z` for `at` and `fx`, `fy`, `fz` for `force`."),
                    in_time().loading().as("power", "The heat put in.").for_physics({"heat"}),
                    in_time().at_least(0).as("conductance", "Removes conductance (T - ambient).").for_physics({"heat"}),
                    in_time().loading().as("ambient", "The temperature behind the conductance.").for_physics({"heat"}),
                    vector_of(in_time(), solids()).loading().as("force", "The force."),
                    constant()
                        .at_least(0)
                        .as("stiffness", "A spring to ground, in every direction.")
                        .for_physics(solids()),
                    constant().at_least(0).as("mass", "A mass, for a modal analysis.").for_physics(solids()),
                    point_scale(),
                    point_outside(),
                })
      .with_one_of({"at", "file"});
}

}  // namespace lobatto::schema
