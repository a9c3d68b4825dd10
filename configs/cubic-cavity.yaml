# The conducting unit cube. Its eigenvalues are pi^2 times 2, 2, 2, 3, 3, and then 5 six times.
mesh:
  box: {cells: [3, 3, 3]}
physics: maxwell
analysis: modal
degree: 4
modes: {count: 11}
materials:
  - {permeability: 1, permittivity: 1}
boundaries:
  - {groups: boundary, tangential: [0, 0, 0]}
