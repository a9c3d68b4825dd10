format: 1
physics: hyperelasticity
analysis: steady
parameters: {}
mesh:
  box:
    cells: [2, 1]
    lower: [0, 0]
    upper: [1, 1]
    shape: quad
    kershaw: 1
    warp: 0
  scale: 1
  refine: 0
  periodic: false
degree: 1
quadrature: 3
plane: strain
materials:
  - young: 2.8
    poisson: 0.4
    model: neo-hookean
boundaries:
  - groups: [xmin, ymin, ymax]
    symmetry: true
  - groups: xmax
    displacement:
      x: 0.6
points: []
solver:
  rtol: 1.0e-8
  max_iterations: 10000
  load_steps: 6
  krylov: cg
  preconditioner: multigrid
  smoother: auto
  precision: mixed
  deterministic: false
report:
  pull:
    reaction: xmax
output:
  fields: [displacement]
  every: 2
  samples: {}
  matrix: false
