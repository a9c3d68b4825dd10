# NAFEMS benchmark LE1: an elliptic membrane that is pulled outward.
mesh:
  file: nafems-le1.msh
physics: elasticity
plane: stress
degree: 6
materials:
  - {young: 210e9, poisson: 0.3}
boundaries:
  - {groups: x0, displacement: {x: 0}}
  - {groups: y0, displacement: {y: 0}}
  - {groups: outer, pressure: -10e6}
report:
  target: {probe: stress_yy, at: [2, 0]}      # 92.7e6 as published; 92.65818e6 when converged
  at_d: {probe: displacement_x, at: [2, 0]}   # -1.0221e-4
  at_a: {probe: displacement_y, at: [0, 1]}   # 5.497e-4
