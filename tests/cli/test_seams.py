"""mesh.seams: a mesh whose parts touch is refused, joined or kept apart."""

import itertools
import math
import random

import numpy as np
import pytest
from assemblies import block, conduction, shifted, write_parts
from cases import DIMENSIONS
from mesh_files import between, write_deck
from runner import only_error
from solids import mesh_with_gmsh, rotation
from test_abaqus import ASSEMBLY, write_assembly
from test_exodus import EXODUS_CELLS, exodus_contents, write_netcdf
from test_node_sets import ELEMENTS
from test_unjoined_meshes import tube

ESTIMATES = False


def two_blocks(folder, kind, gap=0.0, n=(2, 2), **options):
    parts = [block(kind, n[0]), block(kind, n[1], shifted(1 + gap))]
    return write_parts(folder, kind, parts, {"hot": [0], "cold": [2 + gap], "joint": [1, 1 + gap]}, **options)


@pytest.mark.parametrize("ranks, arguments", [(1, ()), (3, ()), (2, ("--dry-run",))])
def test_a_case_must_state_its_seams(lobatto, ranks, arguments):
    error = only_error(lobatto.run(conduction(two_blocks(lobatto.folder, "hex")), *arguments, ranks=ranks), 2)
    assert error.startswith("input.yaml:3: error: parts of ") and "(18 nodes, one at (1, 0, 0))" in error
    assert "mesh.seams" in error and "`seams: join`" in error and "`seams: apart`" in error


def test_parts_that_are_kept_apart_pass_no_heat(lobatto):
    process = lobatto.run(conduction(two_blocks(lobatto.folder, "quad", n=(2, 3)), seams="apart"))
    assert (process.returncode, process.stderr) == (0, "")
    assert lobatto.summary()["report"]["flow"] == pytest.approx(0, abs=1e-10)


@pytest.mark.parametrize("seed", range(14))
def test_joined_blocks_conduct_as_one(lobatto, seed):
    """The joint takes a resistance, and is no part of `boundary`."""
    draw = random.Random(seed)
    kind = ["line", "tri", "quad", "hex", "prism", "pyramid", "hex"][seed % 7]
    dimension, gap, scale = DIMENSIONS[kind], draw.choice([0, 1e-7, 1e-4, -1e-4]), 10 ** draw.uniform(-6, 6)
    turn = rotation([draw.random() for _ in range(3)], 0 if seed < 7 else draw.uniform(1, 3))
    mesh = two_blocks(lobatto.folder, kind, gap, [draw.randint(1, 3)] * 2, place=lambda point: turn @ point)
    case = conduction(mesh, {"groups": "joint", "resistance": scale / 2}, seams="join", scale=scale, refine=seed % 2)
    case["report"]["inner"] = {"integral": "temperature", "groups": "boundary"}
    report = lobatto.solve(case, ranks=1 + seed % 3)["report"]
    assert report["flow"] == pytest.approx(scale ** (dimension - 2) / (2.5 + gap), rel=1e-8)
    sides = 2 * (dimension - 1)  # each has a mean of 1/2 over a length of 2
    assert report["inner"] == pytest.approx(scale ** (dimension - 1) * (1 + sides), rel=1e-4)


def test_eight_blocks_around_one_corner(lobatto):
    corners = itertools.product((0, 1.0001), repeat=3)
    mesh = write_parts(lobatto.folder, "hex", [block("hex", 2, shifted(*at)) for at in corners],
                       {"hot": [0], "cold": [2.0001]})
    process = lobatto.run(conduction(mesh, seams="join"), ranks=3)
    assert f"joined {8 * 27 - 125} nodes to others, across gaps of up to 0.0001" in process.stdout
    assert lobatto.summary()["report"]["flow"] == pytest.approx(2.0001, rel=1e-9)


def test_joining_leaves_slots_and_notches_open(lobatto):
    def flank(side):
        return block("quad", 8, lambda x, y, _: (x, side * (y + max(0, x - 0.5) * 2e-3), 0))

    mesh = write_parts(lobatto.folder, "quad", [flank(1), flank(-1), block("quad", 8, shifted(-1.01))],
                       {"hot": [0, -1.01], "cold": [1]})
    assert "joined 5 nodes to others\n" in lobatto.run(conduction(mesh, seams="join")).stdout


