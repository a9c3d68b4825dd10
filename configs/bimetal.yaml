# Half of a bimetal strip that is 100 K warmer than when it was flat.
mesh:
  box: {cells: [20, 2], lower: [0, -0.05], upper: [5, 0.05]}
  groups:
    lower: {cells: "y < 0"}
    upper: {cells: "y > 0"}
physics: elasticity
plane: stress
degree: 3
materials:
  - {groups: upper, young: 200e9, poisson: 0, expansion: 1e-5, temperature: 100}
  - {groups: lower, young: 200e9, poisson: 0, expansion: 2e-5, temperature: 100}
boundaries:
  - {groups: xmin, symmetry: true}
points:
  - {at: [0, 0], stiffness: 1e9}  # carries no force, and keeps the strip from drifting
report:
  rise: {probe: displacement_y, at: [2, 0]}            # half the curvature 0.015, times 2^2
  bond: {probe: stress_xx, at: [2, 0], groups: lower}  # -100e6
  face: {probe: stress_xx, at: [2, -0.05]}             # 50e6
