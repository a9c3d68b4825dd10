// An octant of a hollow sphere with radii 1 and 2, in cubic tetrahedra. Make the mesh with: gmsh -3 lame-sphere.geo

SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 2, 0, Pi / 2, Pi / 2};
Sphere(2) = {0, 0, 0, 1};
BooleanDifference(3) = { Volume{1}; Delete; }{ Volume{2}; Delete; };

e = 1e-3;
Physical Surface("inner") = Surface In BoundingBox{-0.1, -0.1, -0.1, 1.1, 1.1, 1.1};
Physical Surface("planes") = {
  Surface In BoundingBox{-e, -e, -e, e, 3, 3}, Surface In BoundingBox{-e, -e, -e, 3, e, 3},
  Surface In BoundingBox{-e, -e, -e, 3, 3, e}
};
Physical Volume("wall") = {3};

Field[1] = MathEval;
Field[1].F = "0.22 * (x^2 + y^2 + z^2)^0.75";
Background Field = 1;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;

Mesh.ElementOrder = 3;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
