// A quarter of a ring with radii 1 and 2, in cubic quadrilaterals. Make the mesh with: gmsh -2 lame-cylinder.geo

Point(1) = {1, 0, 0};
Point(2) = {2, 0, 0};
Line(1) = {1, 2};
Transfinite Curve{1} = 5 Using Progression 1.2;
ring[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Curve{1}; Layers{6}; Recombine; };

Physical Curve("planes") = {1, ring[0]};
Physical Curve("inner") = {Abs(ring[3])};
Physical Surface("wall") = {ring[1]};

Mesh.ElementOrder = 3;
Mesh.MshFileVersion = 2.2;
