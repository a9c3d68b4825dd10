// The square (-1, 1)^2 less one quadrant, in triangles that shrink towards the inner corner. Make the mesh with:
// gmsh -2 l-shape.geo

Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0};
Point(3) = {1, 1, 0};
Point(4) = {-1, 1, 0};
Point(5) = {-1, -1, 0};
Point(6) = {0, -1, 0};
For i In {1:6}
  Line(i) = {i, i % 6 + 1};
EndFor
Curve Loop(1) = {1:6};
Plane Surface(1) = {1};

Field[1] = MathEval;
Field[1].F = "1e-4 + 0.8 * Sqrt(x^2 + y^2)";
Background Field = 1;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeMax = 0.34;

Physical Curve("edge") = {1:6};
Physical Surface("membrane") = {1};

Mesh.MshFileVersion = 2.2;
