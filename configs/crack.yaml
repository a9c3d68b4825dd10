# A crack along y = 0, x < 0, whose stress intensity factor is 1. The arc has the displacement of the exact field.
mesh:
  file: crack.msh
physics: elasticity
plane: strain
accuracy: 1e-5
materials:
  - {young: 1, poisson: 0.3}
boundaries:
  - {groups: ligament, displacement: {y: 0}}
  - groups: arc
    displacement:
      x: 1.3 * (1.8 - x) / sqrt(2 * pi) * cos(atan2(abs(y), x) / 2)
      y: 1.3 * (1.8 - x) / sqrt(2 * pi) * sin(atan2(abs(y), x) / 2)
report:
  energy: {energy: all}    # 0.21125
  peak: {max: von_mises}   # singular
