# libCEED's neo-Hookean cube, clamped on one face and sheared on the opposite one. The figures belong to this mesh,
# degree and quadrature.
mesh:
  file: unit-cube.msh
physics: hyperelasticity
degree: 2
quadrature: 3
materials:
  - {young: 2.8, poisson: 0.4}
boundaries:
  - {groups: xmin, displacement: [0, 0, 0]}
  - {groups: xmax, traction: [0, 0, -0.5]}
solver: {load_steps: 4, rtol: 1e-10}
report:
  energy: {energy: all}                           # 0.2124627912745
  tip: {probe: displacement, at: [1, 0.5, 0.5]}   # (-0.246459487, 0, -0.950975637)
  support: {reaction: xmin}
