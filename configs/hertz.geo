// A quarter of a disc of radius 10 that stands on the origin, in quadratic triangles that are finest there. Make the
// mesh with: gmsh -2 hertz.geo

Point(1) = {0, 0, 0};
Point(2) = {0, 10, 0};
Point(3) = {10, 10, 0};
Circle(1) = {1, 2, 3};
Line(2) = {3, 2};
Line(3) = {2, 1};
Curve Loop(1) = {1, 2, 3};
Plane Surface(1) = {1};

Physical Curve("round") = {1};
Physical Curve("top") = {2};
Physical Curve("middle") = {3};
Physical Surface("body") = {1};

Field[1] = MathEval;
Field[1].F = "0.015 + 0.6 * Sqrt(Max(0, x - 0.16)^2 + y^2)";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 2.2;
