"""Parts that were meshed apart, and touch with unlike faces."""

import random

import numpy as np
from assemblies import SIMPLE_TYPES, block
from cases import DIMENSIONS, GMSH_TYPES, write_gmsh
from thermal import around


def cuboid(kind, n, lower=(0, 0, 0), upper=(1, 1, 1), jitter=0.0):
    """Its cells, and its sides by name. `jitter` moves the vertices by that share of a cell, within their sides."""
    dimension, cells = DIMENSIONS[kind], block(kind, n)
    draw, places = random.Random(n), {}
    for vertex in sorted({vertex for cell in cells for vertex in cell}):
        moved = [x + draw.uniform(-jitter, jitter) / n if 0 < x < 1 else x for x in vertex]
        places[vertex] = tuple(low + (high - low) * x for low, high, x in zip(lower, upper, moved))
    sides = {}
    for axis in range(dimension):
        for end, name in enumerate(("min", "max")):
            faces = ([vertex for vertex in cell if vertex[axis] == end] for cell in cells)
            faces = [around(face) if len(face) == 4 else face for face in faces if len(face) >= dimension]
            sides["xyz"[axis] + name] = [[places[vertex] for vertex in face] for face in faces]
    return {"cells": [[places[vertex] for vertex in cell] for cell in cells], "dimension": dimension, "sides": sides}


def write_cuboids(folder, parts, place=lambda point: point):
    """`parts` is by name. The cells of `a` are the group `a`, and its sides `a_xmin` and so on."""
    numbers, elements, names = {}, [], []
    for name, part in parts.items():
        dimension = part["dimension"]
        groups = {(dimension, name): part["cells"]}
        groups |= {(dimension - 1, f"{name}_{side}"): faces for side, faces in part["sides"].items()}
        for (own, label), members in groups.items():
            names.append(f'{own} {len(names) + 1} "{label}"')
            for vertices in members:
                code = (GMSH_TYPES if own == 3 else SIMPLE_TYPES)[len(vertices)]
                listed = " ".join(str(numbers.setdefault((name, vertex), len(numbers) + 1)) for vertex in vertices)
                elements.append(f"{len(elements) + 1} {code} 2 {len(names)} {len(names)} {listed}")
    nodes = [f"{n} " + " ".join(repr(float(x)) for x in place(np.array(at))) for (_, at), n in numbers.items()]
    return write_gmsh(folder / "parts.msh", PhysicalNames=names, Nodes=nodes, Elements=elements)


def two_cuboids(folder, kinds, n=(2, 3), jitter=0.0, gap=0.0, **options):
    """`a` and then `b` along x, of length 1 each."""
    parts = {
        "a": cuboid(kinds[0], n[0], jitter=jitter),
        "b": cuboid(kinds[1], n[1], (1 + gap, 0, 0), (2 + gap, 1, 1), jitter),
    }
    return write_cuboids(folder, parts, **options)


def outside(dimension):
    """The sides of two_cuboids that are not tied."""
    across = [f"{part}_{axis}{end}" for part in "ab" for axis in "yz"[: dimension - 1] for end in ("min", "max")]
    return ["a_xmin", "b_xmax", *across]


TIE = {"groups": "a_xmax", "with": "b_xmin", "tied": True}
