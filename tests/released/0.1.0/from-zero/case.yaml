mesh: {box: {cells: [4]}}
analysis: transient
degree: 4
materials: [{conductivity: 1, density: 1, specific_heat: 1, source: 8}]
boundaries: [{groups: [xmin, xmax], temperature: 0}]
time: {end: 0.05, step: 0.01}
checkpoint: {every: 2}
report: {middle: {probe: temperature, at: [0.5]}}
output: {fields: []}
