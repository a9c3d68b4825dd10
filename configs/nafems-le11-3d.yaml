# NAFEMS benchmark LE11, as a quarter of the body. nafems-le11.yaml solves its section.
mesh:
  file: nafems-le11-3d.msh
physics: elasticity
degree: 4
materials:
  - {young: 210e9, poisson: 0.3, expansion: 2.3e-4, temperature: sqrt(x^2 + z^2) + y}
boundaries:
  - {groups: ends, displacement: {y: 0}}
  - {groups: cuts, symmetry: true}
report:
  target: {probe: stress_yy, at: [1, 0, 0]}  # -105e6 as published
