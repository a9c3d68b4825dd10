# Lamé's thick sphere under inner pressure.
mesh:
  file: lame-sphere.msh
physics: elasticity
degree: 3
materials:
  - {young: 1000, poisson: 0.3}
boundaries:
  - {groups: planes, symmetry: true}
  - {groups: inner, pressure: 1}
exact:  # u_r = ((1 - 2 nu) r + 4 (1 + nu) / r^2) / (7 E)
  - (0.4 + 5.2 / (x^2 + y^2 + z^2)^1.5) * x / 7000
  - (0.4 + 5.2 / (x^2 + y^2 + z^2)^1.5) * y / 7000
  - (0.4 + 5.2 / (x^2 + y^2 + z^2)^1.5) * z / 7000
report:
  inner: {probe: displacement_x, at: [1, 0, 0]}  # 8e-4
  outer: {probe: displacement_x, at: [2, 0, 0]}  # 3e-4
  hoop: {probe: stress_yy, at: [1, 0, 0]}        # 5 / 7
