# Half of a steel bracket, from its CAD file, in millimetres and newtons. See docs/tutorial-structural.md.
# `lobatto mesh bracket.step` lists the faces.
mesh:
  file: bracket.step
physics: elasticity
materials:
  - {young: 210e3, poisson: 0.3}
boundaries:
  - {groups: [face_2, face_12], symmetry: true}
  - {groups: face_6, displacement: [0, 0, 0]}  # the bolt's hole
  - {groups: face_7, force: [0, 0, -500]}      # the pin's hole
report:
  fillet: {max: von_mises, groups: face_9}
  peak: {max: von_mises}
  sag: {min: displacement_z}
  on_bolt: {reaction: face_6}
output:
  fields: [displacement, von_mises]
