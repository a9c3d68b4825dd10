"""Meshes and problems with known answers."""

import itertools
import math

DIMENSIONS = {"line": 1, "tri": 2, "quad": 2, "tet": 3, "hex": 3, "prism": 3, "pyramid": 3, "mixed": 3}
GMSH_TYPES = {4: 4, 8: 5, 6: 6, 5: 7}  # by the number of vertices
FACES = [(0, 1, 2, 3), (4, 7, 6, 5), (0, 4, 5, 1), (1, 5, 6, 2), (2, 6, 7, 3), (3, 7, 4, 0)]  # normals point inwards


def split_cube(kind, i, j, k):
    """The cells of one cube of a grid, as vertices in half steps. A mixed grid has columns of three kinds."""
    square = [(0, 0), (2, 0), (2, 2), (0, 2)]
    corners = [(2 * i + a, 2 * j + b, 2 * k + c) for c in (0, 2) for a, b in square]
    if kind == "mixed":
        kind = ["hex", "prism", "tet"][i % 2 + j % 2]
    if kind == "hex":
        return [corners]
    if kind == "prism":
        return [[corners[n + up] for up in (0, 4) for n in base] for base in ((0, 1, 2), (0, 2, 3))]
    centre = (2 * i + 1, 2 * j + 1, 2 * k + 1)
    cells = [[corners[n] for n in face] + [centre] for face in FACES]
    if kind == "pyramid":
        return cells
    return [[cell[n] for n in half] for cell in cells[:2] for half in ((0, 1, 2, 4), (0, 2, 3, 4))] + cells[2:]


def write_gmsh(path, **sections):
    """In format 2.2, from each section's lines."""
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat"]
    lines += [line for name, body in sections.items() for line in (f"${name}", len(body), *body, f"$End{name}")]
    path.write_text("".join(f"{line}\n" for line in lines))
    return {"file": path.name}


def node_lines(numbers, n, warp, dimension=3):
    """For vertices in half steps of a grid with n cubes a side, warped as a box is."""
    lines = []
    for vertex, number in numbers.items():
        point = [step / (2 * n) for step in vertex]
        shift = warp * math.prod(math.sin(math.pi * x) for x in point[:dimension])
        lines.append(f"{number} " + " ".join(repr(x + shift * (axis < dimension)) for axis, x in enumerate(point)))
    return lines


def write_cube(path, kind, n, warp):
    """A Gmsh file of the unit cube in n^3 cubes, warped as a box is, with the volumes 1 and 2 on either side of 0.5."""
    numbers, elements = {}, []
    for i, j, k in itertools.product(range(n), repeat=3):
        for cell in split_cube(kind, i, j, k):
            vertices = " ".join(str(numbers.setdefault(vertex, len(numbers) + 1)) for vertex in cell)
            tag = 1 if 2 * i < n else 2
            elements.append(f"{len(elements) + 1} {GMSH_TYPES[len(cell)]} 2 {tag} {tag} {vertices}")
    return write_gmsh(path, Nodes=node_lines(numbers, n, warp), Elements=elements)


def unit_mesh(folder, kind, n, warp=0.0):
    """A case's `mesh` entry for the unit interval, square or cube, in cells of one shape or "mixed"."""
    if kind in ("prism", "pyramid", "mixed"):
        return write_cube(folder / "cube.msh", kind, n, warp)
    return {"box": {"cells": [n] * DIMENSIONS[kind], "shape": kind, "warp": warp}}


def with_solution(mesh, degree, exact, source=0, conductivity=1):
    return {
        "mesh": mesh,
        "physics": "heat",
        "degree": degree,
        "exact": exact,
        "materials": [{"conductivity": conductivity, "source": source}],
        "boundaries": [{"groups": "boundary", "temperature": exact}],
        "solver": {"rtol": 1e-13},
    }


def poisson(mesh, degree, conductivity=1):
    """Source 1, and temperature 0 on the whole boundary, with the default solver."""
    return {
        "mesh": mesh,
        "physics": "heat",
        "degree": degree,
        "materials": [{"conductivity": conductivity, "source": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "output": {"fields": []},
    }


def box(*cells, **others):
    return {"box": {"cells": list(cells), **others}}


def cube(n):
    return box(n, n, n)


def root_of(function, low, high):
    for _ in range(200):
        middle = (low + high) / 2
        low, high = (middle, high) if (function(middle) > 0) == (function(low) > 0) else (low, middle)
    return low
