mesh: {file: disc.msh, refine: 1}
degree: 2
analysis: transient
time: {end: 0.2, step: 0.1, initial: 1}
checkpoint: {every: 1}
materials: [{conductivity: 1, density: 1, specific_heat: 1, source: 1}]
report: {mean: {mean: temperature}}
output: {fields: []}
