# A steel bar, 1 m long, that is fixed at one end and driven by a traction p at the other. With c = 5000 m/s, the tip's
# amplitude is p c / (E omega) times tan(omega L / c). It resonates at 1250 and 3750 Hz.
mesh:
  box: {cells: [6, 1, 1], upper: [1, 0.1, 0.1]}
physics: elasticity
analysis: harmonic
degree: 4
frequencies: {from: 1000, to: 4000, count: 4}
materials:
  - {young: 200e9, poisson: 0, density: 8000}
boundaries:
  - {groups: xmin, displacement: [0, 0, 0]}
  - {groups: xmax, traction: [1e6, 0, 0]}
report:
  tip: {probe: displacement_x, at: [1, 0.05, 0.05]}
  peak: {max: von_mises}
