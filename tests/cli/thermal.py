"""Meshes with joints, and the pieces of thermal cases."""

import itertools
import math

from cases import DIMENSIONS, GMSH_TYPES, node_lines, split_cube, write_gmsh

STEFAN_BOLTZMANN = 5.670374419e-8
TAGS = {"xmin": 11, "xmax": 12, "joint": 13, "weld": 14, "cross": 15}


def cells_of(kind, n):
    """Each cell's vertices in half steps, for n cubes along each side."""
    if kind == "line":
        return [[(2 * i, 0, 0), (2 * i + 2, 0, 0)] for i in range(n)]
    if DIMENSIONS[kind] == 3:
        return [cell for at in itertools.product(range(n), repeat=3) for cell in split_cube(kind, *at)]
    squares = [split_cube("hex", i, j, 0)[0][:4] for i in range(n) for j in range(n)]
    return squares if kind == "quad" else [[q[0], q[a], q[a + 1]] for q in squares for a in (1, 2)]


def around(face):
    centre = [sum(axis) / len(face) for axis in zip(*face)]
    a, b = [axis for axis in range(3) if len({vertex[axis] for vertex in face}) > 1]
    return sorted(face, key=lambda vertex: math.atan2(vertex[b] - centre[b], vertex[a] - centre[a]))


def jointed_mesh(folder, kind, n, welded=lambda y, z: False, warp=0.0):
    """The unit interval, square or cube, of the volumes `left` and `right`. The plane x = 0.5 between them is `joint`,
    or `weld` where the middle of a face is `welded`; the plane y = 0.5 is `cross`."""
    dimension, cells = DIMENSIONS[kind], cells_of(kind, n)
    planes = {"xmin": (0, 0), "xmax": (0, 2 * n), "joint": (0, n), "cross": (1, n)}
    faces = {}
    for cell, (name, (axis, step)) in itertools.product(cells, planes.items()):
        face = sorted(vertex for vertex in cell if vertex[axis] == step)
        if len(face) >= dimension:
            y, z = (sum(vertex[a] for vertex in face) / len(face) / (2 * n) for a in (1, 2))
            vertices = tuple(around(face) if len(face) == 4 else face)
            faces[vertices] = "weld" if name == "joint" and welded(y, z) else name
    simple = {1: 15, 2: 1, 3: 2, 4: 3}
    rows = [(simple[len(face)], TAGS[name], face) for face, name in faces.items()]
    for cell in cells:
        tag = 1 if sum(vertex[0] for vertex in cell) < n * len(cell) else 2
        rows.append(((GMSH_TYPES if dimension == 3 else simple)[len(cell)], tag, cell))

    numbers, elements = {}, []
    for code, tag, vertices in rows:
        listed = " ".join(str(numbers.setdefault(vertex, len(numbers) + 1)) for vertex in vertices)
        elements.append(f"{len(elements) + 1} {code} 2 {tag} {tag} {listed}")
    nodes = node_lines(numbers, n, warp, dimension)
    names = [f'{dimension} 1 "left"', f'{dimension} 2 "right"']
    names += [f'{dimension - 1} {TAGS[name]} "{name}"' for name in sorted(set(faces.values()))]
    return write_gmsh(folder / "jointed.msh", PhysicalNames=names, Nodes=nodes, Elements=elements)


def ends(low, high):
    return [{"groups": "xmin", "temperature": low}, {"groups": "xmax", "temperature": high}]


def bar(cells, degree, material, boundaries, **more):
    case = {"mesh": {"box": {"cells": [cells]}}, "degree": degree, "materials": [material], "boundaries": boundaries}
    return case | {"output": {"fields": []}} | more


def everything(folder, kind="hex", degree=2):
    """A short transient with every kind of term, all of them changing."""
    capacity = {"density": 2, "specific_heat": {"table": [[0, 1], [1.5, 2], [4, 2.5]]}}
    return {
        "mesh": jointed_mesh(folder, kind, 2, warp=0.08),
        "analysis": "transient",
        "degree": degree,
        "stefan_boltzmann": 0.1,
        "materials": [
            {"groups": "left", "conductivity": "1 + 0.5 * T", "source": "3 * sin(4 * t) * exp(-T)"} | capacity,
            {"groups": "right", "conductivity": 2, "power": "5 * t", "reaction": "0.1 * T^2"} | capacity,
        ],
        "boundaries": [
            {"groups": "xmin", "temperature": "1 + t * (2 + y)"},
            {"groups": "joint", "resistance": "0.2 / T"},
            {"groups": "xmax", "radiation": {"emissivity": 0.7, "ambient": "0.5 + t"}},
            {"groups": "xmax", "convection": {"coefficient": 2, "ambient": "cos(3 * t)"}},
        ],
        "time": {"end": 0.3, "step": 0.1, "initial": 1},
        "solver": {"rtol": 1e-11},
        "report": {"peak": {"max": "temperature"}, "held": {"integral": "temperature"}, "in": {"heat_flow": "xmin"}},
        "output": {"fields": []},
    }
