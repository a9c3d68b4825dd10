# A known solution on a warped cube, with a conductivity that varies. The L2 error falls at the rate degree + 1:
# compare --set 'mesh.box.cells=[8, 8, 8]', or --set degree=5.
mesh:
  box: {cells: [4, 4, 4], warp: 0.1}
physics: heat
degree: 4
exact: sin(pi * x) * cos(pi * y) * exp(z)
materials:
  - conductivity: 1 + z
    source: ((1 + z) * (2 * pi^2 - 1) - 1) * sin(pi * x) * cos(pi * y) * exp(z)
boundaries:
  - {groups: boundary, temperature: sin(pi * x) * cos(pi * y) * exp(z)}
solver: {rtol: 1e-12}
