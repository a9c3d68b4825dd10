# A quarter of a simply supported steel plate, 1 m square and 2 mm thick, with 1 N along each metre of two opposite
# edges. It buckles at 4 pi^2 D / b^2 = 5784.4 N/m, and in three half waves at 25 / 9 times that.
parameters:
  swell: 0.3 / (200e9 * 0.002)  # the supports let the plate thicken, as in the classical theory
mesh:
  box: {cells: [2, 2, 1], upper: [0.5, 0.5, 0.002]}
physics: elasticity
analysis: buckling
degree: 5
modes: {count: 2}
materials:
  - {young: 200e9, poisson: 0.3}
boundaries:
  - {groups: [xmin, ymin], symmetry: true}
  - {groups: [xmax, ymax], displacement: {z: swell * z}}
  - {groups: xmax, force: [-0.5, 0, 0]}
