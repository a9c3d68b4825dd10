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

Transfinite Curve{1, -3} = 11 Using Progression 1.45;
Transfinite Curve{2, 4} = 8 Using Bump 0.08;
Transfinite Surface{1};
Recombine Surface{1};

Physical Curve("root") = {4};
Physical Surface("membrane") = {1};

Mesh.MshFileVersion = 2.2;
