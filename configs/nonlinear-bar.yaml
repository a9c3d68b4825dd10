# A conductivity that rises with the temperature. T + 0.005 T^2 is linear in x, which gives the exact answer.
mesh:
  file: nonlinear-bar.msh
physics: heat
degree: 4
materials:
  - conductivity: 1 + 0.01 * T
boundaries:
  - {groups: cold, temperature: 0}
  - {groups: hot, temperature: 100}
exact: 100 * (sqrt(1 + 3 * x) - 1)
report:
  middle: {probe: temperature, at: [0.5, 0.5, 0.5]}    # 58.11388301
  between: {probe: temperature, at: [0.55, 0.3, 0.7]}  # 62.78820596, away from any node
  flux: {mean: heat_flux_x}                            # -150
  heat_out: {heat_flow: cold}                          # 150
