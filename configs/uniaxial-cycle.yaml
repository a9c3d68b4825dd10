# A bar that is strained to 0.01, -0.01 and 0.01. Its stresses there are 363.6364, -661.1570 and 904.5830; or, with
# isotropic=0 and kinematic=20000, always 363.6364 in size.
parameters: {isotropic: 20000, kinematic: 0}
mesh:
  box: {cells: [1, 1, 1]}
physics: elasticity
analysis: quasistatic
degree: 1
materials:
  - {young: 200000, poisson: 0.3, yield: 200, hardening: isotropic, kinematic_hardening: kinematic}
boundaries:
  - {groups: [xmin, ymin, zmin], symmetry: true}
  - groups: xmax
    displacement:
      x: {table: [[0, 0], [1, 0.01], [2, -0.01], [3, 0.01]], of: t}
time: {end: 3, step: 0.25}
report:
  stress: {mean: stress_xx}
  flow: {mean: plastic_strain}
