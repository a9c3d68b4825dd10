# A point source that moves over a steel block, as in welding. Around it the temperature rise approaches Rosenthal's
#   power / (2 pi k r) exp(-speed (s + r) / (2 diffusivity)),
# where r is the distance from the source and s that ahead of it. The mesh is the half y > 0, so it gets half the power.
mesh:
  box: {cells: [22, 6, 6], lower: [-0.004, 0, -0.012], upper: [0.04, 0.012, 0]}
physics: heat
analysis: transient
degree: 3
parameters: {power: 1000, speed: 0.01}
materials:
  - {conductivity: 40, density: 8000, specific_heat: 500}
points:
  - {at: [speed * t, 0, 0], power: power / 2}
time: {end: 3.2, step: 0.05, initial: 0}
solver: {rtol: 1e-6}
report:  # at the end, the source is at x = 0.032, three cells or more from each probe
  behind: {probe: temperature, at: [0.026, 0.003, 0]}      # 416.264
  beside: {probe: temperature, at: [0.03, 0.004, -0.004]}  # 89.747
  below: {probe: temperature, at: [0.028, 0.002, -0.004]}  # 243.958
  mean: {mean: temperature}                                # power / 2 * t over the heat capacity: 63.1313
output: {every: 16}
