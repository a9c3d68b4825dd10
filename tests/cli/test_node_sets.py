"""A node set holds what it plainly means, or the case that names it is refused."""

import itertools

import numpy as np
import pytest
from mesh_files import sizes, write_deck
from runner import only_error

ESTIMATES = False

SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
CUBE = [(*corner, z) for z in (0, 1) for corner in SQUARE]
TETRAHEDRA = [np.cumsum([(0, 0, 0), *np.eye(3, dtype=int)[list(axes)]], 0) for axes in itertools.permutations(range(3))]
# The cells that fill a unit square or cube, and the vertices that their other nodes lie between.
ELEMENTS = {
    "CPS3": ([SQUARE[:3], [*SQUARE[2:], SQUARE[0]]], ""),
    "CPS4": ([SQUARE], ""),
    "CPS8": ([SQUARE], "01 12 23 30"),
    "M3D9": ([SQUARE], "01 12 23 30 02"),
    "C3D4": (TETRAHEDRA, ""),
    "C3D10": (TETRAHEDRA, "01 12 20 03 13 23"),
    "C3D8": ([CUBE], ""),
    "C3D20": ([CUBE], "01 12 23 30 45 56 67 74 04 15 26 37"),
}


def grid(lobatto, element_type, counts, more="", **sets):
    """A deck of unit cells, in the set BODY. Each node set is a condition on the coordinates."""
    shapes, middles = ELEMENTS[element_type]
    numbers, cells = {}, []
    for origin, shape in itertools.product(itertools.product(*map(range, counts)), shapes):
        corners = np.array(shape, float) + origin
        points = [*corners, *(corners[[int(a), int(b)]].mean(0) for a, b in middles.split())]
        cells.append([numbers.setdefault(tuple(map(float, point)), len(numbers) + 1) for point in points])
    lines = ["*NODE", *(", ".join(map(str, (number, *point))) for point, number in numbers.items())]
    lines += [f"*ELEMENT, TYPE={element_type}, ELSET=BODY"]
    lines += [", ".join(map(str, (number, *cell))) for number, cell in enumerate(cells, 1)]
    for name, has in sets.items():
        lines += [f"*NSET, NSET={name}", *(str(number) for point, number in numbers.items() if has(*point))]
    return write_deck(lobatto, "|".join([*lines, more]))


def heated(file, fixed, degree=2, **probes):
    return {
        "mesh": {"file": file},
        "degree": degree,
        "materials": [{"conductivity": 1, "source": 8}],
        "boundaries": [{"groups": name, "temperature": value} for name, value in fixed.items()],
        "solver": {"rtol": 1e-12},
        "report": {name: {"probe": "temperature", "at": at} for name, at in probes.items()},
        "output": {"fields": []},
    }


@pytest.mark.parametrize(
    "element_type, counts, ranks",
    [("C3D8", (1, 1, 1), 1), ("C3D8", (3, 2, 1), 2), ("C3D4", (3, 3, 1), 3), ("CPS4", (3, 1), 1), ("CPS3", (3, 1), 2)],
)
def test_opposite_sides_of_a_thin_body_are_ambiguous(lobatto, element_type, counts, ranks):
    sets = {"BOTH": lambda *at: True, "PADS": lambda *at: at[0] <= 1}
    sets |= {"LOW": lambda *at: at[-1] == 0, "HIGH": lambda *at: at[-1] == 1}
    file = grid(lobatto, element_type, counts, **sets)
    for name in ("BOTH", "PADS"):
        assert f"'{name}' is ambiguous" in only_error(lobatto.run(heated(file, {name: 0}), ranks=ranks), 2)
    case = heated(file, {"LOW": 0, "HIGH": 0}, edge=[0] * (len(counts) - 1) + [0.5])
    assert lobatto.solve(case, ranks=ranks)["report"]["edge"] == pytest.approx(1)


@pytest.mark.parametrize("element_type", ["C3D20", "C3D10"])
def test_mid_side_nodes_show_that_the_sides_of_a_thin_body_are_free(lobatto, element_type):
    file = grid(lobatto, element_type, (2, 1, 1), BOTH=lambda x, y, z: z in (0, 1))
    report = lobatto.solve(heated(file, {"BOTH": 0}, 3, edge=[0, 0.5, 0.5]), ranks=2)["report"]
    assert report["edge"] == pytest.approx(1)


