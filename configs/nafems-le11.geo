// The section of NAFEMS LE11, in quadratic quadrilaterals: x is the radius and y the axis. Make the mesh with:
// gmsh -2 nafems-le11.geo

Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0};
Point(3) = {1.4, 0, 0};
Point(4) = {1.4 * Cos(Pi / 6), 0.7, 0};
Point(5) = {1, 1.39, 0};
Point(6) = {1, 1.79, 0};
Point(7) = {Sqrt(0.5), 1.79, 0};
Point(8) = {Sqrt(0.5), 1.39, 0};
Point(9) = {Sqrt(0.5), Sqrt(0.5), 0};
Line(1) = {2, 3};
Circle(2) = {3, 1, 4};
Line(3) = {4, 5};
Line(4) = {5, 6};
Line(5) = {6, 7};
Line(6) = {7, 8};
Line(7) = {8, 9};
Circle(8) = {9, 1, 2};
Line(9) = {9, 4};
Line(10) = {8, 5};
Curve Loop(1) = {1, 2, -9, 8};
Curve Loop(2) = {9, 3, -10, 7};
Curve Loop(3) = {10, 4, 5, 6};
Plane Surface(1) = {1};
Plane Surface(2) = {2};
Plane Surface(3) = {3};

Transfinite Curve{1, 5, 9, 10, 4, 6} = 3;
Transfinite Curve{2, 8} = 5;
Transfinite Curve{3, 7} = 4;
Transfinite Surface{1:3};
Recombine Surface{1:3};

Physical Curve("ends") = {1, 5};
Physical Surface("wall") = {1:3};

Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 2.2;
