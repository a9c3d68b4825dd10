// One half of a power module with one transistor. The current runs along a copper pad, up through the chip, and over a
// clip to a second pad. The pads lie on a ceramic plate, which is backed with copper. Millimetres.
// Make the mesh with: gmsh -3 power-switch.geo
SetFactory("OpenCASCADE");

Box(1) = {-6, 0, 0.3, 6, 3, 0.2};      // chip
Box(2) = {-14, 0, 0, 17, 6, 0.3};      // drain pad
Box(3) = {5, 0, 0, 9, 6, 0.3};         // source pad
Box(4) = {-6, 0, 0.5, 15, 3, 0.4};     // clip
Box(5) = {7, 0, 0.3, 2, 3, 0.2};       // its foot
Box(6) = {-15, 0, -0.6, 30, 7, 0.6};   // ceramic
Box(7) = {-14, 0, -0.9, 28, 6, 0.3};   // backing
BooleanFragments{Volume{1:7}; Delete;}{}

e = 0.01;
Physical Volume("chip") = {1};
Physical Volume("copper") = {2:5};
Physical Volume("ceramic") = {6};
Physical Volume("backing") = {7};
Physical Surface("drain") = Surface In BoundingBox{-14 - e, -e, -e, -14 + e, 6 + e, 0.3 + e};
Physical Surface("source") = Surface In BoundingBox{14 - e, -e, -e, 14 + e, 6 + e, 0.3 + e};
Physical Surface("cooled") = Surface In BoundingBox{-15, -e, -0.9 - e, 15, 7, -0.9 + e};
Physical Surface("middle") = Surface In BoundingBox{-16, -e, -1, 16, e, 1};

Mesh.MeshSizeMax = 2;
Mesh.MshFileVersion = 2.2;
