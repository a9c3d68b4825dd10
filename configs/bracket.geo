// An angle bracket with two bolt holes in its wall and a pin hole in its arm, in millimetres. It is symmetric about
// y = 0, so only half is meshed. Make the mesh with: gmsh -3 bracket.geo
// and the CAD file with: gmsh bracket.geo -0 -o bracket.step
SetFactory("OpenCASCADE");

Box(1) = {0, 0, 0, 80, 25, 60};
Box(2) = {8, -1, 8, 100, 27, 100};                        // what is cut away to leave the angle
inside[] = Curve In BoundingBox{7, -2, 7, 9, 27, 9};
Fillet{2}{inside[]}{8}
Cylinder(3) = {-1, 13, 44, 10, 0, 0, 5};                  // a bolt hole
Cylinder(4) = {62, 0, -1, 0, 0, 10, 8};                   // the pin hole
BooleanDifference(5) = { Volume{1}; Delete; }{ Volume{2, 3, 4}; Delete; };

Physical Volume("bracket") = {5};
Physical Surface("wall") = Surface In BoundingBox{-1, -1, -1, 1, 26, 61};
Physical Surface("mirror") = Surface In BoundingBox{-1, -1, -1, 81, 1, 61};
Physical Surface("bolt") = Surface In BoundingBox{-1, 7, 38, 9, 19, 50};
Physical Surface("pin") = Surface In BoundingBox{53, -1, -1, 71, 9, 9};

Mesh.MeshSizeMax = 7;
Mesh.MeshSizeFromCurvature = 12;  // cells around a full circle
Mesh.ElementOrder = 2;            // so that the holes and the fillet are round
Mesh.Binary = 1;
