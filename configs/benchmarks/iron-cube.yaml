# A jump in the permeability on hexahedra: a cube of iron in the middle of a box. Keep the cells a multiple of 4.
mesh: {box: {cells: [8, 8, 8]}}
physics: maxwell
degree: 3
parameters: {jump: 1000, c: 0}
materials:
  - permeability: "max(abs(x - 0.5), max(abs(y - 0.5), abs(z - 0.5))) < 0.25 ? jump : 1"
    reaction: c
    current_density: [y - 0.5, 0.5 - x, 1]
boundaries:
  - {groups: boundary, tangential: [0, 0, 0]}
report: {energy: {energy: all}}
output: {fields: []}
