// NAFEMS T3: a bar of length 0.1, as a strip. Make the mesh with: gmsh -2 nafems-t3.geo

Point(1) = {0, 0, 0};
left[] = Extrude {0, 0.02, 0} { Point{1}; Layers{1}; };
bar[] = Extrude {0.1, 0, 0} { Curve{left[1]}; Layers{8}; Recombine; };

Physical Curve("held") = {left[1]};
Physical Curve("driven") = {bar[0]};
Physical Surface("bar") = {bar[1]};

Mesh.MshFileVersion = 2.2;
