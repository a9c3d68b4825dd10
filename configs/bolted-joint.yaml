# One half of a bolted lap joint, which is tightened and then pulled. N and mm. See docs/tutorial-bolted.md.
parameters: {tension: 30000, grip: 0.3, pull: 12000}  # those of the whole joint
mesh:
  file: bolted-joint.msh
physics: elasticity
analysis: quasistatic
time: {end: 1, step: 0.25}
materials:
  - {young: 210000, poisson: 0.3}
contacts:
  - {groups: head, with: top, friction: grip}
  - {groups: nut, with: bottom, friction: grip}
  - {groups: upper, with: lower, friction: grip}
boundaries:
  - {groups: middle, symmetry: true}
  - {groups: held, displacement: [0, 0, 0]}
  - {groups: shank, preload: tension / 2}
  - {groups: pulled, displacement: {z: 0}, force: [pull / 2 * t, 0, 0]}
report:
  bolt: {bolt_force: shank}
  between: {contact_force: upper}
  under_head: {contact_force: top}
  stretch: {mean: displacement_x, groups: pulled}
output:
  fields: [displacement, von_mises, contact_pressure]
