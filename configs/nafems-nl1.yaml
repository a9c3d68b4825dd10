# NAFEMS benchmark NL1: one cell in plane strain, whose two strains go round a square. At t = 1 to 8 the published
# von Mises stresses are 5, 5.862, 5.482, 6.362, 6.640, 7.322, 4.230 and 5.673. With very small steps, the last five
# are 6.3614, 6.6353, 7.3131, 4.1896 and 5.6235.
mesh:
  box: {cells: [1, 1]}
physics: elasticity
plane: strain
analysis: quasistatic
degree: 1
materials:
  - {young: 250000, poisson: 0.25, yield: 5, hardening: 62500}
boundaries:
  - {groups: [xmin, ymin], symmetry: true}
  - groups: xmax
    displacement:
      x: {table: [[0, 0], [2, 5e-5], [4, 5e-5], [6, 0]], of: t}
  - groups: ymax
    displacement:
      y: {table: [[2, 0], [4, 5e-5], [6, 5e-5], [8, 0]], of: t}
time: {end: 8, step: 0.01}
report:
  stress: {mean: von_mises}
output: {fields: []}
