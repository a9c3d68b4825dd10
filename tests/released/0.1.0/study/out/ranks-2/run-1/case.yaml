format: 1
physics: heat
analysis: steady
parameters:
  k: 2
mesh:
  box:
    cells: [2, 2]
    lower: [0, 0]
    upper: [1, 1]
    shape: quad
    kershaw: 1
    warp: 0
  scale: 1
  refine: 0
  periodic: false
degree: 2
quadrature: 4
stefan_boltzmann: 5.670374419e-8
absolute_zero: 0
materials:
  - conductivity: k
    source: 16
    reaction: 0
boundaries:
  - groups: [xmin, xmax]
    temperature: 20
points: []
solver:
  rtol: 1.0e-8
  max_iterations: 10000
  krylov: cg
  preconditioner: multigrid
  smoother: auto
  precision: mixed
  deterministic: false
report:
  peak:
    max: temperature
  left:
    heat_flow: xmin
output:
  fields: []
  samples: {}
  matrix: false
