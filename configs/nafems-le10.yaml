# NAFEMS benchmark LE10: a thick elliptic plate under pressure. Its support along a curve is singular, so the deflection
# keeps growing under refinement; the stress at the hole does not.
mesh:
  file: nafems-le10.msh
physics: elasticity
degree: 4
materials:
  - {young: 210e9, poisson: 0.3}
boundaries:
  - {groups: top, pressure: 1e6}
  - {groups: x0, displacement: {x: 0}}
  - {groups: y0, displacement: {y: 0}}
  - {groups: outer, displacement: {x: 0, y: 0}}
  - {groups: middle, displacement: {z: 0}}
report:
  target: {probe: stress_yy, at: [2, 0, 0.3]}  # -5.38e6 as published
  support: {reaction: middle}                  # the pressure times the area, along z: 5.44870e6
