// Cook's membrane, in quadrilaterals that shrink towards the singular corner (0, 44). Make the mesh with:
// gmsh -2 cook.geo

Point(1) = {0, 0, 0};
Point(2) = {48, 44, 0};
Point(3) = {48, 60, 0};
Point(4) = {0, 44, 0};
Line(1) = {1, 2};
Line(2) = {2, 3};
Line(3) = {3, 4};
Line(4) = {4, 1};
Curve Loop(1) = {1, 2, 3, 4};
Plane Surface(1) = {1};
Recombine Surface{1};

Field[1] = MathEval;
Field[1].F = "0.1 + 0.8 * Sqrt(x^2 + (y - 44)^2)";
Background Field = 1;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeMax = 6;

Physical Curve("tip") = {2};
Physical Curve("root") = {4};
Physical Surface("membrane") = {1};

Mesh.MshFileVersion = 2.2;
