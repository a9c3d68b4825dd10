# The resonances of a conducting cylinder of radius R = 0.1 m and length L = 0.15 m. A mode with n half waves along it has
# the frequency c / (2 pi) sqrt((j / R)^2 + (n pi / L)^2), where j is a zero of a Bessel function (TM) or of its slope
# (TE). The first are TM010 at 1.14743 GHz, TE111 twice, and TM011. The field `potential` is E.
mesh:
  file: cylindrical-cavity.msh
physics: maxwell
analysis: modal
degree: 4
modes: {count: 4}
parameters: {mu0: 4e-7 * pi, light: 299792458}
materials:
  - {permeability: mu0, permittivity: 1 / (mu0 * light^2)}
boundaries:
  - {groups: boundary, tangential: [0, 0, 0]}
