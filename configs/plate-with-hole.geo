// A quarter of a plate with a hole, in a few triangles. Their order is high, since refinement keeps their shape. Make
// the mesh with: gmsh -2 plate-with-hole.geo

Point(1) = {0, 0, 0};
Point(2) = {10, 0, 0};
Point(3) = {100, 0, 0};
Point(4) = {100, 100, 0};
Point(5) = {0, 100, 0};
Point(6) = {0, 10, 0};
Line(1) = {2, 3};
Line(2) = {3, 4};
Line(3) = {4, 5};
Line(4) = {5, 6};
Circle(5) = {6, 1, 2};
Curve Loop(1) = {1:5};
Plane Surface(1) = {1};
MeshSize{2, 6} = 6;
MeshSize{3, 4, 5} = 100;

Physical Curve("y0") = {1};
Physical Curve("top") = {3};
Physical Curve("x0") = {4};
Physical Surface("plate") = {1};

Mesh.ElementOrder = 6;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
