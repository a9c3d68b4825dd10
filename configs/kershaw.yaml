# Poisson's equation on the Kershaw mesh, whose sheared, stretched cells are hard on multigrid smoothers.
# `kershaw: 1` is the plain cube, and 0.05 is severe. The cells along x come in sixes, along y and z in pairs.
mesh:
  box: {cells: [6, 6, 6], kershaw: 0.3}
physics: heat
degree: 7
materials:
  - {conductivity: 1, source: 1}
boundaries:
  - {groups: boundary, temperature: 0}
report:
  peak: {probe: temperature, at: [0.5, 0.5, 0.5]}  # 0.0562128 by the Fourier series
output:
  fields: [temperature]