@pytest.mark.parametrize("element_type, ranks", [("C3D4", 1), ("C3D4", 3), ("C3D10", 2), ("C3D8", 2), ("CPS3", 2)])
def test_any_sides_of_a_box_are_just_those_sides(lobatto, element_type, ranks):
    """In tetrahedra, two sides that meet also have the vertices of a triangle in the corner of a third."""
    counts = (2, 3, 2)[: 2 if element_type == "CPS3" else 3]
    planes = [(axis, place) for axis, count in enumerate(counts) for place in (0, count)]
    choices = [some for size in range(1, len(planes) + 1) for some in itertools.combinations(planes, size)]
    sets = {f"S{n}": lambda *at, some=some: any(at[a] == p for a, p in some) for n, some in enumerate(choices)}
    file = grid(lobatto, element_type, counts, **sets)
    per_square = 2 if element_type in ("C3D4", "C3D10") else 1
    expected = {
        (f"S{n}", len(counts) - 1): sum(per_square * np.prod(counts) // counts[axis] for axis, _ in some)
        for n, some in enumerate(choices)
    }
    assert {key: size for key, size in sizes(lobatto, file, ranks).items() if key[0][0] == "S"} == expected
    lobatto.solve(heated(file, dict.fromkeys(sets, 0)), ranks=ranks)


@pytest.mark.parametrize("element_type, counts", [("C3D8", (4, 2, 2)), ("CPS3", (4, 2)), ("CPS8", (4, 1))])
def test_the_nodes_of_a_region_hold_the_region(lobatto, element_type, counts):
    file = grid(lobatto, element_type, counts, HALF=lambda *at: at[0] <= 2)
    across = [0.3] * (len(counts) - 1)
    case = heated(file, {"HALF": 0}, 3, inside=[1.4, *across], end=[4, *across])
    case["report"]["flow"] = {"heat_flow": "HALF"}
    expected = {"inside": 0, "end": 16, "flow": 8 * np.prod(counts)}
    assert lobatto.solve(case, ranks=2)["report"] == pytest.approx(expected, abs=1e-8)


def test_a_load_on_all_nodes_acts_on_the_outer_faces(lobatto):
    case = heated(grid(lobatto, "CPS4", (2, 2), ALL=lambda *at: True), {})
    case["boundaries"] = [{"groups": "ALL", "convection": {"coefficient": 1, "ambient": 0}}]
    case["report"] = {"flow": {"heat_flow": "ALL"}, "skin": {"mean": "temperature", "groups": "boundary"}}
    assert lobatto.solve(case)["report"] == pytest.approx({"flow": 32, "skin": 4})


@pytest.mark.parametrize("more", ["*NSET, NSET=FIRST, ELSET=ONE", "*ELSET, ELSET=First|1|*NSET, NSET=FIRST|1, 2, 3, 4"])
def test_the_nodes_of_an_element_set_hold_its_cells(lobatto, more):
    file = grid(lobatto, "CPS4", (3, 1), f"*ELSET, ELSET=ONE|1|{more}")
    report = lobatto.solve(heated(file, {"FIRST": 0}, inside=[0.5, 0.5], end=[3, 0.5]), ranks=2)["report"]
    assert report == pytest.approx({"inside": 0, "end": 16}, abs=1e-8)


def test_a_fixed_value_holds_all_that_a_mixed_set_has(lobatto):
    file = grid(lobatto, "CPS4", (4, 2), MIXED=lambda x, y: x in (0, 2) or (x, y) == (4, 0))
    report = lobatto.solve(heated(file, {"MIXED": 0}, bay=[1, 0.7], wall=[2, 0.7], pin=[4, 0]), ranks=3)["report"]
    assert report == pytest.approx({"bay": 4, "wall": 0, "pin": 0}, abs=1e-8)


@pytest.mark.parametrize(
    "element_type, counts, has",
    [
        ("CPS4", (5, 2), lambda x, y: x in (2, 3)),
        ("C3D4", (3, 3, 2), lambda x, y, z: z == 0 and (x in (0, 3) or y in (0, 3))),
    ],
    ids=["two inner lines or a layer", "a rim or its corners too"],
)
def test_other_sets_with_two_meanings_are_refused(lobatto, element_type, counts, has):
    file = grid(lobatto, element_type, counts, X=has)
    assert "'X' is ambiguous" in only_error(lobatto.run(heated(file, {"X": 0}), ranks=2), 2)


def test_a_name_holds_its_set_in_every_instance(lobatto):
    parts, instances = "", ""
    for name, nodes, shift in (("A", "*NSET, NSET=Held|1, 4", 0), ("B", "*NSET, NSET=HELD|1", 5)):
        parts += f"*PART, NAME={name}|*NODE|1,0,0|2,1,0|3,1,1|4,0,1|*ELEMENT, TYPE=CPS4|1,1,2,3,4|{nodes}|*END PART|"
        instances += f"*INSTANCE, NAME={name}, PART={name}|{shift}, 0, 0|*END INSTANCE|"
    case = heated(write_deck(lobatto, parts + instances), {"Held": 7}, a=[0, 0.5], b=[5, 0])
    assert lobatto.solve(case)["report"] == pytest.approx({"a": 7, "b": 7})
    case["boundaries"].append({"groups": "Held", "heat_flux": 1})
    assert "'B.HELD' is a node set that holds points" in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize(
    "element_type, degree, refine, ranks", [("CPS8", 2, 0, 1), ("M3D9", 4, 0, 3), ("CPS8", 3, 1, 2)]
)
def test_a_set_holds_the_mid_side_nodes_that_it_has_and_no_others(lobatto, element_type, degree, refine, ranks):
    sets = {"MID": lambda x, y: (x, y) in ((0.5, 1), (1, 0.5)), "ENDS": lambda x, y: x == 2 and y != 0.5}
    file = grid(lobatto, element_type, (2, 1), **sets)
    found = sizes(lobatto, file, ranks)
    assert (found["MID", 0], found["ENDS", 0]) == (2, 2)
    case = heated(file, {"MID": 1, "ENDS": 0}, degree, a=[0.5, 1], b=[1, 0.5], c=[2, 1], corner=[0, 1], gap=[2, 0.5])
    case["mesh"]["refine"] = refine
    case["report"] |= {"mid": {"heat_flow": "MID"}, "ends": {"heat_flow": "ENDS"}}
    report = lobatto.solve(case, ranks=ranks)["report"]
    assert report["mid"] + report["ends"] == pytest.approx(16) and report["mid"] > 8
    assert [report[name] for name in "abc"] == pytest.approx([1, 1, 0], abs=1e-9)
    assert report["corner"] > 1.5 and report["gap"] > 0.5


def test_a_load_per_area_on_corners_alone_acts_on_the_faces_between_them(lobatto):
    sets = {"END": lambda x, y, z: x == 2 and y % 1 == 0 and z % 1 == 0, "WALL": lambda x, y, z: x == 0}
    case = heated(grid(lobatto, "C3D20", (2, 2, 1), **sets), {"WALL": 0}, end=[2, 0.3, 0.6])
    case["boundaries"].append({"groups": "END", "heat_flux": 1})
    assert lobatto.solve(case, ranks=2)["report"]["end"] == pytest.approx(18)


def test_mid_side_nodes_at_an_odd_degree_are_refused(lobatto):
    file = grid(lobatto, "CPS8", (1, 1), MID=lambda x, y: (x, y) == (0.5, 1))
    assert "mesh.refine: 1" in only_error(lobatto.run(heated(file, {"MID": 1}, 3)), 2)


def test_a_mid_side_node_is_a_pin(lobatto):
    file = grid(lobatto, "CPS8", (2, 1), PIN=lambda x, y: (x, y) == (0, 0.5))
    case = {
        "mesh": {"file": file},
        "physics": "elasticity",
        "plane": "stress",
        "materials": [{"young": 1, "poisson": 0.25}],
        "boundaries": [{"groups": "PIN", "displacement": [0, 0]}],
        "report": {"top": {"probe": "displacement_y", "at": [0, 1]}},
    }
    assert "rotat" in only_error(lobatto.run(case), 2)
    file = grid(lobatto, "CPS8", (2, 1), PIN=lambda x, y: (x, y) == (0, 0.5), ENDS=lambda x, y: x in (0, 2))
    case["boundaries"] = [{"groups": "PIN", "displacement": {"y": 0}}, {"groups": "ENDS", "displacement": {"x": "x"}}]
    assert lobatto.solve(case, ranks=2)["report"]["top"] == pytest.approx(-0.125)
