# A power module, from its current to its temperature to its stress. SI units, with temperatures in degrees Celsius.
mesh: {file: power-switch.msh, scale: 0.001}
degree: 2
parameters: {amperes: 150, water: 60, assembled: 25}
materials:
  - groups: chip
    electrical_conductivity: 2800 * (298 / (T + 273))^2.3  # 2 milliohms when cold
    conductivity: 148 * (300 / (T + 273))^1.3
    young: 130e9
    poisson: 0.28
    expansion: 2.6e-6
    reference_temperature: assembled
  - {groups: copper, electrical_conductivity: 5.8e7 / (1 + 0.0039 * (T - 20)), conductivity: 390,
     young: 117e9, poisson: 0.34, expansion: 17e-6, reference_temperature: assembled}
  - {groups: ceramic, electrical_conductivity: 1e-6, conductivity: 170,
     young: 320e9, poisson: 0.24, expansion: 4.5e-6, reference_temperature: assembled}
  - {groups: backing, electrical_conductivity: 1e-6, conductivity: 390,  # no current reaches it
     young: 117e9, poisson: 0.34, expansion: 17e-6, reference_temperature: assembled}
stages:
  - name: warm
    physics: [electric, heat]
    boundaries:
      - {groups: source, voltage: 0}
      - {groups: drain, current: amperes / 2}  # the mesh is half of the module
      - {groups: cooled, convection: {coefficient: 20000, ambient: water}}
    report:
      junction: {max: temperature, groups: chip}
      drop: {mean: voltage, groups: drain}
      removed: {heat_flow: cooled}
  - name: strain
    physics: elasticity
    boundaries:
      - {groups: middle, symmetry: true}
      - {groups: cooled, spring: 1e9}  # the paste holds it in place, and hardly resists
    report:
      chip_stress: {probe: stress_xx, at: [-0.003, 0, 0.0004]}
      lowest: {min: displacement_z, groups: cooled}
      highest: {max: displacement_z, groups: cooled}
      bow: {value: highest - lowest}
