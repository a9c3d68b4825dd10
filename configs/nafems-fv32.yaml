# NAFEMS FV32: a tapered membrane that vibrates in its plane, at 44.623, 130.03, 162.70, 246.05, 379.90 and 391.44 Hz.
mesh:
  file: nafems-fv32.msh
physics: elasticity
analysis: modal
plane: stress
degree: 4
modes: {count: 6}
materials:
  - {young: 200e9, poisson: 0.3, density: 8000}
boundaries:
  - {groups: root, displacement: [0, 0]}
report:
  tip: {probe: displacement, at: [10, 0]}
