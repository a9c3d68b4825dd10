"""Cells that touch but do not share their faces act as an insulated crack, and get a notice."""

import math

import pytest
from cases import GMSH_TYPES, unit_mesh, write_gmsh
from runner import CONFIGS
from test_mesh_formats import look_at
from thermal import cells_of

NOTICE = "outer faces lie against other cells"


def block(kind, n, place):
    """The cells of the unit square or cube, in n steps a side, which `place` moves."""
    return [[place(*(step / (2 * n) for step in vertex)) for vertex in cell] for cell in cells_of(kind, n)]


def notices_for(lobatto, cells, types=GMSH_TYPES, ranks=1):
    """Vertices at one place are one node."""
    numbers = {}
    rows = [[numbers.setdefault(vertex, len(numbers) + 1) for vertex in cell] for cell in cells]
    nodes = [f"{number} {x!r} {y!r} {z!r}" for (x, y, z), number in numbers.items()]
    elements = [f"{i + 1} {types[len(row)]} 0 {' '.join(map(str, row))}" for i, row in enumerate(rows)]
    write_gmsh(lobatto.folder / "a.msh", Nodes=nodes, Elements=elements)
    process = look_at(lobatto, "a.msh", ranks)
    assert process.returncode == 0, process.stderr
    return process.stderr


def coarse_beside_fine(kind, gap=0.0, place=lambda *point: point):
    return block(kind, 1, place) + block(kind, 2, lambda x, y, z: place(1 + gap + x, y, z))


@pytest.mark.parametrize("kind, ranks", [("hex", 1), ("hex", 3), ("prism", 1), ("pyramid", 1)])
def test_hanging_nodes(lobatto, kind, ranks):
    notices = notices_for(lobatto, coarse_beside_fine(kind), ranks=ranks)
    assert notices.count("in them (5 in all, one at (0.9999") == 1


@pytest.mark.parametrize("place", [lambda x, y, z: (1e-9 * x, 1e-9 * y, 0), lambda x, y, z: (1e6 + x, y, x + y)])
def test_hanging_nodes_in_a_plane(lobatto, place):
    assert "in them (3 in all" in notices_for(lobatto, coarse_beside_fine("quad", place=place), {4: 3})


def test_rings_that_were_meshed_apart(lobatto):
    def ring(n, radius, turn):
        def place(x, y, _):
            return (radius + x) * math.cos(y + turn), (radius + x) * math.sin(y + turn), 0

        return block("tri", n, place)

    assert NOTICE in notices_for(lobatto, ring(3, 1, 0) + ring(5, 2, 0.01), {3: 2})


def test_gaps_and_sound_meshes_get_none(lobatto):
    assert notices_for(lobatto, coarse_beside_fine("hex", gap=1e-3)) == ""
    for file in (unit_mesh(lobatto.folder, "mixed", 2, 0.1)["file"], CONFIGS / "lame-sphere.msh"):
        assert look_at(lobatto, file).stderr == ""
