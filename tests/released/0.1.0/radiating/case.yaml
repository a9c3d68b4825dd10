mesh: {box: {cells: [1], upper: [0.001]}}
analysis: transient
degree: 2
materials: [{conductivity: 4000, density: 2000, specific_heat: 500}]
boundaries: [{groups: xmax, radiation: {emissivity: 0.8, ambient: 280}}]
time: {end: 400, tolerance: 1e-5, initial: 340}
checkpoint: {every: 15}
report: {mean: {mean: temperature}}
output: {fields: []}
