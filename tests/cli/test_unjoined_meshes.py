"""Which parts are found to touch without sharing nodes, and which gaps are taken as meant."""

import math
import random

import numpy as np
import pytest
from assemblies import block, description_of, shifted, write_parts
from cases import DIMENSIONS
from runner import CONFIGS, PROGRAM
from solids import mesh_with_gmsh, rotation

ESTIMATES = False


def seams_of(lobatto, kind, parts, ranks=1, **options):
    return description_of(lobatto, write_parts(lobatto.folder, kind, parts, **options), ranks)["seams"]


def ring(kind, n, radius, depth, turn=0.0):
    """n cells around the z axis, from `radius` to `radius + depth`."""

    def place(i):
        def at(x, y, z):
            angle = turn + 2 * math.pi * ((i + y) % n) / n
            return (radius + depth * x) * math.cos(angle), (radius + depth * x) * math.sin(angle), z

        return at

    return [cell for i in range(n) for cell in block(kind, 1, place(i))]


def tube(n, height, turn=0.0):
    return [[(*np.divide(v[:2], math.hypot(*v[:2])), height + math.hypot(*v[:2]) - 1) for v in cell]
            for cell in ring("quad", n, 1, 1, turn)]


@pytest.mark.parametrize("kind, ranks, hanging", [("hex", 1, 5), ("hex", 3, 5), ("pyramid", 2, 5), ("tri", 1, 1)])
def test_hanging_nodes_are_counted(lobatto, kind, ranks, hanging):
    seams = seams_of(lobatto, kind, [block(kind, 1) + block(kind, 2, shifted(1))], ranks)
    assert seams == {"count": hanging, "at": [1, 0, 0.5] if hanging == 5 else [1, 0.5]}


@pytest.mark.parametrize("seed", range(14))
def test_hairlines_and_slots_at_any_scale_and_angle(lobatto, seed):
    """Once turned, lines and squares lie in space."""
    draw = random.Random(seed)
    kind = ["line", "tri", "quad", "hex", "prism", "pyramid", "mixed"][seed % 7]
    scale, origin = 10 ** draw.uniform(-9, 9), draw.uniform(0, 1e4)
    turn = rotation([draw.random() for _ in range(3)], 0 if seed < 7 else draw.uniform(1, 3))
    aside = [draw.uniform(0, 0.6) for _ in range(DIMENSIONS[kind] - 1)]
    coarse, fine = draw.randint(1, 3), draw.randint(2, 5)
    for gap in (draw.choice([0, 1e-6, 2e-4, -1e-4, -0.3]), 0.02):
        parts = [block(kind, coarse), block(kind, fine, shifted(1 + gap, *aside))]
        seams = seams_of(lobatto, kind, parts, 1 + seed % 3, place=lambda point: scale * (origin + turn @ point))
        assert (seams is None) == (gap == 0.02), gap


@pytest.mark.parametrize("kind, n", [("line", 1000), ("quad", 100)])
def test_a_hairline_stays_one_on_a_fine_mesh(lobatto, kind, n):
    assert seams_of(lobatto, kind, [block(kind, n), block(kind, n, shifted(1.0001))])


def on_circle(radius, angle):
    return radius * math.cos(angle), radius * math.sin(angle), 0


CIRCLE = [[on_circle(1, math.pi * i / 6), on_circle(1, math.pi * (i + 1) / 6)] for i in range(12)]


def pad(radius):
    """Smaller than one facet of the ring that it sits on."""
    return block("hex", 1, lambda x, y, z: (*on_circle(radius + x / 5, 0.2 + y / 8)[:2], 0.4 + z / 8))


def bar(across, z):
    return block("hex", 1, lambda a, b, c: (b, 10 * a - 2, z + c) if across else (10 * a - 2, b, z + c))


# For each, the parts at some clearance.
CURVED_AND_CROSSED = {
    "rings": ("tri", lambda gap: [ring("tri", 19, 1, -0.5), ring("tri", 23, 1 + gap, 1, 0.1)]),
    "solid rings": ("hex", lambda gap: [ring("hex", 19, 1, -0.5), ring("hex", 23, 1 + gap, 1, 0.1)]),
    "hanging on a circle": ("quad", lambda gap: [ring("quad", 4, 1, -0.5) + ring("quad", 8, 1 + 3 * gap, 1)]),
    "hanging on a tube": ("quad", lambda gap: [tube(8, 0) + tube(16, 1 + gap)]),
    "hanging on a square tube": ("quad", lambda gap: [tube(4, 0) + tube(8, 1 + gap)]),
    "tubes": ("quad", lambda gap: [tube(9, 0), tube(14, 1 + gap, 0.1)]),
    "pad on a facet": ("hex", lambda gap: [ring("hex", 12, 1, -0.5), pad(1 + gap)]),
    "spoke": ("line", lambda gap: [CIRCLE, [[on_circle(1 + gap, 0.2), on_circle(2, 0.2)]]]),
    "web": ("quad", lambda gap: [block("quad", 2), block("quad", 3, lambda x, y, _: (0.3 + y / 9, x / 2, gap + y))]),
    "crossed bars": ("hex", lambda gap: [bar(False, 0), bar(True, 1 + gap)]),
    "crossed wires": ("line", lambda gap: [[[(0, 0, 0), (1, 1, 0)]], [[(0, 0.8, gap), (1, 0, gap)]]]),
    "edge to edge": ("hex", lambda gap: [block("hex", 1), block("hex", 1, shifted(1 + gap, 1))]),
    "corner to corner": ("tri", lambda gap: [block("tri", 2), block("tri", 2, shifted(1 + gap, 1))]),
}


