# The L-shaped membrane, from six triangles. Its first eigenvalue is 9.6397238440219.
mesh:
  file: l-shape-triangles.msh
analysis: modal
accuracy: 1e-8
modes: {count: 1}
materials:
  - {conductivity: 1, density: 1, specific_heat: 1}
boundaries:
  - {groups: boundary, temperature: 0}
