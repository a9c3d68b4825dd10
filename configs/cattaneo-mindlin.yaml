# Two steel cylinders of radius 10 are pressed together by 100 per length, and then sheared by 15. The middle of the
# contact sticks, and its edges slip. The term in x balances the moment of the shear, so that the upper one does not roll.
mesh:
  file: cattaneo-mindlin.msh
physics: elasticity
plane: strain
analysis: quasistatic
time: {end: 2, step: 1}
degree: 3
materials:
  - {young: 200e3, poisson: 0.3}
boundaries:
  - {groups: bottom, displacement: [0, 0]}
  - groups: top
    traction: ["0.75 * max(t - 1, 0)", "-5 * min(t, 1) + 0.225 * x * max(t - 1, 0)"]
contacts:
  - {groups: upper, with: lower, friction: 0.3}
report:
  force: {contact_force: upper}
  pressure: {probe: contact_pressure, at: [0, 1e-7]}  # 836.410
  shear: {probe: stress_xy, at: [0, 1e-7]}
  stick: {value: 0.0761133 * (1 - shear / (0.3 * pressure))}  # the half-width that gives this shear; 0.0538203
output:
  fields: [displacement, stress, contact_pressure]
