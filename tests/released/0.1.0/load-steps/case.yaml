mesh: {box: {cells: [2, 1]}}
physics: hyperelasticity
plane: strain
degree: 1
materials: [{young: 2.8, poisson: 0.4}]
boundaries:
  - {groups: [xmin, ymin, ymax], symmetry: true}
  - {groups: xmax, displacement: {x: 0.6}}
solver: {load_steps: 6}
report: {pull: {reaction: xmax}}
output: {every: 2, fields: [displacement]}
