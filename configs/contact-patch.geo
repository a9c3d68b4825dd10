// Two stacked unit cubes that share no nodes: tetrahedra on hexahedra. Make the mesh with: gmsh -3 contact-patch.geo

SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Box(2) = {0, 0, 1, 1, 1, 1};
Transfinite Curve{1:12} = 3;
Transfinite Surface{1:6};
Recombine Surface{1:6};
Transfinite Volume{1};
MeshSize{9:16} = 0.7;

Physical Surface("planes") = {1, 3, 5, 7, 9};
Physical Surface("seat") = {6};
Physical Surface("foot") = {11};
Physical Surface("top") = {12};
Physical Volume("cubes") = {1, 2};

Mesh.MshFileVersion = 2.2;
