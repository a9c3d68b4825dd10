# Turek and Hron's test CSM1: an elastic flag that sags under its own weight.
mesh:
  file: turek-hron.msh
physics: hyperelasticity
plane: strain
degree: 4
gravity: [0, -2]
materials:
  - {model: saint-venant, young: 1.4e6, poisson: 0.4, density: 1000}
boundaries:
  - {groups: root, displacement: [0, 0]}
report:
  tip: {probe: displacement, at: [0.6, 0.2]}  # (-7.187, -66.10) mm
