# A point source in an unbounded body: T = power / (4 pi k r). The box's sides are given that temperature.
mesh:
  box: {cells: [6, 6, 6], lower: [-1, -1, -1], upper: [1, 1, 1]}
physics: heat
degree: 6
parameters: {power: 100, k: 2, x0: 0.1, y0: -0.05, z0: 0.2}
materials:
  - conductivity: k
points:
  - {at: [x0, y0, z0], power: power}
boundaries:
  - groups: boundary
    temperature: power / (4 * pi * k * sqrt((x - x0)^2 + (y - y0)^2 + (z - z0)^2))
solver: {rtol: 1e-11}
report:
  near: {probe: temperature, at: [-0.3, 0.15, -0.2]}  # r = 0.6: 6.631456
  far: {probe: temperature, at: [-0.5, 0.55, -0.1]}   # r = 0.9: 4.420971
  heat_out: {heat_flow: boundary}                     # the power
