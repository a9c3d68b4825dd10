# The first ten modes of that cover. N, mm, tonnes. Make the mesh first: gmsh -3 cover.geo
mesh: {file: cover.msh, refine: 1}
physics: elasticity
analysis: modal
degree: 2
modes: {count: 10}
materials:
  - {young: 70e3, poisson: 0.33, density: 2.7e-9}
boundaries:
  - {groups: seat, displacement: [0, 0, 0]}
output:
  fields: []
