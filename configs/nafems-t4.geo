// The plate of NAFEMS T4, in quadrilaterals that shrink towards the corner (0.6, 0), where the fixed temperature meets
// convection. Make the mesh with: gmsh -2 nafems-t4.geo

Point(1) = {0, 0, 0};
Point(2) = {0.6, 0, 0};
Point(3) = {0.6, 1, 0};
Point(4) = {0, 1, 0};
Line(1) = {2, 1};
Line(2) = {2, 3};
Line(3) = {3, 4};
Line(4) = {1, 4};
Curve Loop(1) = {-1, 2, 3, -4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 9 Using Progression 1.8;
Transfinite Curve{2, 4} = 13 Using Progression 1.5;
Transfinite Surface{1};
Recombine Surface{1};

Physical Curve("hot") = {1};
Physical Curve("cooled") = {2, 3};
Physical Surface("plate") = {1};
