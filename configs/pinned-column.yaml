# Half of a steel column, 1 m long and 10 mm square, that is pinned at both ends. It buckles at 1644.93 N. Its first
# frequency is 22.6725 Hz, and falls to 16.032 Hz under half that load.
parameters:
  load: 1644.93 / 2
  swell: 0.3 * load / (200e9 * 0.01^2)  # the pin lets the section grow, as a beam's would
mesh:
  box: {cells: [5, 1, 1], upper: [0.5, 0.01, 0.01]}
physics: elasticity
analysis: modal
degree: 4
modes: {count: 2, prestress: true}
materials:
  - {young: 200e9, poisson: 0.3, density: 8000}
boundaries:
  - {groups: xmin, symmetry: true}
  - {groups: xmax, displacement: {y: swell * y, z: swell * z}, force: [-load, 0, 0]}
