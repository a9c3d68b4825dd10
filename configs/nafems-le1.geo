// The elliptic membrane of NAFEMS LE1, in quadrilaterals of order 4 that shrink towards D = (2, 0). Make the mesh
// with: gmsh -2 nafems-le1.geo

Point(1) = {0, 0, 0};
Point(2) = {2, 0, 0};
Point(3) = {3.25, 0, 0};
Point(4) = {0, 2.75, 0};
Point(5) = {0, 1, 0};
Line(1) = {2, 3};
Ellipse(2) = {3, 1, 3, 4};
Line(3) = {5, 4};
Ellipse(4) = {2, 1, 2, 5};
Curve Loop(1) = {1, 2, -3, -4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 7 Using Progression 1.5;
Transfinite Curve{2} = 9 Using Progression 1.15;
Transfinite Curve{4} = 9 Using Progression 1.35;
Transfinite Surface{1};
Recombine Surface{1};

Physical Curve("y0") = {1};
Physical Curve("outer") = {2};
Physical Curve("x0") = {3};
Physical Surface("membrane") = {1};

Mesh.ElementOrder = 4;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
