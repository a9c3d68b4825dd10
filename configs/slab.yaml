# Two layers in series. The temperature is linear in each, so every degree gives the exact answer.
mesh:
  file: slab.msh
physics: heat
degree: 2
materials:
  - {groups: insulator, conductivity: 1}
  - {groups: conductor, conductivity: 10}
boundaries:
  - {groups: hot, temperature: 100}
  - {groups: cold, temperature: 0}
solver: {rtol: 1e-12}
report:
  interface: {probe: temperature, at: [0.4, 0.3, 0.7]}  # 600 / 46 = 13.04347826
  flux: {mean: heat_flux_x}                             # 100 / 0.46 = 217.3913043
  heat_out: {heat_flow: cold}                           # the same, through an area of 1
