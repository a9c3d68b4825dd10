"""Gmsh files of the unit cube whose nodes are numbered, and whose cells are turned, at random."""

import itertools
import random

import numpy as np
from cases import node_lines, write_gmsh

CORNERS = [(a, b, c) for c in (0, 1) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
HEX_MIDDLES = "01 03 04 12 15 23 26 37 45 47 56 67 02 05 07 16 27 46 06"  # two corners on either side of each
TET_MIDDLES = "01 12 20 30 32 31"
TYPES = {4: 4, 8: 5, 10: 11, 27: 12}  # by the number of nodes


def turned_cells(shape, generator):
    """The corners of the cells of a unit cube, each with a positive volume."""
    if shape == "hex":
        while True:
            axes = np.eye(3, dtype=int)[generator.sample(range(3), 3)] * generator.choices((-1, 1), k=3)
            if np.linalg.det(axes) > 0:
                return [((2 * np.array(CORNERS) - 1) @ axes + 1) // 2]
    cells = []
    for order in itertools.permutations(range(3)):
        path = np.cumsum([(0, 0, 0), *np.eye(3, dtype=int)[list(order)]], axis=0)[generator.sample(range(4), 4)]
        cells.append(path if np.linalg.det(path[1:] - path[0]) > 0 else path[[1, 0, 2, 3]])
    return cells


def scrambled_cube(folder, shape, n, warp=0.0, curved=False, volume_of=lambda i, j, k: 1):
    """A case's `mesh` entry for n^3 cubes, warped as a box is. A cube whose volume is None is left out."""
    generator = random.Random(n)
    middles = (HEX_MIDDLES if shape == "hex" else TET_MIDDLES).split() if curved else []
    cells = []
    for cube in itertools.product(range(n), repeat=3):
        for corners in turned_cells(shape, generator) if volume_of(*cube) else []:
            ends = corners + cube
            half_steps = [*(2 * ends), *(ends[int(a)] + ends[int(b)] for a, b in middles)]
            cells.append((volume_of(*cube), [tuple(map(int, node)) for node in half_steps]))
    generator.shuffle(cells)
    places = sorted({node for _, nodes in cells for node in nodes})
    generator.shuffle(places)
    numbers = {place: number for number, place in enumerate(places, 1)}

    elements = [
        f"{number} {TYPES[len(nodes)]} 2 {volume} {volume} " + " ".join(str(numbers[node]) for node in nodes)
        for number, (volume, nodes) in enumerate(cells, 1)
    ]
    return write_gmsh(folder / "cube.msh", Nodes=node_lines(numbers, n, warp), Elements=elements)
