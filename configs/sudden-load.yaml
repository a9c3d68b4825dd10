# A steel bar, fixed at one end, is pulled at the other all at once. A wave runs along it at c = 5000, and the tip
# peaks at twice its static displacement p L / E, at t = 2 L / c.
mesh:
  box: {cells: [40, 1], upper: [1, 0.025]}
physics: elasticity
plane: stress
analysis: transient
materials:
  - {young: 200e9, poisson: 0, density: 8000}
boundaries:
  - {groups: xmin, displacement: [0, 0]}
  - {groups: xmax, traction: [1e6, 0]}
time: {end: 5e-4, step: 2e-6}
report:
  peak: {max: displacement_x, groups: xmax, over: time}  # 1e-5, at t = 4e-4
  strain: {energy: all}
  kinetic: {integral: kinetic_energy}
output: {fields: []}
