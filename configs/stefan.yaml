# Stefan's problem: a solid at -0.5 melts from a wall that is held at 1. The front is at 2 lambda sqrt(t), where
# lambda = 0.4698510.
mesh:
  box: {cells: [250], upper: [5]}
physics: heat
analysis: transient
degree: 2
materials:
  - conductivity: 1
    density: 1
    specific_heat: 1
    latent_heat: {energy: 1, from: -0.001, to: 0.001}
boundaries:
  - {groups: xmin, temperature: 1}
  - {groups: xmax, temperature: -0.5}
time: {end: 0.25, step: 0.005, initial: -0.5}
report:
  front: {integral: liquid_fraction}       # 0.4698510
  liquid: {probe: temperature, at: [0.2]}  # 0.5488291
output: {every: 10, fields: [temperature, liquid_fraction]}
