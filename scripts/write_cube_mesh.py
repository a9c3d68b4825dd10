#!/usr/bin/env python3
"""Writes the unit cube as N x N x N hexahedra in Gmsh's text format 4.1, without Gmsh: a large file to time the reader.

Its groups are the volume `cube` and the side `xmin`.
"""

import argparse
from itertools import product
from typing import TextIO


def write_cube(out: TextIO, n: int) -> None:
    row, layer = n + 1, (n + 1) ** 2
    nodes, faces, cells = row * layer, n * n, n**3
    out.write(
        '$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n2 1 "xmin"\n3 1 "cube"\n$EndPhysicalNames\n'
        "$Entities\n0 0 1 1\n1 0 0 0 0 1 1 1 1 0\n1 0 0 0 1 1 1 1 1 0\n$EndEntities\n"
        f"$Nodes\n1 {nodes} 1 {nodes}\n3 1 0 {nodes}\n"
    )
    out.writelines(f"{node}\n" for node in range(1, nodes + 1))
    ticks = [repr(i / n) for i in range(row)]
    out.writelines(f"{x} {y} {z}\n" for z, y, x in product(ticks, repeat=3))
    out.write(f"$EndNodes\n$Elements\n2 {faces + cells} 1 {faces + cells}\n2 1 3 {faces}\n")
    for number, (z, y) in enumerate(product(range(n), repeat=2), 1):
        a = 1 + row * y + layer * z
        out.write(f"{number} {a} {a + row} {a + row + layer} {a + layer}\n")
    out.write(f"3 1 5 {cells}\n")
    for number, (z, y, x) in enumerate(product(range(n), repeat=3), faces + 1):
        a = 1 + x + row * y + layer * z
        b = a + layer
        out.write(f"{number} {a} {a + 1} {a + row + 1} {a + row} {b} {b + 1} {b + row + 1} {b + row}\n")
    out.write("$EndElements\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("n", type=int, metavar="N")
    parser.add_argument("file")
    arguments = parser.parse_args()
    with open(arguments.file, "w", encoding="ascii") as out:
        write_cube(out, arguments.n)


if __name__ == "__main__":
    main()
