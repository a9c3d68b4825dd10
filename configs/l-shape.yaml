# The L-shaped membrane. Its first eigenvalue is 9.6397238440219, and its third 2 pi^2.
mesh:
  file: l-shape.msh
analysis: modal
degree: 5
modes: {count: 3}
materials:
  - {conductivity: 1, density: 1, specific_heat: 1}
boundaries:
  - {groups: edge, temperature: 0}
report:
  peak: {max: temperature}
