# The cylinder of spinning-cylinder.yaml, as an axisymmetric slice whose ends are held.
mesh:
  box: {cells: [2, 1], upper: [0.5, 0.25]}
physics: elasticity
plane: axisymmetric
degree: 3
spin: {rate: 1000}
materials:
  - {young: 200e9, poisson: 0.3, density: 8000}
boundaries:
  - {groups: [ymin, ymax], symmetry: true}
report:
  centre: {probe: stress_zz, at: [0, 0]}      # 857.14286e6
  rim: {probe: displacement_x, at: [0.5, 0]}  # 0.65e-3
