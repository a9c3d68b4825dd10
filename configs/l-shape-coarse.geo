// The square (-1, 1)^2 less one quadrant, in as few cells as can be. Make the meshes with:
// gmsh -2 l-shape-coarse.geo -o l-shape-triangles.msh
// gmsh -2 l-shape-coarse.geo -o l-shape-quadrilaterals.msh -setnumber boxes 1
// gmsh -3 l-shape-coarse.geo -o l-shape-tetrahedra.msh -setnumber height 1
// gmsh -3 l-shape-coarse.geo -o l-shape-hexahedra.msh -setnumber height 1 -setnumber boxes 1

DefineConstant[boxes = 0, height = 0];

Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0};
Point(3) = {1, 1, 0};
Point(4) = {0, 1, 0};
Point(5) = {-1, 1, 0};
Point(6) = {-1, 0, 0};
Point(7) = {-1, -1, 0};
Point(8) = {0, -1, 0};
For i In {1:8}
  Line(i) = {i, i % 8 + 1};
EndFor
Line(9) = {1, 4};
Line(10) = {1, 6};
Curve Loop(1) = {1, 2, 3, -9};
Curve Loop(2) = {9, 4, 5, -10};
Curve Loop(3) = {10, 6, 7, 8};
For i In {1:3}
  Plane Surface(i) = {i};
EndFor
Transfinite Curve{:} = 2;
Transfinite Surface{:};
If (boxes)
  Recombine Surface{:};
EndIf

If (height == 0)
  Physical Surface("body") = {1:3};
ElseIf (boxes)
  Extrude {0, 0, height} { Surface{1:3}; Layers{1}; Recombine; }
  Physical Volume("body") = {1:3};
Else
  Extrude {0, 0, height} { Surface{1:3}; Layers{1}; }
  Physical Volume("body") = {1:3};
EndIf

Mesh.MshFileVersion = 2.2;
