# The patch test: a uniform stress passes between two cubes with unlike meshes, which are tied.
mesh:
  file: contact-patch.msh
physics: elasticity
materials:
  - {young: 200e3, poisson: 0.3}
boundaries:
  - {groups: planes, symmetry: true}
  - {groups: top, pressure: 100}
contacts:
  - {groups: foot, with: seat, tied: true}
solver: {rtol: 1e-12}
report:
  least: {min: stress_zz}  # -100
  most: {max: stress_zz}
