# Cook's membrane: a tapered panel, clamped at one end and sheared at the other.
mesh:
  file: cook.msh
physics: elasticity
plane: stress
degree: 4
materials:
  - {young: 1, poisson: 1 / 3}
boundaries:
  - {groups: root, displacement: [0, 0]}
  - {groups: tip, traction: [0, 1 / 16]}
report:
  target: {probe: displacement_y, at: [48, 52]}  # 23.97 as published; 23.96774 when converged
  energy: {energy: all}                          # 12.0208
