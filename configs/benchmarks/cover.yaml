# A thin-walled aluminium cover, with a hose pulling on its spout. N, mm. Make the mesh first: gmsh -3 cover.geo
mesh: {file: cover.msh, refine: 1}
physics: elasticity
degree: 2
materials:
  - {young: 70e3, poisson: 0.33}
boundaries:
  - {groups: seat, displacement: [0, 0, 0]}
  - {groups: spout, force: [0, 0, -300]}
report:
  sag: {min: displacement_z}
  energy: {energy: all}