@pytest.mark.parametrize("name", CURVED_AND_CROSSED)
def test_parts_touch_until_they_have_a_clearance(lobatto, name):
    kind, parts = CURVED_AND_CROSSED[name]
    seams = seams_of(lobatto, kind, parts(0))
    assert seams and seams_of(lobatto, kind, parts(0), ranks=3) == seams
    assert seams_of(lobatto, kind, parts(0.05)) is None


def test_a_sheet_through_another(lobatto):
    crossing = block("tri", 2, lambda x, y, _: (0.3 + y / 9, 0.1 + 0.7 * x, y - 0.2))
    assert seams_of(lobatto, "tri", [block("tri", 3), crossing])


def test_a_body_deep_in_another(lobatto):
    inclusion = block("hex", 1, lambda *point: [0.45 + x / 12 for x in point])
    assert seams_of(lobatto, "hex", [block("hex", 5), inclusion], 2) == {"count": 8, "at": [0.45] * 3}


@pytest.mark.parametrize("kind", ["quad", "prism"])
@pytest.mark.parametrize("degrees", [0.2, 20])
def test_a_sharp_notch_is_meant(lobatto, kind, degrees):
    def flank(side):
        return block(kind, 8, lambda x, y, z: (x, side * (y + max(0, x - 0.5) * math.radians(degrees / 2)), z))

    assert seams_of(lobatto, kind, [flank(1) + flank(-1)]) is None


def test_thin_walls_and_shared_edges_are_sound(lobatto):
    turn = rotation([1, 2, 3], 1)
    foil = block("prism", 3, lambda x, y, z: (x, y, 1e-6 * z))
    checkers = [cell for at in [(0, 0, 0), (1, 1, 0), (1, 0, 1), (0, 1, 1), (2, 0, 0), (1, -1, 0), (1, 0, -1)]
                for cell in block("mixed", 1, shifted(*at))]
    for kind, cells in [("prism", foil), ("hex", checkers), ("hex", ring("hex", 12, 1, 1e-3))]:
        assert seams_of(lobatto, kind, [cells], place=lambda point: turn @ point) is None


@pytest.mark.parametrize("clearance", [0, 0.03])
def test_a_shaft_in_curved_cells(lobatto, clearance):
    geometry = f"""SetFactory("OpenCASCADE");
        Cylinder(1) = {{0, 0, 0, 0, 0, 1, 2}}; Cylinder(2) = {{0, 0, 0, 0, 0, 1, {1 + clearance}}};
        BooleanDifference(3) = {{Volume{{1}}; Delete;}}{{Volume{{2}}; Delete;}};
        Cylinder(4) = {{0, 0, -0.3, 0, 0, 1.7, 1}}; Rotate {{{{0, 0, 1}}, {{0, 0, 0}}, 0.4}} {{Volume{{4}};}}
        Mesh.MeshSizeMax = 0.6; Mesh.ElementOrder = 2;\n"""
    assert bool(description_of(lobatto, mesh_with_gmsh(lobatto.folder, 3, geometry))["seams"]) == (clearance == 0)


def test_the_examples_need_no_key(lobatto):
    cases = [case.read_text() for case in CONFIGS.glob("*.yaml")]
    for file in CONFIGS.glob("*.msh"):
        if any(file.name in case and "\ncontacts:" in case for case in cases):
            continue  # its parts are meant to be apart
        assert description_of(lobatto, {"file": str(file)})["needs"] == [], file


def test_the_mesh_command_names_the_key(lobatto):
    mesh = write_parts(lobatto.folder, "quad", [block("quad", 1), block("quad", 1, shifted(1))])
    assert description_of(lobatto, mesh)["needs"] == ["mesh.seams"]
    text = lobatto.execute([PROGRAM, "mesh", mesh["file"]]).stdout
    assert "without sharing nodes (4 nodes, one at (1, 0))" in text and "a case needs mesh.seams" in text
