"""Pieces that share only points or edges: a linkage is refused, and a truss is solved."""

import itertools
import re

import numpy as np
import pytest
from cases import write_gmsh
from runner import only_error
from solids import solid

ESTIMATES = False

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
GMSH_TYPES = {(2, 3): 2, (2, 4): 3, (3, 8): 5}


def hinged(folder, cells, held, **others):
    """Cells by their corners, under their weight. Those numbered in `held` cannot move."""
    dimension = len(cells[0][0])
    numbers = {}
    rows = [
        f"{i + 1} {GMSH_TYPES[dimension, len(cell)]} 2 {1 if i in held else 2} 1 "
        + " ".join(str(numbers.setdefault(tuple(corner), len(numbers) + 1)) for corner in cell)
        for i, cell in enumerate(cells)
    ]
    nodes = [f"{number} " + " ".join(repr(float(x)) for x in (*at, 0)[:3]) for at, number in numbers.items()]
    names = [f'{dimension} 1 "ground"', f'{dimension} 2 "links"']
    mesh = write_gmsh(folder / "cells.msh", PhysicalNames=names, Nodes=nodes, Elements=rows)
    supports = [{"groups": "ground", "displacement": [0] * dimension}]
    material = {"body_force": [0, -1e-3, 0][:dimension], "density": 1}
    case = solid(mesh, supports, {"held": {"reaction": "ground"}}, material, solver={})
    return case | ({"plane": "stress"} if dimension == 2 else {}) | others


def voxels(places):
    dimension = len(places[0])
    return [[tuple(map(sum, zip(place, corner))) for corner in CORNERS[: 2**dimension]] for place in places]


def four_bar(dimension):
    """The first and the last are held."""
    return voxels([(x, y, 0)[:dimension] for x, y in [(0, 0), (1, 1), (2, 2), (3, 1), (4, 0)]])


@pytest.mark.parametrize("physics", ["elasticity", "hyperelasticity"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_four_bar_linkage_is_named_alike_on_any_ranks(lobatto, dimension, physics):
    case = hinged(lobatto.folder, four_bar(dimension), [0, 4], physics=physics)
    message = only_error(lobatto.run(case), 2)
    assert re.search(r"3 pieces, with 3 cells between \(1, 1.* and \(4, 3.* in links, is free to move", message)
    assert only_error(lobatto.run(case, ranks=3), 2) == message
    assert only_error(lobatto.run(case, "--dry-run", output=None), 2) == message


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_linkage_has_one_mode_of_no_frequency(lobatto, dimension):
    case = hinged(lobatto.folder, four_bar(dimension), [0, 4], analysis="modal", modes={"count": 3}, report={})
    first, second, _ = lobatto.solve(case, ranks=dimension - 1)["eigenvalues"]
    assert first == 0 and second > 1


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-7, 0), (1e5, 0), (1, 1e5)])
def test_three_hinges_carry_a_load_unless_they_are_in_line(lobatto, scale, offset):
    def moved(cells):
        return [[(offset + scale * x, offset + scale * y) for x, y in cell] for cell in cells]

    in_line = hinged(lobatto.folder, moved(voxels([(0, 0), (1, 1), (2, 2), (3, 3)])), [0, 3])
    assert "linkage of 2 pieces" in only_error(lobatto.run(in_line), 2)
    arch = hinged(lobatto.folder, moved(voxels([(0, 0), (1, 1), (2, 2), (3, 1)])), [0, 3])
    assert lobatto.solve(arch)["report"]["held"][1] == pytest.approx(4e-3 * scale**2, rel=1e-6)


def warren_truss(bays):
    """Each member is a thin triangle, hinged at two of its corners."""
    cells = []
    for x in range(0, 2 * bays, 2):
        cells += [[(x, 0), (x + 2, 0), (x + 1, 0.2)], [(x, 0), (x + 0.6, 0.9), (x + 1, 2)]]
        cells += [[(x + 2, 0), (x + 1, 2), (x + 1.4, 0.9)], [(x + 1, 2), (x + 2, 1.8), (x + 3, 2)]]
    return cells[:-1]


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_long_truss_stands_until_one_member_is_taken_out(lobatto, ranks):
    cells = warren_truss(200)
    assert lobatto.run(hinged(lobatto.folder, cells, [0]), "--dry-run", ranks=ranks, output=None).returncode == 0
    del cells[403]  # a top chord
    assert "linkage of 395 pieces" in only_error(lobatto.run(hinged(lobatto.folder, cells, [0]), ranks=ranks), 2)


@pytest.mark.parametrize("physics", ["elasticity", "hyperelasticity"])
def test_a_triangle_of_hinged_pieces_is_solved(lobatto, physics):
    weight = 1e-3 * (0.2 + 0.15 + 0.15)
    held = lobatto.solve(hinged(lobatto.folder, warren_truss(1), [0], physics=physics), ranks=2)["report"]["held"]
    assert held == pytest.approx([0, weight], abs=1e-10)


def has_mechanism(cells, held):
    """With a bar between each two corners of a cell, by the rank of the rigidity matrix."""
    fixed = {corner for i in held for corner in cells[i]}
    free = sorted({corner for cell in cells for corner in cell} - fixed)
    rows = [
        np.concatenate([np.subtract(a, b) * ((at == a) - (at == b)) for at in free])
        for cell in cells
        for a, b in itertools.combinations(cell, 2)
    ]
    return np.linalg.matrix_rank(rows) < len(rows[0])


@pytest.mark.parametrize("sides", [(7, 7), (7, 7, 1)])
def test_random_checkerboards_agree_with_the_rigidity_matrix(lobatto, sides):
    random, verdicts = np.random.default_rng(5), set()
    for trial in range(8):
        black = [place for place in np.ndindex(sides) if sum(place) % 2 == 0]
        places = [place for place in black if random.random() < 1 - 0.04 * trial]
        held = [i for i, place in enumerate(places) if {0, sides[0] - 1} & set(place[:2])]
        cells = voxels(places)
        process = lobatto.run(hinged(lobatto.folder, cells, held), "--dry-run", ranks=1 + trial % 2, output=None)
        verdicts.add(moves := has_mechanism(cells, held))
        assert (process.returncode, "free to move" in process.stderr) == ((2, True) if moves else (0, False))
    assert verdicts == {True, False}
