# A steel sphere of radius 10, pressed on a rigid plane by a force of 100. Only the plane holds it.
mesh:
  file: hertz.msh
physics: elasticity
plane: axisymmetric
degree: 3
materials:
  - {young: 200e3, poisson: 0.3}
boundaries:
  - {groups: top, force: [0, -100]}
contacts:
  - {groups: round, with: {plane: {through: [0, 0], normal: [0, 1]}}}
report:
  force: {contact_force: round}
  peak: {max: contact_pressure}  # 2106.49
  flank: {probe: contact_pressure, at: [0.12, 0.00072003]}
  radius: {value: 0.12 / sqrt(1 - (flank / peak)^2)}  # of the ellipse through those two; 0.150554
output:
  fields: [displacement, von_mises, contact_pressure]
