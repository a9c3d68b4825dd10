// Quarters of two rings, with radii 10 to 20.01 and 20 to 40, in unlike quintic quadrilaterals. Make the mesh with:
// gmsh -2 shrink-fit.geo

Point(1) = {10, 0, 0};
Point(2) = {20.01, 0, 0};
Point(3) = {20, 0, 0};
Point(4) = {40, 0, 0};
Line(1) = {1, 2};
Line(2) = {3, 4};
Transfinite Curve{1, 2} = 3 Using Progression 1.3;
inner[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Curve{1}; Layers{7}; Recombine; };
outer[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Curve{2}; Layers{5}; Recombine; };

Physical Curve("planes") = {1, 2, inner[0], outer[0]};
Physical Curve("seat") = {Abs(inner[2])};
Physical Curve("bore") = {Abs(outer[3])};
Physical Surface("rings") = {inner[1], outer[1]};

Mesh.ElementOrder = 5;
Mesh.MshFileVersion = 2.2;
