# Poisson's equation on Gmsh's unstructured hexahedra: about 10 million DoFs. flange.geo says how to make the mesh.
mesh: {file: flange-hex.msh, refine: 1}
degree: 4
materials:
  - {conductivity: 1, source: 1}
boundaries:
  - {groups: boundary, temperature: 0}
report:
  peak: {max: temperature}
output:
  fields: []
