"""Resistances on inner faces."""

import math

import pytest
import test_vtk as vtk
from cases import root_of
from runner import only_error, settings
from thermal import ends, jointed_mesh

ESTIMATES = False

LAYERS = [{"groups": "left", "conductivity": 1}, {"groups": "right", "conductivity": 10}]


def slab(folder, kind, n, degree, resistance):
    return {
        "mesh": jointed_mesh(folder, kind, n),
        "degree": degree,
        "materials": LAYERS,
        "boundaries": [*ends(100, 0), {"groups": "joint", "resistance": resistance}],
        "solver": {"rtol": 1e-12},
        "report": {
            "out": {"heat_flow": "xmax"},
            "hot_side": {"max": "temperature", "groups": "joint"},
            "cold_side": {"min": "temperature", "groups": "joint"},
        },
        "output": {"fields": []},
    }


@pytest.mark.parametrize(
    "kind, degree, ranks", [("line", 3, 2), ("tri", 4, 3), ("quad", 1, 1), ("hex", 4, 2), ("mixed", 3, 4)]
)
def test_resistances_in_series(lobatto, kind, degree, ranks):
    flux = 100 / (0.5 + 0.25 + 0.05)
    report = lobatto.solve(slab(lobatto.folder, kind, 2, degree, 0.25), ranks=ranks)["report"]
    assert report == pytest.approx({"out": flux, "hot_side": 100 - flux / 2, "cold_side": flux / 20}, rel=1e-9)


def test_a_resistance_is_taken_at_the_mean_temperature(lobatto):
    report = lobatto.solve(slab(lobatto.folder, "quad", 2, 2, "20 / T"), ranks=2)["report"]
    flux = root_of(lambda q: q * (0.55 + 20 / (50 - q / 4 + q / 40)) - 100, 0, 180)
    assert report["out"] == pytest.approx(flux, rel=1e-9)


@pytest.mark.parametrize("kind, ranks", [("tet", 3), ("quad", 4)])
def test_joints_that_cross_give_a_node_four_sides(lobatto, kind, ranks):
    exact = "x + 2 * y + (x > 0.5 ? 0.3 : 0) + (y > 0.5 ? 1.4 : 0)"
    outward = "(x > 0.999999) - (x < 1e-6) + 2 * (y > 0.999999) - 2 * (y < 1e-6)"
    case = {
        "mesh": jointed_mesh(lobatto.folder, kind, 2) | {"refine": 1 if kind == "quad" else 0},
        "degree": 3,
        "materials": [{"conductivity": 1}],
        "boundaries": [
            {"groups": "joint", "resistance": 0.3},
            {"groups": "cross", "resistance": 0.7},
            {"groups": "boundary", "convection": {"coefficient": 1, "ambient": f"{exact} + {outward}"}},
        ],
        "exact": exact,
        "solver": {"rtol": 1e-12},
    }
    assert lobatto.solve(case, ranks=ranks)["errors"]["l2"] < 1e-10


def test_a_joint_that_ends_inside_the_body(lobatto):
    """By symmetry, the weld is at the middle temperature, and each side of the joint loses heat to that through R / 2.
    The joint is one cell wide, so all its vertices are welded, and its other nodes are not."""
    mesh = jointed_mesh(lobatto.folder, "hex", 4, welded=lambda y, z: not 0.25 < y < 0.5)
    case = {"mesh": mesh, "degree": 3, "materials": [{"conductivity": 1}], "solver": {"rtol": 1e-12}}
    case |= {"report": {"in": {"heat_flow": "xmin"}}, "output": {"fields": []}}
    split = case | {"boundaries": [*ends(1, -1), {"groups": "joint", "resistance": 5}]}
    mirror = [{"groups": "weld", "temperature": 0}]
    mirror.append({"groups": "joint", "convection": {"coefficient": 0.8, "ambient": 0}})
    expected = lobatto.solve(case | {"boundaries": ends(1, 1) + mirror})["report"]["in"]
    assert -1.99 < expected < -1.5
    assert lobatto.solve(split, ranks=3)["report"]["in"] == pytest.approx(expected, rel=1e-9)


