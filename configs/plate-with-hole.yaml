# A plate with a hole, in tension.
mesh:
  file: plate-with-hole.msh
physics: elasticity
plane: strain
accuracy: 1e-4
materials:
  - {young: 206900, poisson: 0.29}
boundaries:
  - {groups: x0, displacement: {x: 0}}
  - {groups: y0, displacement: {y: 0}}
  - {groups: top, traction: [0, 450]}
report:
  stress: {probe: stress_yy, at: [10, 0]}      # 1388.738
  lift: {probe: displacement_y, at: [0, 100]}  # 0.209514
  energy: {energy: all}                        # 4590.773146
