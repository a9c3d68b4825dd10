# A thick cylinder in plane strain, with radii 100 and 200, whose bore is widened until all of its wall flows. It first
# yields at a pressure of 103.7503, and its limit is 2 / sqrt(3) * 240 * log(2) = 192.0906.
parameters: {widening: 2}
mesh:
  box: {cells: [8, 1], lower: [100, 0], upper: [200, 10]}
physics: elasticity
plane: axisymmetric
degree: 3
materials:
  - {young: 210000, poisson: 0.3, yield: 240}
boundaries:
  - {groups: [ymin, ymax], symmetry: true}
  - {groups: xmin, displacement: {x: widening}}
solver: {load_steps: 10}
report:
  force: {reaction: xmin}      # the pressure times the bore's area of 2000 pi
  peak: {max: von_mises}       # 240
  flow: {max: plastic_strain}
output: {fields: [displacement, von_mises, plastic_strain]}
