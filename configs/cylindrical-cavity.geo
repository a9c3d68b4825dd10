// A closed cylinder, in curved tetrahedra. Make the mesh with: gmsh -3 cylindrical-cavity.geo

SetFactory("OpenCASCADE");
Cylinder(1) = {0, 0, 0, 0, 0, 0.15, 0.1};
Physical Volume("vacuum") = {1};

Mesh.MeshSizeMin = 0.06;
Mesh.MeshSizeMax = 0.06;
Mesh.ElementOrder = 4;
Mesh.OptimizeThreshold = 0.5;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
