# A metal that obeys Wiedemann and Franz's law, between two electrodes at 300 K. Its peak temperature depends only on
# the voltage, whatever its shape. SI units.
mesh: {box: {cells: [8, 1, 1], upper: [0.01, 0.001, 0.001]}}
physics: [electric, heat]
degree: 5
materials:
  - {conductivity: 400, electrical_conductivity: 400 / (2.44e-8 * T)}
boundaries:
  - {groups: xmin, temperature: 300, voltage: 0}
  - {groups: xmax, temperature: 300, voltage: 0.1}
report:
  peak: {max: temperature}
  current: {current: xmin}
  lost: {heat_flow: [xmin, xmax]}
