# NAFEMS T3: a steel bar, one end of which follows a sine in time.
mesh:
  file: nafems-t3.msh
physics: heat
analysis: transient
degree: 4
materials:
  - {conductivity: 35, density: 7200, specific_heat: 440.5}
boundaries:
  - {groups: held, temperature: 0}
  - {groups: driven, temperature: 100 * sin(pi * t / 40)}
time: {end: 32, step: 0.1, initial: 0}
report:
  target: {probe: temperature, at: [0.08, 0.01]}  # 36.603116 at t = 32
output: {every: 20}
