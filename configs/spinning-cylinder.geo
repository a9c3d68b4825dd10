// A quarter of a disc of radius 0.5, in cubic triangles. Make the mesh with: gmsh -2 spinning-cylinder.geo

Point(1) = {0, 0, 0};
Point(2) = {0.5, 0, 0};
Point(3) = {0, 0.5, 0};
Line(1) = {1, 2};
Circle(2) = {2, 1, 3};
Line(3) = {3, 1};
Curve Loop(1) = {1:3};
Plane Surface(1) = {1};

Physical Curve("planes") = {1, 3};
Physical Surface("disc") = {1};

Mesh.MeshSizeMax = 0.1;
Mesh.ElementOrder = 3;
Mesh.MshFileVersion = 2.2;
