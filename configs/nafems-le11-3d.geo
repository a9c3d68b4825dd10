// A quarter of the body of NAFEMS LE11, in quadratic hexahedra. Make the mesh with: gmsh -3 nafems-le11-3d.geo

Include "nafems-le11.geo";
Delete Physicals;
sphere[] = Extrude {{0, 1, 0}, {0, 0, 0}, -Pi / 2} { Surface{1}; Layers{6}; Recombine; };
taper[] = Extrude {{0, 1, 0}, {0, 0, 0}, -Pi / 2} { Surface{2}; Layers{6}; Recombine; };
cylinder[] = Extrude {{0, 1, 0}, {0, 0, 0}, -Pi / 2} { Surface{3}; Layers{6}; Recombine; };

Physical Surface("ends") = {sphere[2], cylinder[4]};
Physical Surface("cuts") = {1:3, sphere[0], taper[0], cylinder[0]};
Physical Volume("wall") = {sphere[1], taper[1], cylinder[1]};

Mesh.Binary = 1;
