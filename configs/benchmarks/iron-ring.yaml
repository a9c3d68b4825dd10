# A jump in the permeability on unstructured tetrahedra. Make the mesh first: gmsh -3 iron-ring.geo
mesh:
  file: iron-ring.msh
physics: maxwell
degree: 3
parameters: {jump: 1000, c: 0}
materials:
  - {groups: wire, permeability: 1, reaction: c, current_density: [0, 0, 1]}
  - {groups: iron, permeability: jump, reaction: c}
  - {groups: air, permeability: 1, reaction: c}
boundaries:
  - {groups: boundary, tangential: [0, 0, 0]}
report:
  energy: {energy: all}
output: {fields: []}
