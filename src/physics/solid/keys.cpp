#include "physics/solid/keys.h"

#include "model/case/cylindrical_axes.h"
#include "physics/solid/material_temperature.h"
#include "physics/solid/plastic/material.h"

namespace lobatto {
namespace {

using namespace schema;

KeyRule displacement_key() {
  const KeyRule some = record({expression().as("x", ""), expression().as("y", ""), expression().as("z", ""),
                               expression().as("normal", "")})
                           .with_any_of({"x", "y", "z", "normal"});
  return KeyRule(Kind::either, {expression(), per_direction(expression()), some})
      .loading()
      .as("displacement", "Fixes all components, or with a map like `{x: 0}` some. With `{normal: 0}`, faces slide.");
}

KeyRule property() { return expression().with_temperature(); }

/// One value, or one for each of the material's axes or planes.
KeyRule one_or_three(const KeyRule& one, const KeyRule& each) {
  return KeyRule(Kind::either, {one, list(each).at_least(3).at_most(3)});
}

KeyRule material_axes_key() {
  return record(
             {
                 per_direction(expression()).as("x", "The direction of the material's x."),
                 per_direction(expression()).as("y", "Another in its xy plane; a 3D mesh needs it.").only_with({"x"}),
                 cylindrical_key(),
             })
      .with_one_of({"x", "cylindrical"})
      .as("axes", "The axes of an orthotropic material, if they are not those of the mesh.");
}

KeyRule solid_material_keys() {
  KeyRule keys = record({
      property()
          .above(0)
          .as("density", "The mass per volume.")
          .required_by({"modal", "transient", "harmonic"})
          .also_used_with({"gravity", "spin"}),
      one_or_three(property().above(0), property().above(0))
          .as("young", "Young's modulus; if orthotropic, [x, y, z]. All but `mooney-rivlin` and `yeoh` need it."),
      one_or_three(property().above(-1).at_most(0.5), property())
          .as("poisson",
              "Poisson's ratio, which is 0.5 if incompressible; if orthotropic, [xy, yz, xz]. It goes with `young`."),
      one_or_three(property().above(0), property().above(0))
          .as("shear", "The shear moduli [xy, yz, xz] of an orthotropic material."),
      material_axes_key(),
      per_direction(property()).loading().as("body_force", "The force per undeformed volume."),
      one_or_three(property(), property())
          .loading()
          .as("expansion",
              "The secant coefficient: the thermal strain per degree above the reference. If orthotropic, [x, y, z]."),
      choice({"neo-hookean", "mooney-rivlin", "yeoh", "saint-venant"})
          .as("model", "The strain energy.")
          .used_by({"hyperelasticity"})
          .by_default("neo-hookean"),
      property().as("c10", "For `mooney-rivlin` and `yeoh`: the coefficient of the first invariant."),
      property().as("c01", "For `mooney-rivlin`: that of the second."),
      property().as("c20", "For `yeoh`: that of the first invariant's square."),
      property().as("c30", "For `yeoh`: that of its cube."),
      property().above(0).as("bulk",
                             "For `mooney-rivlin` and `yeoh`: the bulk modulus. Without it they are incompressible."),
      material_temperature_key(),
      reference_temperature_key(),
  });
  for (KeyRule& key : plasticity_keys()) keys.parts.push_back(std::move(key));
  return keys;
}

KeyRule solid_boundary_keys() {
  const KeyRule total = expression().uniform().advising(
      "Give the total as numbers. For a load that varies from place to place, use traction.");
  return record({
                    displacement_key(),
                    boolean().as("symmetry", "Fixes the normal displacement of a plane at 0."),
                    per_direction(expression()).loading().as("traction", "The force per undeformed area."),
                    per_direction(total).loading().as("force", "The force in all, spread evenly."),
                    KeyRule(Kind::either, {total, per_direction(total)})
                        .loading()
                        .as("moment", "The moment in all, about the centroid. In 2D it is one number, about z."),
                    per_direction(total).loading().as(
                        "bearing", "The force in all of a pin, on the half of a bore that it pushes."),
                    expression().loading().as("pressure",
                                              "Positive pushes in. At large deformation it follows the surface."),
                    expression().at_least(0).as("spring", "The stiffness to ground per area, in every direction."),
                    boolean().as("rigid", "Makes the faces move as one body."),
                    constant().loading().as(
                        "preload", "The force that a bolt is tightened to, across inner faces that cut its shank."),
                })
      .with_at_most_one_of({"traction", "force"});
}

KeyRule spin_key() {
  return record(
             {
                 expression()
                     .uniform()
                     .loading()
                     .as("rate", "The angular velocity, in radians per unit time.")
                     .required(),
                 per_direction(constant())
                     .as("axis", "The direction of the axis. A 3D mesh needs it; on a plane mesh it is z if left out."),
                 per_direction(constant()).as("through", "A point of the axis; the origin, if left out."),
             })
      .as("spin", "A rotation, whose centrifugal force acts on `density` and on masses at points.");
}

KeyRule frequencies_key() {
  const KeyRule range = record({
      constant().at_least(0).as("from", "The first.").required(),
      constant().at_least(0).as("to", "The last.").required(),
      integer(1, 1e5).as("count", "How many there are, evenly spaced.").required(),
  });
  return KeyRule(Kind::either, {constant().at_least(0), list(constant().at_least(0)).at_least(1), range})
      .as("frequencies", "Those at which the loads and given displacements vary, in cycles per unit time.")
      .used_by({"harmonic"})
      .required();
}

KeyRule damping_key() {
  return record({
                    constant().at_least(0).as("mass", "Rayleigh's factor on the mass matrix, per unit time."),
                    constant().at_least(0).as("stiffness", "Rayleigh's factor on the stiffness matrix, a time."),
                    constant().at_least(0).below(1).as("ratio", "For `harmonic`: the same ratio in every mode."),
                })
      .with_any_of({"mass", "stiffness", "ratio"})
      .as("damping", "Viscous damping.")
      .used_by({"transient", "harmonic"});
}

KeyRule start_keys() {
  return record({
      per_direction(expression()).as("initial", "The displacement at time 0; if left out, 0.").used_by({"transient"}),
      per_direction(expression()).as("initial_velocity", "The velocity then; if left out, 0.").used_by({"transient"}),
      constant()
          .at_least(0)
          .at_most(1)
          .as("spectral_radius",
              "What a step leaves of a vibration that is far too fast for it; 0.5 if left out. With 1, no energy is "
              "lost.")
          .used_by({"transient"})
          .free_to_change(),
  });
}

}  // namespace

PhysicsKeys solid_keys() {
  return {
      .top_level = record({
          plane_key(),
          per_direction(expression().uniform())
              .loading()
              .as("gravity", "The acceleration of gravity. It acts on `density` and on masses at points."),
          spin_key(),
          damping_key(),
          frequencies_key(),
      }),
      .time = start_keys(),
      .material = solid_material_keys(),
      .boundary = solid_boundary_keys(),
      .point = record({
          per_direction(expression().uniform())
              .loading()
              .as("force", "The force. In a file, its columns are `fx`, `fy` and `fz`."),
          constant().at_least(0).as("stiffness", "A spring to ground, in every direction."),
          constant().at_least(0).as("mass", "A mass, for vibration, `gravity` and `spin`."),
      }),
      .report = record({
          groups().as("reaction", "The force of these supports on the body."),
          groups().as("moment", "Their moment."),
          groups().as("bolt_force", "The tension in the bolts that these faces cut, in all."),
          groups().as("contact_force", "The force of contact on the body, through these faces."),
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
