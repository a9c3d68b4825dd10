// The flag of Turek and Hron, behind its cylinder, in quadrilaterals of order 2 that shrink towards the root. Make the
// mesh with: gmsh -2 turek-hron.geo

root = 0.2 + Sqrt(0.05^2 - 0.01^2);
Point(1) = {0.2, 0.2, 0};
Point(2) = {root, 0.19, 0};
Point(3) = {0.6, 0.19, 0};
Point(4) = {0.6, 0.21, 0};
Point(5) = {root, 0.21, 0};
Line(1) = {2, 3};
Line(2) = {3, 4};
Line(3) = {5, 4};
Circle(4) = {2, 1, 5};
Curve Loop(1) = {1, 2, -3, -4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 11 Using Progression 1.55;
Transfinite Curve{2, 4} = 4 Using Bump 0.2;
Transfinite Surface{1};
Recombine Surface{1};

Physical Curve("root") = {4};
Physical Surface("flag") = {1};

Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 2.2;
