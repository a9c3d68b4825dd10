// Two halves of discs of radius 10 that touch at the origin, with unlike meshes of quadratic triangles. Make the mesh
// with: gmsh -2 cattaneo-mindlin.geo

Geometry.AutoCoherence = 0;
For k In {0:1}
  y = 10 - 20 * k;
  Point(10 * k + 1) = {0, 0, 0};
  Point(10 * k + 2) = {0, y, 0};
  Point(10 * k + 3) = {10, y, 0};
  Point(10 * k + 4) = {-10, y, 0};
  Circle(10 * k + 1) = {10 * k + 1, 10 * k + 2, 10 * k + 3};
  Line(10 * k + 2) = {10 * k + 3, 10 * k + 4};
  Circle(10 * k + 3) = {10 * k + 4, 10 * k + 2, 10 * k + 1};
  Curve Loop(k + 1) = {10 * k + 1, 10 * k + 2, 10 * k + 3};
  Plane Surface(k + 1) = {k + 1};
EndFor

Physical Curve("upper") = {1, 3};
Physical Curve("top") = {2};
Physical Curve("lower") = {11, 13};
Physical Curve("bottom") = {12};
Physical Surface("bodies") = {1, 2};

Field[1] = MathEval;
Field[1].F = "0.009 + 0.7 * Sqrt(Max(0, Abs(x) - 0.08)^2 + y^2)";
Field[2] = MathEval;
Field[2].F = "0.012 + 0.7 * Sqrt(Max(0, Abs(x) - 0.08)^2 + y^2)";
Field[3] = Restrict;
Field[3].InField = 1;
Field[3].SurfacesList = {1};
Field[3].CurvesList = {1, 2, 3};
Field[4] = Min;
Field[4].FieldsList = {2, 3};
Background Field = 4;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 2.2;
