// A bar of length 1 and cross-section 1, in eight cells. Make the mesh with: gmsh -3 nonlinear-bar.geo

Point(1) = {0, 0, 0};
edge[] = Extrude {0, 1, 0} { Point{1}; Layers{1}; };
left[] = Extrude {0, 0, 1} { Curve{edge[1]}; Layers{1}; Recombine; };
bar[] = Extrude {1, 0, 0} { Surface{left[1]}; Layers{8}; Recombine; };

Physical Surface("cold") = {left[1]};
Physical Surface("hot") = {bar[0]};
Physical Volume("bar") = {bar[1]};

Mesh.MshFileVersion = 2.2;
