# A steel ring is shrunk onto another. The meshes overlap by 0.01, and that is the only load.
mesh:
  file: shrink-fit.msh
physics: elasticity
plane: stress
degree: 5
materials:
  - {young: 200e3, poisson: 0.3}
boundaries:
  - {groups: planes, symmetry: true}
contacts:
  - {groups: seat, with: bore}
report:
  pressure: {mean: contact_pressure, groups: seat}  # 30
  highest: {max: contact_pressure}
  hoop: {max: principal_1, groups: bore}  # 50
output:
  fields: [displacement, stress, contact_pressure]
