// A length of coaxial line, in curved hexahedra, in millimetres. Make the mesh with: gmsh -3 coaxial-line.geo

radii[] = {0.6, 1, 3, 3.5};  // of the corners of a square in the core, the core, and the shield's two sides
layers[] = {1, 2, 1};

Point(1) = {0, 0, 0};
For ring In {0:3}
  For i In {0:3}
    Point(10 * ring + 10 + i) = {radii[ring] * Cos(i * Pi / 2), radii[ring] * Sin(i * Pi / 2), 0};
  EndFor
  For i In {0:3}
    here = 10 * ring + 10 + i;
    next = 10 * ring + 10 + (i + 1) % 4;
    If (ring == 0)
      Line(here) = {here, next};
    Else
      Circle(here) = {here, 1, next};
      Line(100 + here) = {here - 10, here};
      Transfinite Curve{100 + here} = layers[ring - 1] + 1;
    EndIf
    Transfinite Curve{here} = 4;
  EndFor
EndFor

Curve Loop(1) = {10:13};
Plane Surface(1) = {1};
For ring In {1:3}
  For i In {0:3}
    here = 10 * ring + 10 + i;
    Curve Loop(here) = {100 + here, here, -(110 + 10 * ring + (i + 1) % 4), -(here - 10)};
    Surface(here) = {here};
  EndFor
EndFor
Transfinite Surface{:};
Recombine Surface{:};
Extrude {0, 0, 1} { Surface{1, 20:23, 30:33, 40:43}; Layers{1}; Recombine; }

Physical Volume("core") = {1:5};
Physical Volume("gap") = {6:9};
Physical Volume("shield") = {10:13};

Mesh.ElementOrder = 4;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
