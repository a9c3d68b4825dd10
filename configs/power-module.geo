// A power chip on a copper spreader, which is clamped to a finned aluminium base. Millimetres.
// Make the mesh with: gmsh -3 power-module.geo
SetFactory("OpenCASCADE");

Box(1) = {-5, -5, 2, 10, 10, 1};      // chip
Box(2) = {-12, -12, 0, 24, 24, 2};    // spreader
Box(3) = {-21, -21, -4, 42, 42, 4};   // base
For i In {0:4}
  Box(4 + i) = {-21 + 10 * i, -21, -19, 2, 42, 15};  // fins
EndFor
BooleanUnion(9) = {Volume{3}; Delete;}{Volume{4:8}; Delete;};
BooleanFragments{Volume{1, 2, 9}; Delete;}{}  // parts that touch must share their faces

e = 0.01;
Physical Volume("chip") = {1};
Physical Volume("spreader") = {2};
Physical Volume("base") = {9};
Physical Surface("paste") = Surface In BoundingBox{-12 - e, -12 - e, -e, 12 + e, 12 + e, e};
Physical Surface("fins") = Surface In BoundingBox{-21 - e, -21 - e, -19 - e, 21 + e, 21 + e, -4 + e};

Mesh.MeshSizeMax = 7;
Mesh.MshFileVersion = 2.2;
