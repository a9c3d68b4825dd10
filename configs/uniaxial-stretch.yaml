# A neo-Hookean cube with free sides, stretched to `stretch` times its length. Any mesh and degree give the same answer.
mesh:
  file: unit-cube.msh
physics: hyperelasticity
parameters: {stretch: 1.5}
materials:
  - {young: 2.8, poisson: 0.4}
boundaries:
  - {groups: [xmin, ymin, zmin], symmetry: true}
  - {groups: xmax, displacement: {x: stretch - 1}}
solver: {load_steps: 2, rtol: 1e-11}
report:
  sideways: {probe: displacement_y, at: [1, 1, 1]}  # 0.846027890093 - 1
  pull: {reaction: xmax}                            # 1.022824539456 along x
  stress: {mean: stress_xx}                         # 1.428998518757
  energy: {energy: all}                             # 0.279802808981
