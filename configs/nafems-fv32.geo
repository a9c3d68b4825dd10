// NAFEMS FV32, in quadrilaterals that shrink towards the clamped corners. Make the mesh with:
// gmsh -2 nafems-fv32.geo

Point(1) = {0, -2.5, 0};
Point(2) = {10, -0.5, 0};
Point(3) = {10, 0.5, 0};
Point(4) = {0, 2.5, 0};
For i In {1:4}
  Line(i) = {i, i % 4 + 1};
EndFor
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};

Recombine Surface{1};

Field[1] = MathEval;
Field[1].F = "0.08 + 0.9 * Sqrt(x^2 + (Abs(y) - 2.5)^2)";
Background Field = 1;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeMax = 1.2;

Physical Curve("root") = {4};
Physical Surface("membrane") = {1};

Mesh.MshFileVersion = 2.2;
