// One half of a lap joint: two plates, and an M10 bolt with its head and nut. Millimetres. The three parts share no
// nodes. Make the mesh with: gmsh -3 bolted-joint.geo
SetFactory("OpenCASCADE");
DefineConstant[ h = 4 ];  // the size of the cells near the bolt

Box(11) = {-40, 0, -8, 55, 15, 8};
Box(12) = {-15, 0, 0, 55, 15, 8};
Cylinder(13) = {0, 0, -9, 0, 0, 18, 5.5};
BooleanDifference(1) = {Volume{11}; Delete;}{Volume{13};};
BooleanDifference(2) = {Volume{12}; Delete;}{Volume{13}; Delete;};

// The bolt is two volumes that share the cut through its shank.
Cylinder(14) = {0, 0, -8, 0, 0, 8, 5, Pi};
Cylinder(15) = {0, 0, -15, 0, 0, 7, 9, Pi};
Cylinder(16) = {0, 0, 0, 0, 0, 8, 5, Pi};
Cylinder(17) = {0, 0, 8, 0, 0, 7, 9, Pi};
BooleanUnion(3) = {Volume{14}; Delete;}{Volume{15}; Delete;};
BooleanUnion(4) = {Volume{16}; Delete;}{Volume{17}; Delete;};
BooleanFragments{Volume{3, 4}; Delete;}{}

e = 0.01;
Physical Volume("plates") = {1, 2};
Physical Volume("bolt") = {3, 4};
Physical Surface("middle") = Surface In BoundingBox{-41, -e, -16, 41, e, 16};
Physical Surface("held") = Surface In BoundingBox{-40 - e, -1, -9, -40 + e, 16, 1};
Physical Surface("pulled") = Surface In BoundingBox{40 - e, -1, -1, 40 + e, 16, 9};
cut[] = Surface In BoundingBox{-5 - e, -e, -e, 5 + e, 5 + e, e};
head[] = Surface In BoundingBox{-9 - e, -e, 8 - e, 9 + e, 9 + e, 8 + e};
nut[] = Surface In BoundingBox{-9 - e, -e, -8 - e, 9 + e, 9 + e, -8 + e};
top[] = Surface In BoundingBox{-16, -1, 8 - e, 41, 16, 8 + e};
bottom[] = Surface In BoundingBox{-41, -1, -8 - e, 16, 16, -8 + e};
upper[] = Surface In BoundingBox{-16, -1, -e, 41, 16, e};
lower[] = Surface In BoundingBox{-41, -1, -e, 16, 16, e};
top[] -= head[];
bottom[] -= nut[];
upper[] -= cut[];
lower[] -= cut[];
Physical Surface("shank") = cut[];
Physical Surface("head") = head[];
Physical Surface("nut") = nut[];
Physical Surface("top") = top[];
Physical Surface("bottom") = bottom[];
Physical Surface("upper") = upper[];
Physical Surface("lower") = lower[];

Field[1] = MathEval;
Field[1].F = Sprintf("%g * (1 + (x / 30)^2)", h);
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
Mesh.MinimumCirclePoints = 12;
Mesh.ElementOrder = 2;
