# The capacitance matrix of two spheres inside a grounded one. The first is at 1 V, and the second floats.
mesh:
  file: two-spheres.msh
physics: electrostatic
degree: 4
materials:
  - permittivity: 1
boundaries:
  - {groups: a, voltage: 1}
  - {groups: b, floating: true}
  - {groups: outer, voltage: 0}
report:
  matrix: {capacitance: [a, b]}
  floating: {mean: voltage, groups: b}  # -C_AB / C_BB
  charge: {charge: a}                   # C_AA - C_AB^2 / C_BB
