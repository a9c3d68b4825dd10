# A steel plate, 10 m square and 1 m thick, whose sides can move only along their normals. Its exact frequencies are
# 45.971212, 109.856862 twice, 155.043418 twice and 168.819294 Hz.
mesh:
  box: {cells: [3, 3, 1], upper: [10, 10, 1]}
physics: elasticity
analysis: modal
degree: 5
modes: {count: 6}
materials:
  - {young: 200e9, poisson: 0.3, density: 8000}
boundaries:
  - {groups: [xmin, xmax], displacement: {y: 0, z: 0}}
  - {groups: [ymin, ymax], displacement: {x: 0, z: 0}}
