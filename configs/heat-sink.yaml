# An aluminium pin-fin heat sink on a chip, cooled by a fan. SI units, with temperatures in degrees Celsius.
mesh:
  file: heat-sink.msh  # from heat-sink.geo, in millimetres
  scale: 0.001
physics: heat
degree: 4
parameters:
  watts: 45
  air: 25
materials:
  - groups: sink
    conductivity: 167  # aluminium 6061
  - groups: chip
    conductivity: 130  # silicon
    power: watts
boundaries:
  - groups: cooled  # the air is faster further from the plate
    convection: {coefficient: 60 + 2500 * z, ambient: air}
report:
  hot_spot: {max: temperature}
  chip_mean: {mean: temperature, groups: chip}
  coolest: {min: temperature}
  sensor: {probe: temperature, at: [0.004, 0.004, 0.023]}  # the tip of a pin above the chip
  heat_to_air: {heat_flow: cooled}
output:
  fields: [temperature, heat_flux]
