# Prandtl's smooth punch in plane strain. The ground flows from under it at a pressure of (2 + pi) times the yield stress
# in shear, which is 1 here. Elements that lock never reach that limit.
mesh:
  file: prandtl-punch.msh
physics: elasticity
plane: strain
degree: 2
materials:
  - {young: 1000, poisson: 0.3, yield: sqrt(3)}
boundaries:
  - {groups: planes, symmetry: true}
  - {groups: far, displacement: 0}
  - {groups: punch, displacement: {y: -0.08}}
solver: {load_steps: 8}
report:
  force: {reaction: punch}  # -5.14159 along y
output: {fields: [displacement, von_mises, plastic_strain]}
