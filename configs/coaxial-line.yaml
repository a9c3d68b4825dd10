# A direct current goes out along the core of a coaxial line, of radius a, and back along its shield, from b to c.
# The inductance a metre is mu0 / (2 pi) (1/4 + ln(b/a) + c^4 ln(c/b) / (c^2 - b^2)^2 - (3 c^2 - b^2) / (4 (c^2 - b^2))).
# The mesh is 1 mm long, so twice the energy over the square of the current is a thousandth of that.
mesh:
  file: coaxial-line.msh
  scale: 0.001
physics: maxwell
degree: 3
parameters: {mu0: 4e-7 * pi, current: 1, a: 0.001, b: 0.003, c: 0.0035}
materials:
  - {groups: core, permeability: mu0, current_density: [0, 0, current / (pi * a^2)]}
  - {groups: gap, permeability: mu0}
  - {groups: shield, permeability: mu0, current_density: [0, 0, -current / (pi * (c^2 - b^2))]}
boundaries:
  - {groups: boundary, tangential: [0, 0, 0]}  # no flux crosses the ends or the outside
report:
  energy: {energy: all}
  in_gap: {probe: flux_density_magnitude, at: [0.0025, 0.0003, 0.0005]}  # mu0 current / (2 pi r)
