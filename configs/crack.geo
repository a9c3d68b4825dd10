// The upper half of the unit disc, in a few triangles that meet at the centre. Make the mesh with: gmsh -2 crack.geo

Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0};
Point(3) = {0, 1, 0};
Point(4) = {-1, 0, 0};
Line(1) = {1, 2};
Circle(2) = {2, 1, 3};
Circle(3) = {3, 1, 4};
Line(4) = {4, 1};
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};
MeshSize{:} = 1;

Physical Curve("ligament") = {1};
Physical Curve("arc") = {2, 3};
Physical Surface("disc") = {1};

Mesh.ElementOrder = 6;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
