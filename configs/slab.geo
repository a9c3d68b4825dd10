// A slab of two layers that meet at x = 0.4, with a cross-section of 1. Make the mesh with: gmsh -3 slab.geo

Point(1) = {0, 0, 0};
edge[] = Extrude {0, 1, 0} { Point{1}; Layers{2}; };
left[] = Extrude {0, 0, 1} { Curve{edge[1]}; Layers{2}; Recombine; };
first[] = Extrude {0.4, 0, 0} { Surface{left[1]}; Layers{2}; Recombine; };
second[] = Extrude {0.6, 0, 0} { Surface{first[0]}; Layers{3}; Recombine; };

Physical Surface("hot") = {left[1]};
Physical Surface("cold") = {second[0]};
Physical Volume("insulator") = {first[1]};
Physical Volume("conductor") = {second[1]};

Mesh.MshFileVersion = 2.2;
