# NAFEMS benchmark T4: a plate with one hot edge and two that convection cools.
mesh:
  file: nafems-t4.msh
physics: heat
degree: 4
materials:
  - conductivity: 52
boundaries:
  - {groups: hot, temperature: 100}
  - groups: cooled
    convection: {coefficient: 750, ambient: 0}
report:
  target: {probe: temperature, at: [0.6, 0.2]}  # 18.3 as published; 18.253757 by the series
  heat_out: {heat_flow: cooled}
