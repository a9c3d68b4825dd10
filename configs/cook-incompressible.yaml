# Cook's panel of a nearly incompressible material, which locks without a pressure unknown.
mesh:
  file: cook.msh
physics: elasticity
plane: strain
degree: 3
materials:
  - {young: 250, poisson: 0.4999}
boundaries:
  - {groups: root, displacement: [0, 0]}
  - {groups: tip, traction: [0, 6.25]}
report:
  corner: {probe: displacement_y, at: [48, 60]}  # 7.771
