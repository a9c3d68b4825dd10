"""Supports that meet share their nodes' forces by the traction that each carries."""

import itertools
import random

import numpy as np
import pytest
from cases import box
from solids import LAMBDA, MU, YOUNG, hooke, linear, solid, turned_block

GRADIENT = np.array([[2, -1, 3], [0.5, 1, -2], [1.5, 2.5, -1]]) / 100


def close(expected):
    return pytest.approx(list(expected), abs=1e-8)


def sides_of(dimension):
    """Each side of the unit box, with its outward normal and its centre."""
    for axis, end in itertools.product(range(dimension), (0, 1)):
        normal = np.eye(dimension)[axis] * (2 * end - 1)
        yield "xyz"[axis] + ("min", "max")[end], normal, (1 + normal) / 2


def reports_on(names, about):
    forces = {f"f_{name}": {"reaction": name} for name in names}
    return forces | {f"m_{name}": {"moment": name, "about": list(about)} for name in names}


@pytest.mark.parametrize("shape, dimension, ranks", [("quad", 2, 1), ("tri", 2, 3), ("hex", 3, 2), ("tet", 3, 3)])
def test_each_side_takes_its_own_traction_in_any_order(lobatto, shape, dimension, ranks):
    gradient, about = GRADIENT[:dimension, :dimension], np.array([0.2, -1, 3])[:dimension]
    sides = list(sides_of(dimension))
    held = [
        {"groups": name, "displacement": {axis: linear(row)}}
        for name, _, _ in sides
        for axis, row in zip("xyz", gradient)
    ]
    random.Random(ranks).shuffle(held)
    case = solid(box(*[2] * dimension, shape=shape), held, reports_on([side[0] for side in sides], about))
    found = lobatto.solve(case | ({"plane": "strain"} if dimension == 2 else {}), ranks=ranks)["report"]
    for name, normal, centre in sides:
        force, lever = hooke(gradient) @ normal, centre - about
        moment = np.cross(lever, force) if dimension == 3 else [lever[0] * force[1] - lever[1] * force[0]]
        assert found[f"f_{name}"] == close(force)
        assert list(np.atleast_1d(found[f"m_{name}"])) == close(moment)


@pytest.mark.parametrize("ranks", [1, 3])
def test_slanted_mirrors_clamps_and_pins_share_by_direction(lobatto, ranks):
    """The turned cube is stretched along its own x, and cannot contract."""
    mesh, turn = turned_block(lobatto.folder, 0.7, n=2, hexes=ranks == 1)
    moved = [linear(row) for row in 0.01 * np.outer(turn[:, 0], turn[:, 0])]
    held = [
        {"groups": "x0", "displacement": moved},
        {"groups": ["y0", "z1"], "symmetry": True},
        {"groups": "x1", "displacement": moved},
        {"groups": ["y1", "z0"], "symmetry": True},
        {"groups": "origin", "displacement": moved},
        {"groups": "y1", "pressure": 3},
    ]
    names = ["x0", "x1", "y0", "y1", "z0", "z1", "origin"]
    found = lobatto.solve(solid(mesh, held, reports_on(names, [0, 0, 0])), ranks=ranks)["report"]
    for name, (_, normal, centre) in zip(names, sides_of(3)):
        stress = 0.01 * (LAMBDA + (2 * MU if name[0] == "x" else 0)) + (3 if name == "y1" else 0)
        assert found[f"f_{name}"] == close(turn @ (stress * normal))
        assert found[f"m_{name}"] == close(turn @ np.cross(centre, stress * normal))
    assert found["f_origin"] == close([0, 0, 0])


def test_a_pin_on_a_mirror_bears_only_what_the_mirror_cannot(lobatto):
    mesh, turn = turned_block(lobatto.folder, 0.7, n=2)
    conditions = [
        {"groups": ["x0", "y0"], "symmetry": True},
        {"groups": "origin", "displacement": [0, 0, 0]},
        {"groups": "x1", "force": list(turn @ [2, 0, 5])},
        {"groups": "y1", "force": list(turn @ [0, 3, 0])},
    ]
    report = {name: {"reaction": name} for name in ("x0", "y0", "origin")}
    found = lobatto.solve(solid(mesh, conditions, report), ranks=2)["report"]
    for name, force in [("x0", [-2, 0, 0]), ("y0", [0, -3, 0]), ("origin", [0, 0, -5])]:
        assert found[name] == close(turn @ force)


@pytest.mark.parametrize("plane", ["strain", "stress"])
def test_sides_share_by_traction_at_large_strain(lobatto, plane):
    """The stress is uniform, so each side bears the mean stress times its deformed area."""
    gradient = 10 * GRADIENT[:2, :2]
    sides, deformation = list(sides_of(2)), np.eye(2) + gradient
    held = [{"groups": name, "displacement": [linear(row) for row in gradient]} for name, _, _ in sides]
    report = reports_on([side[0] for side in sides], [0, 0]) | {name: {"mean": name} for name in ("stress", "strain")}
    case = solid(box(3, 2), held, report, {"model": "neo-hookean"}, physics="hyperelasticity", plane=plane)
    found = lobatto.solve(case, ranks=2)["report"]
    xx, yy, _, xy = found["stress"]
    assert abs(xx) > 0.1 * YOUNG
    volume = np.linalg.det(deformation) * np.sqrt(1 + 2 * found["strain"][2])
    for name, normal, centre in sides:
        force = volume * np.array([[xx, xy], [xy, yy]]) @ np.linalg.inv(deformation).T @ normal
        lever = deformation @ centre
        assert [*found[f"f_{name}"], found[f"m_{name}"]] == close([*force, lever[0] * force[1] - lever[1] * force[0]])
