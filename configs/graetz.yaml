# Graetz's problem: laminar flow in a pipe of radius 1, whose wall is colder than the inlet. Far downstream the
# temperature falls as exp(-rate y). The rate is 0.6744049 at a Peclet number of 10, and 0.0730691 at 100.
parameters: {peclet: 10}
mesh:
  box: {cells: [3, 24], upper: [1, 1.2 * peclet]}
physics: heat
plane: axisymmetric
degree: 4
materials:
  - conductivity: 1
    density: 1
    specific_heat: 1
    velocity: [0, peclet * (1 - x^2)]
boundaries:
  - {groups: ymin, temperature: 1 - x^2}
  - {groups: xmax, temperature: 0}
solver: {rtol: 1e-11}  # the temperatures downstream are small
report:
  first: {probe: temperature, at: [0, 0.6 * peclet]}
  second: {probe: temperature, at: [0, 0.8 * peclet]}
  rate: {value: log(first / second) / (0.2 * peclet)}
