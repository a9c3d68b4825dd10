# A long steel tube, 100 degrees warmer inside than outside. One stage finds the temperature, and the next the stress.
mesh: {box: {cells: [4, 1], lower: [1, 0], upper: [2, 0.25]}}
plane: axisymmetric
degree: 6
materials:
  - {conductivity: 50, young: 200e9, poisson: 0.3, expansion: 1e-5, reference_temperature: 0}
stages:
  - name: warm
    boundaries: [{groups: xmin, temperature: 100}, {groups: xmax, temperature: 0}]
  - name: strain
    physics: elasticity
    boundaries: [{groups: [ymin, ymax], symmetry: true}]
    report:
      inner: {probe: stress_zz, at: [1, 0.1]}
      outer: {probe: stress_zz, at: [2, 0.1]}
      growth: {probe: displacement_x, at: [2, 0.1]}
