// The unit cube in 2 x 2 x 2 equal hexahedra. Make the mesh with:
// gmsh -3 unit-cube.geo

SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Transfinite Curve{:} = 3;
Transfinite Surface{:};
Recombine Surface{:};
Transfinite Volume{1};

Physical Surface("xmin") = {1};
Physical Surface("xmax") = {2};
Physical Surface("ymin") = {3};
Physical Surface("zmin") = {5};
Physical Volume("cube") = {1};

Mesh.MshFileVersion = 2.2;
