// An iron ring around a wire, in air, in curved tetrahedra. Make the mesh with: gmsh -3 iron-ring.geo

SetFactory("OpenCASCADE");
Cylinder(1) = {0, 0, -0.5, 0, 0, 1, 1};
Cylinder(2) = {0, 0, -0.5, 0, 0, 1, 0.2};
Torus(3) = {0, 0, 0, 0.6, 0.22};
BooleanFragments{ Volume{1:3}; Delete; }{}
Physical Volume("wire") = {2};
Physical Volume("iron") = {3};
Physical Volume("air") = {4};

Mesh.MeshSizeMax = 0.22;
Mesh.MeshSizeFromCurvature = 10;
Mesh.ElementOrder = 2;
Mesh.HighOrderOptimize = 1;
Mesh.OptimizeThreshold = 0.5;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
