# NAFEMS benchmark LE11: a cylinder, a taper and a sphere, with a temperature that rises along the radius and the axis.
mesh:
  file: nafems-le11.msh
physics: elasticity
plane: axisymmetric
degree: 4
materials:
  - {young: 210e9, poisson: 0.3, expansion: 2.3e-4, temperature: x + y}
boundaries:
  - {groups: ends, displacement: {y: 0}}
report:
  target: {probe: stress_yy, at: [1, 0]}  # -105e6 as published