def test_a_sound_mesh_has_nothing_to_join(lobatto):
    process = lobatto.run(conduction(two_blocks(lobatto.folder, "tri", gap=0.1), seams="join"))
    assert process.returncode == 0 and "none to join" in process.stdout


@pytest.mark.parametrize("kind, gap, n, ranks", [("quad", 0, (2, 4), 1), ("hex", 1e-4, (2, 3), 3)])
def test_unlike_faces_are_tied(lobatto, kind, gap, n, ranks):
    """They are no part of `boundary`, and the gap has no resistance."""
    case = conduction(two_blocks(lobatto.folder, kind, gap, n), seams="join")
    case["report"]["outer"] = {"integral": "temperature", "groups": "boundary"}
    expected = {"flow": 1 / 2, "outer": 2 * DIMENSIONS[kind] - 1}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(expected, rel=1e-9)


UPRIGHT_PRISMS = block("prism", 1, lambda x, y, z: (z, x, y))


@pytest.mark.parametrize("other", [block("prism", 1, lambda x, y, z: (1 + z, 1 - x, y)), block("hex", 1, shifted(1))])
def test_unlike_faces_between_matching_nodes_are_tied(lobatto, other):
    mesh = write_parts(lobatto.folder, "prism", [UPRIGHT_PRISMS, other], {"hot": [0], "cold": [2]})
    case = conduction(mesh, seams="join") | {"degree": 1, "exact": "1 - x / 2"}
    assert lobatto.solve(case)["errors"]["h1"] < 1e-10


@pytest.mark.parametrize(
    "kind, parts",
    [
        ("tri", [block("tri", 2), block("tri", 2, shifted(0.3))]),
        ("quad", [tube(8, 0), tube(16, 1.0001)]),
        ("quad", [tube(8, 0), tube(13, 1)]),
        ("quad", [block("quad", 1), block("tri", 1)]),
    ],
)
def test_shells_and_overlapping_parts_are_not_tied(lobatto, kind, parts):
    process = lobatto.run(conduction(write_parts(lobatto.folder, kind, parts), seams="join"))
    assert process.returncode == 2 and "Mesh the parts together" in process.stderr


def sectors(order, gap):
    """Two quarters of rings, from radius 1 to 2 and on to 3, each periodic by rotation."""
    text = "Point(1) = {0, 0, 0};"
    for k, radii in ((10, (1, 2)), (20, (2 + gap, 3))):
        for i, radius in enumerate(radii):
            text += f"Point({k + i}) = {{{radius}, 0, 0}}; Point({k + i + 2}) = {{0, {radius}, 0}};"
            text += f"Circle({k + i}) = {{{k + i}, 1, {k + i + 2}}}; Transfinite Curve{{{k + i}}} = 9;"
        text += f"""Line({k + 2}) = {{{k}, {k + 1}}}; Line({k + 3}) = {{{k + 2}, {k + 3}}};
            Curve Loop({k}) = {{{k + 2}, {k + 1}, -{k + 3}, -{k}}}; Plane Surface({k}) = {{{k}}};
            Periodic Curve{{{k + 3}}} = {{{k + 2}}} Rotate {{{{0, 0, 1}}, {{0, 0, 0}}, Pi / 2}};"""
    return text + f"""Physical Surface("all") = {{10, 20}}; Physical Curve("hot") = {{10}};
        Physical Curve("cold") = {{21}}; Physical Curve("joint") = {{11}};
        Geometry.AutoCoherence = 0; Mesh.MeshSizeMax = 0.3; Mesh.ElementOrder = {order};\n"""


@pytest.mark.parametrize("order, gap, ranks", [(2, 1e-4, 1), (3, 1e-5, 3)])
def test_curved_and_periodic_parts_are_joined(lobatto, order, gap, ranks):
    mesh = mesh_with_gmsh(lobatto.folder, 2, sectors(order, gap))
    case = conduction(mesh, {"groups": "joint", "resistance": 1}, seams="join", periodic=True) | {"degree": 4}
    case["report"]["outside"] = {"integral": "temperature", "groups": "boundary"}
    summary = lobatto.solve(case, ranks=ranks)
    assert summary["mesh"]["volume"] == pytest.approx(2 * math.pi, rel=1e-5)
    expected = {"flow": math.pi / 2 / (math.log(3) + 1 / 2), "outside": math.pi / 2}
    assert summary["report"] == pytest.approx(expected, rel=1e-5)


