format: 1
physics: heat
analysis: transient
parameters: {}
mesh:
  box:
    cells: [1]
    lower: [0]
    upper: [0.001]
    shape: line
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
  - conductivity: 4000
    source: 0
    reaction: 0
    density: 2000
    specific_heat: 500
boundaries:
  - groups: xmax
    radiation:
      emissivity: 0.8
      ambient: 280
points: []
time:
  end: 400
  initial: 340
  tolerance: 1e-5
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
  mean:
    mean: temperature
output:
  fields: []
  every: 1
  samples: {}
  matrix: false
checkpoint:
  every: 15
