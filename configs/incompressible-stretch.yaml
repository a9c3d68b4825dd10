# An incompressible cube with free sides, stretched to s times its length. It carries 2 c10 (s - 1 / s^2).
mesh:
  file: unit-cube.msh
physics: hyperelasticity
parameters: {s: 2}
materials:
  - {model: mooney-rivlin, c10: 0.3}
boundaries:
  - {groups: [xmin, ymin, zmin], symmetry: true}
  - {groups: xmax, displacement: {x: s - 1}}
solver: {load_steps: 2, rtol: 1e-11}
report:
  sideways: {probe: displacement_y, at: [1, 1, 1]}  # 1 / sqrt(s) - 1
  pull: {reaction: xmax}                            # 1.05 along x
  stress: {mean: stress_xx}                         # 2.1