def test_abaqus_instances_that_touch(lobatto):
    text = ASSEMBLY.replace(" 5., 0., 0.\n 5., 0., 0., 5., 0., 1., 90.", "2.000001, 0, 0")
    case = between(write_assembly(lobatto.folder, text.replace("_Right_S4, S4\n", "")), "A.Left", "Right")
    assert "(8 nodes, one at (2, 0, 0))" in only_error(lobatto.run(case), 2)
    case["mesh"]["seams"] = "join"
    case["boundaries"].append({"groups": "B.Left", "resistance": 1})
    assert lobatto.solve(case, ranks=2)["report"]["flow"] == pytest.approx(1 / 5.000001, rel=1e-9)


def quadratic_halves(shapes, middles, gap):
    """Two parts of 1 x 2 x 2, or of 1 x 2, one after the other along x. Each has nodes of its own."""
    numbers, cells = {}, []
    across = itertools.product(range(2), repeat=len(shapes[0][0]) - 1)
    for part, offset, shape in itertools.product(range(2), across, shapes):
        corners = np.array(shape, float) + (part * (1 + gap), *offset)
        points = [*corners, *(corners[list(ends)].mean(0) for ends in middles)]
        cells.append([numbers.setdefault((part, *map(float, at.round(12))), len(numbers) + 1) for at in points])
    conditions = {
        "HOT": lambda part, x, *_: x == 0,
        "COLD": lambda part, x, *_: x > 1.9,
        "JOINT": lambda part, x, *_: part == 1 and x < 1.1,  # only one part's copies of the nodes
        "SIDE": lambda part, x, y, *_: y == 0,
    }
    sets = {name: [number for key, number in numbers.items() if has(*key)] for name, has in conditions.items()}
    return [key[1:] for key in numbers], cells, sets


def halves_in_abaqus(lobatto, element_type, gap):
    shapes, middles = ELEMENTS[element_type]
    points, cells, sets = quadratic_halves(shapes, [list(map(int, ends)) for ends in middles.split()], gap)
    rows = [[", ".join(map(str, (number, *row))) for number, row in enumerate(table, 1)] for table in (points, cells)]
    lines = ["*NODE", *rows[0], f"*ELEMENT, TYPE={element_type}", *rows[1]]
    for name, members in sets.items():
        lines += [f"*NSET, NSET={name}", *map(str, members)]
    return write_deck(lobatto, "|".join(lines)), list(sets)


def halves_in_exodus(lobatto, element_type, gap):
    vertices, middles, _ = EXODUS_CELLS["HEX"]
    middles = [[int(n) - 1 for n in ends] for ends in middles.split()][: int(element_type[3:]) - 8]
    points, cells, sets = quadratic_halves([vertices], middles, gap)
    write_netcdf(lobatto.folder / "halves.e", *exodus_contents(points, element_type, cells, (), list(sets.values())))
    return "halves.e", [1, 2, 3, 4]


@pytest.mark.parametrize(
    "element_type, gap, ranks",
    [("CPS8", 1e-5, 1), ("C3D10", 0, 2), ("C3D20", 1e-5, 3), ("HEX20", 0, 1), ("HEX27", 1e-5, 2)],
)
def test_node_sets_of_quadratic_parts_follow_the_join(lobatto, element_type, gap, ranks):
    write = halves_in_exodus if element_type.startswith("HEX") else halves_in_abaqus
    file, (hot, cold, joint, side) = write(lobatto, element_type, gap)
    area = 2 if element_type == "CPS8" else 4
    case = between(file, hot, cold)
    case["mesh"]["seams"] = "join"
    case["report"]["side"] = {"integral": "temperature", "groups": side}
    expected = {"flow": area / (2 + gap), "side": area * (2 + gap) / 4}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(expected, rel=1e-8)
    case["boundaries"].append({"groups": joint, "temperature": 1})
    assert lobatto.solve(case, ranks=ranks)["report"]["flow"] == pytest.approx(area, rel=2 * gap + 1e-8)
