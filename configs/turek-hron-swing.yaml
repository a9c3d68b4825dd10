# Turek and Hron's test CSM3: the flag of turek-hron.yaml is released from rest, and swings under its own weight.
mesh:
  file: turek-hron.msh
physics: hyperelasticity
plane: strain
analysis: transient
degree: 3
gravity: [0, -2]
materials:
  - {model: saint-venant, young: 1.4e6, poisson: 0.4, density: 1000}
boundaries:
  - {groups: root, displacement: [0, 0]}
time: {end: 0.455, step: 0.005}  # half a period
report:
  tip: {probe: displacement, at: [0.6, 0.2]}
output: {fields: []}
