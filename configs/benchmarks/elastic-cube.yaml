# A cube that hangs from one side under its own weight: 10.3 million DoFs, on hexahedra of which none is affine.
mesh:
  box: {cells: [50, 50, 50], warp: 0.1}
physics: elasticity
degree: 3
materials:
  - {young: 1, poisson: 0.3, body_force: [0, 0, -1]}
boundaries:
  - {groups: xmin, displacement: [0, 0, 0]}
report:
  sag: {min: displacement_z}
  weight: {reaction: xmin}  # [0, 0, 1]
output:
  fields: []
