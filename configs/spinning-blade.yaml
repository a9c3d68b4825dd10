# A steel blade, 1 m long and 5 mm square, that spins about its root at 3 times sqrt(E I / (rho A L^4)). In that unit,
# beam theory gives it the angular frequencies 3.7435 in the plane of the spin and 4.7973 across it; at rest, 3.5160.
parameters: {unit: 0.005 * sqrt(200e9 / 8000 / 12)}
mesh:
  box: {cells: [10, 1, 1], lower: [0, -0.0025, -0.0025], upper: [1, 0.0025, 0.0025]}
physics: elasticity
analysis: modal
degree: 3
modes: {count: 2, prestress: true}
spin: {rate: 3 * unit, axis: [0, 0, 1]}
materials:
  - {young: 200e9, poisson: 0, density: 8000}
boundaries:
  - {groups: xmin, displacement: [0, 0, 0]}
