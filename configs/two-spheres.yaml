# The capacitances of two spheres inside a grounded one, read as heat conduction: temperature is potential, and the
# heat that flows into a sphere is minus its charge. As given, into_a is -C_AA = -13.9737 and into_b is -C_AB = 5.3870.
# With --set parameters.on_a=0 --set parameters.on_b=1, into_b is -C_BB = -27.9879.
mesh:
  file: two-spheres.msh
physics: heat
degree: 4
parameters: {on_a: 1, on_b: 0}
materials:
  - conductivity: 1
boundaries:
  - {groups: a, temperature: on_a}
  - {groups: b, temperature: on_b}
  - {groups: outer, temperature: 0}
report:
  into_a: {heat_flow: a}
  into_b: {heat_flow: b}
  energy: {energy: all}  # half the capacitance of the sphere that is at 1
