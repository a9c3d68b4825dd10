# Poisson's equation on Gmsh's unstructured tetrahedra: about 10 million DoFs. flange.geo says how to make the mesh.
mesh: {file: flange-tet.msh, refine: 1}
degree: 3
materials:
  - {conductivity: 1, source: 1}
boundaries:
  - {groups: boundary, temperature: 0}
report:
  peak: {max: temperature}
output:
  fields: []
