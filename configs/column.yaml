# A steel column, 1 m long and 10 mm square, clamped at one end and free at the other. Under a force of 1 N, the first
# load factor is Euler's load, pi^2 E I / (4 L^2) = 411.23 N. The column may bend either way, so it comes twice.
mesh:
  box: {cells: [30, 1, 1], upper: [1, 0.01, 0.01]}
physics: elasticity
analysis: buckling
degree: 3
modes: {count: 2}
materials:
  - {young: 200e9, poisson: 0.3}
boundaries:
  - {groups: xmin, displacement: [0, 0, 0]}
  - {groups: xmax, force: [-1, 0, 0]}
