// A round flange with a bore and six bolt holes, in unstructured tetrahedra or hexahedra:
//   gmsh -3 -bin flange.geo -o flange-tet.msh
//   gmsh -3 -bin flange.geo -setnumber hexes 1 -o flange-hex.msh
SetFactory("OpenCASCADE");
DefineConstant[hexes = 0];
DefineConstant[size = hexes ? 0.039 : 0.0262];
thickness = 0.45;

Disk(1) = {0, 0, 0, 1};
Disk(2) = {0, 0, 0, 0.3};
For bolt In {0:5}
  Disk(3 + bolt) = {0.68 * Cos(bolt * Pi / 3), 0.68 * Sin(bolt * Pi / 3), 0, 0.11};
EndFor
BooleanDifference(10) = {Surface{1}; Delete;}{Surface{2:8}; Delete;};

If (hexes)
  Recombine Surface{10};
  Mesh.RecombinationAlgorithm = 3;
  Extrude {0, 0, thickness} {Surface{10}; Layers{Round(thickness / size)}; Recombine;}
Else
  Extrude {0, 0, thickness} {Surface{10};}
EndIf
Physical Volume("flange") = {1};
Mesh.MeshSizeMin = size;
Mesh.MeshSizeMax = size;
