// Half of the ground under a punch of half width 1, with small cells at the punch's edge. Make the mesh with:
// gmsh -2 prandtl-punch.geo. With quads 1 the cells are quadrilaterals; with a thickness, and -3, they are tetrahedra.
DefineConstant[ quads = 0, thickness = 0, smallest = 0.03, largest = 0.8 ];

Point(1) = {0, 0, 0, largest / 2};
Point(2) = {1, 0, 0, smallest};
Point(3) = {4, 0, 0, largest};
Point(4) = {4, -2.5, 0, largest};
Point(5) = {0, -2.5, 0, largest};
For i In {1:5}
  Line(i) = {i % 5 + 1, i};
EndFor
Curve Loop(1) = {5, 4, 3, 2, 1};
Plane Surface(1) = {1};

If (thickness == 0)
  Physical Curve("punch") = {1};
  Physical Curve("far") = {3, 4};
  Physical Curve("planes") = {5};
  Physical Surface("ground") = {1};
Else
  slab[] = Extrude {0, 0, thickness} { Surface{1}; };
  Physical Surface("punch") = {slab[6]};
  Physical Surface("far") = {slab[3], slab[4]};
  Physical Surface("planes") = {1, slab[0], slab[2]};
  Physical Volume("ground") = {slab[1]};
EndIf

Mesh.RecombineAll = quads;
Mesh.MshFileVersion = 2.2;
