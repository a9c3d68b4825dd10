mesh: {box: {cells: [2, 2]}}
parameters: {k: 2}
materials: [{conductivity: k, source: 16}]
boundaries: [{groups: [xmin, xmax], temperature: 20}]
report: {peak: {max: temperature}, left: {heat_flow: xmin}}
output: {fields: []}
