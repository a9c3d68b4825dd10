# An L-shaped cavity with conducting walls, from 18 tetrahedra. The field of its first mode is unbounded at the inner
# edge. The first eigenvalues are 9.63972384, 11.34522623, 13.40363577 and 15.19725193.
mesh:
  file: l-shape-tetrahedra.msh
physics: maxwell
analysis: modal
accuracy: 1e-2
modes: {count: 4}
materials:
  - {permeability: 1, permittivity: 1}
boundaries:
  - {groups: boundary, tangential: [0, 0, 0]}
