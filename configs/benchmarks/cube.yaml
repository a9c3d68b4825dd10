# Poisson's equation on the unit cube: 10.2 million DoFs.
mesh:
  box: {cells: [54, 54, 54]}
degree: 4
materials:
  - {conductivity: 1, source: 1}
boundaries:
  - {groups: boundary, temperature: 0}
report:
  peak: {max: temperature}  # 0.0562128 by the Fourier series
output:
  fields: []
