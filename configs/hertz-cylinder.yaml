# Half of a steel cylinder of radius 10, pressed on a rigid plane by 100 per length. Only the plane holds it.
mesh:
  file: hertz.msh
physics: elasticity
plane: strain
degree: 3
materials:
  - {young: 200e3, poisson: 0.3}
boundaries:
  - {groups: middle, symmetry: true}
  - {groups: top, force: [0, -50]}
contacts:
  - {groups: round, with: {plane: {through: [0, 0], normal: [0, 1]}}}
report:
  force: {contact_force: round}
  peak: {max: contact_pressure}  # 836.410
  flank: {probe: contact_pressure, at: [0.05, 0.000125001]}
  half_width: {value: 0.05 / sqrt(1 - (flank / peak)^2)}  # of the ellipse through those two; 0.0761133
output:
  fields: [displacement, von_mises, contact_pressure]
