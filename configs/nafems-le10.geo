// The thick plate of NAFEMS LE10, in quadratic hexahedra. It is made in two layers, so that the curve that holds it is
// an edge of the mesh. Make the mesh with: gmsh -3 nafems-le10.geo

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

Transfinite Curve{1, 3} = 6 Using Progression 1.3;
Transfinite Curve{2} = 9 Using Progression 1.1;
Transfinite Curve{4} = 9 Using Progression 1.25;
Transfinite Surface{1};
Recombine Surface{1};
up[] = Extrude {0, 0, 0.3} { Surface{1}; Layers{2}; Recombine; };
down[] = Extrude {0, 0, -0.3} { Surface{1}; Layers{2}; Recombine; };

Physical Curve("middle") = {2};
Physical Surface("top") = {up[0]};
Physical Surface("y0") = {up[2], down[2]};
Physical Surface("outer") = {up[3], down[3]};
Physical Surface("x0") = {up[4], down[4]};
Physical Volume("plate") = {up[1], down[1]};

Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
