// Two spheres inside a large grounded one, in curved tetrahedra. Make the mesh with: gmsh -3 two-spheres.geo

SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 75};
Sphere(2) = {-2.5, 0, 0, 1};
Sphere(3) = {2.5, 0, 0, 2};
BooleanDifference(4) = { Volume{1}; Delete; }{ Volume{2, 3}; Delete; };

a[] = Surface In BoundingBox{-3.6, -1.1, -1.1, -1.4, 1.1, 1.1};
b[] = Surface In BoundingBox{0.4, -2.1, -2.1, 4.6, 2.1, 2.1};
outer[] = Surface{:};
outer[] -= {a[], b[]};
Physical Surface("a") = a[];
Physical Surface("b") = b[];
Physical Surface("outer") = outer[];
Physical Volume("space") = {4};

// Cells start at 0.42 radii on each sphere, and grow with their distance from it.
Field[1] = MathEval;
Field[1].F = "0.42 + 0.7 * (Sqrt((x + 2.5)^2 + y^2 + z^2) - 1)";
Field[2] = MathEval;
Field[2].F = "0.84 + 0.7 * (Sqrt((x - 2.5)^2 + y^2 + z^2) - 2)";
Field[3] = Min;
Field[3].FieldsList = {1, 2};
Background Field = 3;
Mesh.MeshSizeMax = 40;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeExtendFromBoundary = 0;

Mesh.ElementOrder = 2;
Mesh.OptimizeThreshold = 0.5;  // a sliver on a sphere would tangle when it is curved
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
