mesh: {box: {cells: [3]}}
analysis: transient
degree: 5
materials: [{conductivity: 1, density: 1, specific_heat: 1}]
boundaries: [{groups: [xmin, xmax], temperature: 0}]
time: {end: 0.12, step: 0.01, initial: sin(pi * x)}
checkpoint: {every: 5}
report: {middle: {probe: temperature, at: [0.5]}}
output: {every: 3, fields: [temperature], samples: {line: {from: [0.25], to: [0.75], count: 3}}}
