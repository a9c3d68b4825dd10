// A pin-fin heat sink on a chip, in millimetres. Make the mesh with: gmsh -3 heat-sink.geo
//
// The plate is a grid of square tiles with a round pin on each. One plane mesh of quadrilaterals is extruded into the
// plate, the pins above it and the chip below, so every cell is a hexahedron; second-order cells keep the pins round.

tiles = 6;   // along each side
pitch = 8;
radius = 2.2;
plate = 3;   // thickness
height = 20; // of the pins
chip = 1;    // thickness; it lies under the tiles first to last, in x and in y
first = 2;
last = 3;

Geometry.AutoCoherence = 0;
half = tiles * pitch / 2;
dx[] = {-1, 1, 1, -1};
dy[] = {-1, -1, 1, 1};

For i In {0 : tiles - 1}
  For j In {0 : tiles - 1}
    x = (i + 0.5) * pitch - half;
    y = (j + 0.5) * pitch - half;
    centre = newp; Point(centre) = {x, y, plate};
    // Three rings of corners: the square core of the pin, its rim, and the tile.
    reach[] = {0.36 * radius, radius / Sqrt(2), pitch / 2};
    For k In {0 : 11}
      corner[k] = newp;
      Point(corner[k]) = {x + dx[k % 4] * reach[Floor(k / 4)], y + dy[k % 4] * reach[Floor(k / 4)], plate};
    EndFor
    For k In {0 : 3}
      n = (k + 1) % 4;
      side[k] = newl; Line(side[k]) = {corner[k], corner[n]};
      side[k + 4] = newl; Circle(side[k + 4]) = {corner[k + 4], centre, corner[n + 4]};
      side[k + 8] = newl; Line(side[k + 8]) = {corner[k + 8], corner[n + 8]};
      spoke[k] = newl; Line(spoke[k]) = {corner[k], corner[k + 4]};
      spoke[k + 4] = newl; Line(spoke[k + 4]) = {corner[k + 4], corner[k + 8]};
    EndFor
    loop = newll; Curve Loop(loop) = {side[{0 : 3}]};
    face[0] = news; Plane Surface(face[0]) = {loop};
    For k In {0 : 7}
      n = k - k % 4 + (k + 1) % 4;
      loop = newll; Curve Loop(loop) = {spoke[k], side[k + 4], -spoke[n], -side[k]};
      face[k + 1] = news; Plane Surface(face[k + 1]) = {loop};
    EndFor
    tops[] += face[];
    pins[] += face[{0 : 4}];
  EndFor
EndFor
Coherence;
Transfinite Curve{:} = 2;
Transfinite Surface{:};
Recombine Surface{:};
Geometry.AutoCoherence = 1;

e = 1e-3;
Extrude {0, 0, -plate} { Surface{tops[]}; Layers{1}; Recombine; }
Extrude {0, 0, height} { Surface{pins[]}; Layers{{1, 1}, {0.2, 1}}; Recombine; }
low = first * pitch - half - e;
high = (last + 1) * pitch - half + e;
under[] = Surface In BoundingBox{low, low, -e, high, high, e};
Extrude {0, 0, -chip} { Surface{under[]}; Layers{1}; Recombine; }

far = half + e;
Physical Volume("sink") = Volume In BoundingBox{-far, -far, -e, far, far, plate + height + e};
Physical Volume("chip") = Volume In BoundingBox{low, low, -chip - e, high, high, e};

skin[] = Abs(CombinedBoundary{ Volume{:}; });
skin[] -= Surface In BoundingBox{-far, -far, -chip - e, far, far, e};
Physical Surface("cooled") = skin[];

Mesh.ElementOrder = 2;
Mesh.MshFileVersion = 2.2;
Mesh.Binary = 1;
