"""Meshes of several parts, written from the places of their cells' vertices."""

import itertools
import json

import numpy as np
from cases import DIMENSIONS, GMSH_TYPES, write_gmsh
from runner import PROGRAM, launcher
from thermal import around, cells_of

SIMPLE_TYPES = {1: 15, 2: 1, 3: 2, 4: 3}  # by the number of vertices


def block(kind, n, place=lambda *point: point):
    """The cells of the unit interval, square or cube, in n steps a side, which `place` moves."""
    return [[tuple(place(*(step / (2 * n) for step in vertex))) for vertex in cell] for cell in cells_of(kind, n)]


def shifted(*offset):
    return lambda *point: [x + shift for x, shift in itertools.zip_longest(point, offset, fillvalue=0)]


def faces_at(part, x, dimension):
    faces = ([vertex for vertex in cell if abs(vertex[0] - x) < 1e-12] for cell in part)
    return [around(face) if len(face) == 4 else face for face in faces if len(face) >= dimension]


def write_parts(folder, kind, parts, planes=None, place=lambda point: point):
    """Within a part, vertices at one place are one node. `planes` names the faces at some values of x. All is then
    moved by `place`."""
    dimension, planes = DIMENSIONS[kind], planes or {}
    numbers, elements = {}, []
    for index, part in enumerate(parts):
        rows = [((GMSH_TYPES if dimension == 3 else SIMPLE_TYPES)[len(cell)], 0, cell) for cell in part]
        for tag, values in enumerate(planes.values(), 1):
            rows += [(SIMPLE_TYPES[len(face)], tag, face) for x in values for face in faces_at(part, x, dimension)]
        for code, tag, vertices in rows:
            keys = [(index, *(round(x, 13) for x in vertex)) for vertex in vertices]
            listed = " ".join(str(numbers.setdefault(key, len(numbers) + 1)) for key in keys)
            elements.append(f"{len(elements) + 1} {code} 2 {tag} {tag} {listed}")
    nodes = [f"{n} " + " ".join(repr(float(x)) for x in place(np.array(key[1:]))) for key, n in numbers.items()]
    names = [f'{dimension - 1} {tag} "{name}"' for tag, name in enumerate(planes, 1)]
    return write_gmsh(folder / "parts.msh", PhysicalNames=names, Nodes=nodes, Elements=elements)


def description_of(lobatto, mesh, ranks=1):
    process = lobatto.execute([*launcher(ranks), PROGRAM, "mesh", mesh["file"], "--json"])
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def conduction(mesh, *more_boundaries, **keys):
    """From `hot` at 1 to `cold` at 0."""
    return {
        "mesh": mesh | keys,
        "materials": [{"conductivity": 1}],
        "boundaries": [{"groups": "hot", "temperature": 1}, {"groups": "cold", "temperature": 0}, *more_boundaries],
        "solver": {"rtol": 1e-12},
        "report": {"flow": {"heat_flow": "cold"}},
        "output": {"fields": []},
    }
