# A power chip that is on for a minute, and then off. SI units, with temperatures in degrees Celsius.
mesh: {file: power-module.msh, scale: 0.001}
analysis: transient
degree: 2
absolute_zero: -273.15
parameters: {air: 25, watts: 60}
materials:
  - groups: chip
    conductivity: 148 * (300 / (T + 273.15))^1.3  # silicon conducts less as it warms
    density: 2330
    specific_heat: {table: [[25, 705], [125, 785], [225, 830]]}
    power: "t < 60 ? watts : 0"
  - {groups: spreader, conductivity: 390, density: 8960, specific_heat: 385}
  - {groups: base, conductivity: 167, density: 2700, specific_heat: 896}
boundaries:
  - {groups: paste, resistance: 1.5e-4}
  - {groups: fins, convection: {coefficient: 90, ambient: air}}
  - {groups: boundary, radiation: {emissivity: 0.8, ambient: air}}
time: {end: 120, initial: air, tolerance: 1e-3}
report:
  hot_spot: {max: temperature}
  base_mean: {mean: temperature, groups: base}
  lost: {heat_flow: boundary}
