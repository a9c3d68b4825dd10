#include "physics/solid/keys.h"

namespace lobatto {
namespace {

using namespace schema;

KeyRule displacement_key() {
  const KeyRule some = record({expression().as("x", ""), expression().as("y", ""), expression().as("z", "")})
                           .with_any_of({"x", "y", "z"});
  return KeyRule(Kind::either, {expression(), per_direction(expression()), some})
      .loading()
      .as("displacement", "Fixes all components, or with a map like `{x: 0}` some.");
}

KeyRule solid_material_keys() {
  return record({
      expression().above(0).as("density", "The mass per volume.").required_by({"modal"}),
      expression().above(0).as("young", "Young's modulus. All but `mooney-rivlin` need it."),
      expression().above(-1).below(0.5).as("poisson", "Poisson's ratio. It goes with `young`."),
      per_direction(expression()).loading().as("body_force", "The force per undeformed volume."),
      expression().loading().as("expansion", "The thermal strain per degree."),
      expression().loading().as("temperature", "The given temperature.").only_with({"expansion"}).required(),
      expression()
          .loading()
          .as("reference_temperature", "That of no thermal strain.")
          .only_with({"expansion"})
          .by_default("0"),
      choice({"neo-hookean", "mooney-rivlin"})
          .as("model", "The strain energy.")
          .used_by({"hyperelasticity"})
          .by_default("neo-hookean"),
      expression().as("c10", "For `mooney-rivlin`: the coefficient of the first invariant."),
      expression().as("c01", "For `mooney-rivlin`: that of the second."),
      expression().above(0).as("bulk", "For `mooney-rivlin`: the bulk modulus."),
  });
}

KeyRule solid_boundary_keys() {
  const KeyRule total =
      constant().advising("Give the total as numbers. For a load that varies from place to place, use traction.");
  return record({
                    displacement_key(),
                    boolean().as("symmetry", "Fixes the normal displacement of a plane at 0."),
                    per_direction(expression()).loading().as("traction", "The force per undeformed area."),
                    per_direction(total).loading().as("force", "The force in all, spread evenly."),
                    expression().loading().as("pressure",
                                              "Positive pushes in. At large deformation it follows the surface."),
                    expression().at_least(0).as("spring", "The stiffness to ground per area, in every direction."),
                })
      .with_at_most_one_of({"traction", "force"});
}

}  // namespace

PhysicsKeys solid_keys() {
  return {
      .top_level = record({plane_key()}),
      .material = solid_material_keys(),
      .boundary = solid_boundary_keys(),
      .point = record({
          per_direction(expression().uniform())
              .loading()
              .as("force", "The force. In a file, its columns are `fx`, `fy` and `fz`."),
          constant().at_least(0).as("stiffness", "A spring to ground, in every direction."),
          constant().at_least(0).as("mass", "A mass, for a modal analysis."),
      }),
      .report = record({
          groups().as("reaction", "The force of these supports on the body."),
          groups().as("moment", "Their moment."),
          energy_report_key("The strain energy"),
          KeyRule(Kind::field)
              .as("linearize",
                  "`stress` gives the von Mises membrane stress, bending stress, and their sum at the worse end, along "
                  "a line through a wall. It may also be `tresca`, a principal stress or a component of stress."),
          per_direction(constant()).as("about", "The point.").only_with({"moment"}).required(),
          per_direction(constant()).as("from", "The line's start.").only_with({"linearize"}).required(),
          per_direction(constant()).as("to", "Its end.").only_with({"linearize"}).required(),
      }),
  };
}

}  // namespace lobatto
