# Lamé's thick cylinder under inner pressure, in plane strain.
mesh:
  file: lame-cylinder.msh
physics: elasticity
plane: strain
degree: 3
materials:
  - {young: 1000, poisson: 0.3}
boundaries:
  - {groups: planes, symmetry: true}
  - {groups: inner, pressure: 1}
exact:  # u_r = (1 + nu) ((1 - 2 nu) r + 4 / r) / (3 E)
  - 1.3 / 3000 * (0.4 + 4 / (x^2 + y^2)) * x
  - 1.3 / 3000 * (0.4 + 4 / (x^2 + y^2)) * y
report:
  inner: {probe: displacement_x, at: [1, 0]}  # 1.90666667e-3
  outer: {probe: displacement_x, at: [2, 0]}  # 1.21333333e-3
  hoop: {probe: stress_yy, at: [1, 0]}        # 5 / 3
  axial: {mean: stress_zz}                    # 0.2
