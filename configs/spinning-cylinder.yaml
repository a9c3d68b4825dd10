# A solid steel cylinder that spins about its axis. With `plane: stress` it is a thin disc.
mesh:
  file: spinning-cylinder.msh
physics: elasticity
plane: strain
degree: 4
spin: {rate: 1000}
materials:
  - {young: 200e9, poisson: 0.3, density: 8000}
boundaries:
  - {groups: planes, symmetry: true}
report:
  centre: {probe: stress_xx, at: [0, 0]}       # 857.14286e6; in plane stress, 825e6
  rim: {probe: displacement_x, at: [0.5, 0]}   # 0.65e-3; in plane stress, 0.875e-3
