format: 1
physics: heat
analysis: transient
parameters: {}
mesh:
  box:
    cells: [3]
    lower: [0]
    upper: [1]
    shape: line
    kershaw: 1
    warp: 0
  scale: 1
  refine: 0
degree: 5
quadrature: 7
stefan_boltzmann: 5.670374419e-8
materials:
  - conductivity: 1
    source: 0
    reaction: 0
    density: 1
    specific_heat: 1
boundaries:
  - groups: [xmin, xmax]
    temperature: 0
points: []
time:
  end: 0.06
  step: 0.01
  initial: sin(pi * x)
  stops: []
solver:
  rtol: 1.0e-8
  max_iterations: 10000
  krylov: cg
  preconditioner: auto
  smoother: auto
  precision: mixed
  deterministic: false
report:
  middle:
    probe: temperature
    at: [0.5]
output:
  fields: [temperature]
  every: 3
  samples:
    line:
      from: [0.25]
      to: [0.75]
      count: 3
      scale: 1
      outside: error
  matrix: false
checkpoint:
  every: 2