def test_rates_with_a_resistance_that_varies(lobatto):
    """T = cos(y) exp(x) on the left; the right has the same flux at the joint, and is higher by R times it."""
    shape = "cos(y) * exp(x)"
    errors = []
    for n in (4, 8):
        exact = f"{shape} + (x > 0.5 ? (1 + y) * cos(y) * exp(0.5) : 0)"
        outward = f"{shape} * ((x > 0.999999) - (x < 1e-6)) + ((y > 0.999999) - (y < 1e-6)) * "
        outward += "(-sin(y) * exp(x) + (x > 0.5 ? (cos(y) - (1 + y) * sin(y)) * exp(0.5) : 0))"
        source = "(2 * sin(y) + (1 + y) * cos(y)) * exp(0.5)"
        case = {
            "mesh": jointed_mesh(lobatto.folder, "tri", n),
            "materials": [{"groups": "left", "conductivity": 1}, {"conductivity": 1, "source": source}],
            "boundaries": [
                {"groups": "joint", "resistance": "1 + y"},
                {"groups": "boundary", "convection": {"coefficient": 1, "ambient": f"{exact} + {outward}"}},
            ],
            "exact": exact,
            "solver": {"rtol": 1e-12},
        }
        errors.append(lobatto.solve(case)["errors"]["l2"])
    assert math.log2(errors[0] / errors[1]) == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("smoother", ["jacobi", "schwarz"])
def test_multigrid_sees_the_joint_on_every_level(lobatto, smoother):
    for resistance in (1e-2, 1e4):
        case = slab(lobatto.folder, "quad", 16, 4, resistance)
        case["materials"] = [{"conductivity": 1, "source": "x * y"}]
        summary = lobatto.solve(case, *settings(solver={"smoother": smoother}))
        assert summary["solver"]["iterations"] <= 12


@pytest.mark.parametrize("kind, ranks", [("hex", 2), ("tet", 1)])
def test_a_joint_that_is_all_but_perfect(lobatto, kind, ranks):
    """A smoother that sees its whole conductance takes over a hundred iterations."""
    case = slab(lobatto.folder, kind, 4, 2, 1e-10) | {"solver": {}}
    case["materials"] = [{"conductivity": 1, "source": "200 * y"}]
    summary = lobatto.solve(case, ranks=ranks)
    assert summary["report"]["out"] == pytest.approx(150, rel=1e-7)
    assert summary["solver"]["iterations"] <= 35


def test_the_picture_has_both_temperatures(lobatto):
    pytest.importorskip("vtkmodules")
    case = slab(lobatto.folder, "hex", 2, 2, 1) | {"materials": [{"conductivity": 1}], "output": {}}
    lobatto.solve(case, ranks=2)
    grid = vtk.read(lobatto)
    at_joint = vtk.values(grid, "temperature")[abs(vtk.positions(grid)[:, 0] - 0.5) < 1e-12]
    assert {round(value, 6) for value in at_joint} == {25, 75}


@pytest.mark.parametrize(
    "entry, words",
    [
        ({"groups": "xmax", "resistance": 1}, "between two cells"),
        ({"groups": "joint", "resistance": 1}, "already have a resistance"),
        ({"groups": "joint", "heat_flux": 1}, "two sides"),
        ({"groups": "cross", "resistance": "x - 0.5"}, "resistance is -"),
    ],
)
def test_refusals(lobatto, entry, words):
    case = slab(lobatto.folder, "quad", 2, 2, 1)
    case["boundaries"].append(entry)
    assert words in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize(
    "kind, ranks, initial",
    [
        ("line", 2, "x < 0.5 ? 100 : 0"),
        ("tet", 3, "x <= 0.5000001 ? 100 : 0"),
        ("quad", 1, "50 - 50 * tanh(1e9 * (x - 0.5))"),
    ],
)
def test_each_side_of_a_joint_starts_at_its_own_temperature(lobatto, kind, ranks, initial):
    case = slab(lobatto.folder, kind, 2, 2, 1) | {"analysis": "transient", "report": {"mean": {"mean": "temperature"}}}
    case["materials"] = [{"conductivity": 100, "density": 1, "specific_heat": 1}]
    case["boundaries"] = case["boundaries"][2:]
    case["time"] = {"end": 1, "step": 0.5, "initial": initial}
    assert lobatto.solve(case, ranks=ranks)["report"]["mean"] == pytest.approx(50, rel=1e-8)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("rate", [None, 2])
def test_each_side_of_a_joint_is_fixed_at_its_own_temperature(lobatto, ranks, rate):
    """The jump is the resistance times the flux, which is 1, or grows with t."""
    exact = "x + (x > 0.5 ? 0.3 : 0)" if rate is None else f"{rate} * t * (x + (x > 0.5 ? 0.3 : 0))"
    case = slab(lobatto.folder, "quad", 2, 2, 0.3) | {"materials": [{"conductivity": 1}], "exact": exact}
    case["boundaries"][:2] = [{"groups": "boundary", "temperature": exact}]
    if rate:
        case["materials"][0] |= {"density": 1, "specific_heat": 1, "source": exact.replace("* t ", "")}
        case |= {"analysis": "transient", "time": {"end": 1, "step": 0.5, "initial": 0}}
    assert lobatto.solve(case, ranks=ranks)["errors"]["l2"] < 1e-9
