format: 1
physics: heat
analysis: transient
parameters: {}
mesh:
  box:
    cells: [4]
    lower: [0]
    upper: [1]
    shape: line
    kershaw: 1
    warp: 0
  scale: 1
  refine: 0
  periodic: false
degree: 4
quadrature: 6
stefan_boltzmann: 5.670374419e-8
absolute_zero: 0
materials:
  - conductivity: 1
    source: 8
    reaction: 0
    density: 1
    specific_heat: 1
boundaries:
  - groups: [xmin, xmax]
    temperature: 0
points: []
time:
  end: 0.05
  step: 0.01
  initial: 0
  stops: []
solver:
  rtol: 1.0e-8
  max_iterations: 10000
  krylov: cg
  preconditioner: multigrid
  smoother: auto
  precision: mixed
  deterministic: false
report:
  middle:
    probe: temperature
    at: [0.5]
output:
  fields: []
  every: 1
  samples: {}
  matrix: false
checkpoint:
  every: 2
