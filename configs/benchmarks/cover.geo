// A cast cover: a domed can with 2 mm walls, a bolting rim, and a spout in its side. Millimetres.
// Make the mesh with: gmsh -3 cover.geo
SetFactory("OpenCASCADE");
wall = 2;

// The outside and the inside are each a cylinder with a rounded shoulder.
For side In {0:1}
  round = 20 - side * wall;
  n = 10 * side;
  Cylinder(n + 1) = {0, 0, -side, 0, 0, 40 + side, 50 + round};
  Cylinder(n + 2) = {0, 0, 40, 0, 0, round, 50};
  Torus(n + 3) = {0, 0, 40, 50, round};
  Cylinder(n + 4) = {0, 0, 22, 0, 95 + side, 0, 12 - side * wall};  // the spout
EndFor
Cylinder(5) = {0, 0, 0, 0, 0, 4, 84};  // the rim
BooleanUnion(6) = {Volume{1}; Delete;}{Volume{2:5}; Delete;};
BooleanDifference(7) = {Volume{6}; Delete;}{Volume{11:14}; Delete;};

Physical Volume("cover") = {7};
Physical Surface("seat") = Surface In BoundingBox{-85, -85, -1, 85, 85, 1};
Physical Surface("spout") = Surface In BoundingBox{-13, 94, 9, 13, 96, 35};

Mesh.MeshSizeMax = 3.5;
Mesh.ElementOrder = 2;
Mesh.Binary = 1;
