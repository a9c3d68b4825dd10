mesh: {box: {cells: [2, 2]}}
analysis: transient
degree: 5
materials: [{conductivity: 0.5, density: 1, specific_heat: 1}]
time: {end: 0.1, step: 0.01, initial: cos(pi * x) * cos(pi * y)}
checkpoint: {every: 2}
report: {corner: {probe: temperature, at: [0, 0]}}
output: {every: 4, fields: [temperature], samples: {gauges: {file: gauges.csv}}}
