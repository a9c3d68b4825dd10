"""Formulas that the quadrature or the nodes miss have a part of their own in a report's error."""

import math
import random

import pytest
from cases import DIMENSIONS, box, unit_mesh

COLD = [{"groups": "boundary", "temperature": 0}]
ENDS = [{"groups": "xmin", "temperature": 400}, {"groups": "xmax", "temperature": 300}]
OUT = {"out": {"heat_flow": "boundary"}}
THROUGH = {"out": {"heat_flow": "xmax"}}
LAYER = "abs(x - 0.52) < 0.01 ? 1e-3 : 1"
ROLLERS = [{"groups": ["xmin", "ymin"], "symmetry": True}]


def case_of(mesh, material, boundaries, report, **keys):
    case = {"mesh": mesh, "degree": 2, "estimate": "quick", "materials": [material], "boundaries": boundaries}
    return case | {"report": report, "output": {"fields": []}} | keys


def heat(mesh, material, boundaries, report, **keys):
    return case_of(mesh, {"conductivity": 1} | material, boundaries, report, **keys)


def solid(material, boundaries, report):
    material = {"young": 100, "poisson": 0} | material
    return case_of(box(4, 4), material, boundaries, report, physics="elasticity", plane="stress")


def spot(width, *centre):
    """A Gaussian whose integral is 1."""
    square = " + ".join(f"({name} - {at!r})^2" for name, at in zip("xyz", centre))
    return f"exp(-({square}) / {width**2!r}) / {(math.sqrt(math.pi) * width) ** len(centre)!r}"


def first_of(value):
    return value[0] if isinstance(value, list) else value


def data_errors(summary):
    return {name: first_of(parts.get("data", 0)) for name, parts in summary["report_error_sources"].items()}


def check(summary, truths, most=30):
    """The part `data` alone must be of the size of the error."""
    for name, truth in truths.items():
        error = abs(first_of(summary["report"][name]) - truth)
        assert error / 3 <= data_errors(summary)[name] <= most * error, name


INSULATED = {"density": 2, "specific_heat": 1}
TRANSIENT = {"analysis": "transient", "time": {"end": 1, "step": 0.25, "initial": 0}}
MEAN = {"mean": {"mean": "temperature"}}
SENSOR = {"T": {"probe": "temperature", "at": [0.75, 0.5, 0.5]}}
NEEDLE = spot(0.002, 0.375)  # it lies between the quadrature points of four cells a side
MOVING = spot(0.002, 0.375, 0.375).replace("(x", "(x - t")

MISSED = {
    "spot on a vertex": (heat(box(8, 8), {"source": spot(0.005, 0.5, 0.5)}, COLD, OUT), {"out": 1}),
    "spot that no point sees": (
        heat(
            box(4),
            {"source": spot(1e-4, 0.375)},
            COLD,
            OUT | {"peak": {"max": "temperature"}, "all": {"integral": "temperature"}, "energy": {"energy": "all"}},
        ),
        {"out": 1, "peak": 15 / 64, "all": 15 / 128, "energy": 15 / 128},
    ),
    "ring": (
        heat(box(4, 4), {"source": spot(0.002, 0.375, 0.375)}, COLD, OUT, plane="axisymmetric"),
        {"out": 0.75 * math.pi},
    ),
    "hat": (heat(box(4), {"source": "200 * max(0, 1 - abs(x - 0.375) / 0.005)"}, COLD, OUT), {"out": 1}),
    "thin layer": (
        heat(box(8, 2, 2), {"conductivity": LAYER}, ENDS, THROUGH | SENSOR),
        {"out": 100 / 20.98, "T": 300 + 25 / 20.98},
    ),
    "thin sheet": (
        heat(box(2, 8), {"conductivity": "abs(y - 0.52) < 0.01 ? 1000 : 1"}, ENDS, THROUGH),
        {"out": 2098},
    ),
    "jump in cells": (
        heat(box(4, 2), {"conductivity": "x < 0.37 ? 1 : 100"}, ENDS, THROUGH),
        {"out": 100 / 0.3763},
    ),
    "patch of flux": (
        heat(
            box(3, 3, 3),
            {},
            [{"groups": "zmax", "heat_flux": "max(abs(x - 0.5), abs(y - 0.5)) < 0.01 ? 2500 : 0"}, *ENDS[:1]],
            {"out": {"heat_flow": "xmin"}},
        ),
        {"out": 1},
    ),
    "patch of a fixed value": (
        heat(
            box(4, 4),
            {},
            [{"groups": "ymax", "temperature": spot(0.01, 0.31)}, {"groups": "ymin", "temperature": 0}],
            MEAN,
        ),
        {"mean": 0.5},
    ),
    "patch of ambient": (
        heat(box(4, 4), {}, [{"groups": "ymax", "convection": {"coefficient": 0.01, "ambient": NEEDLE}}], MEAN),
        {"mean": 1},
    ),
    "patch of pressure": (
        solid(
            {},
            [*ROLLERS, {"groups": "xmax", "pressure": NEEDLE.replace("(x", "(y")}],
            {"support": {"reaction": "xmin"}, "shift": {"mean": "displacement_x"}, "stress": {"mean": "stress_xx"}},
        ),
        {"support": 1, "shift": -0.005, "stress": -1},
    ),
    "hot layer": (
        solid({"expansion": 1e-3, "temperature": NEEDLE}, ROLLERS, {"end": {"probe": "displacement_x", "at": [1, 0]}}),
        {"end": 1e-3},
    ),
    "initial spot": (
        heat(box(4), INSULATED, [], MEAN, **TRANSIENT | {"time": TRANSIENT["time"] | {"initial": spot(0.01, 0.31)}}),
        {"mean": 1},
    ),
    "source that has passed": (
        heat(box(4, 4), INSULATED | {"source": f"t < 0.5 ? {MOVING} : 0"}, [], MEAN, **TRANSIENT),
        {"mean": 0.25},
    ),
}


@pytest.mark.parametrize("name", MISSED)
def test_what_the_solve_misses_is_in_the_estimate(lobatto, name):
    case, truths = MISSED[name]
    check(lobatto.solve(case), truths)


@pytest.mark.parametrize("kind", ["line", "tri", "tet", "hex", "prism", "pyramid"])
def test_a_spot_anywhere_is_weighed_in_any_cell(lobatto, kind):
    draw = random.Random(kind)
    source = spot(10 ** draw.uniform(-3, -2), *(draw.uniform(0.2, 0.8) for _ in range(DIMENSIONS[kind])))
    summary = lobatto.solve(heat(unit_mesh(lobatto.folder, kind, 2, warp=0.05), {"source": source}, COLD, OUT))
    assert 0.9 < data_errors(summary)["out"] / abs(summary["report"]["out"] - 1) < 1.5


def test_an_eigenvalue_has_the_error_of_a_missed_mass(lobatto):
    material = {"density": f"1 + 0.1 * {spot(0.002, 0.5)}", "specific_heat": 1}
    summary = lobatto.solve(heat(box(5), material, COLD, {}, analysis="modal", modes={"count": 1}))
    truth = 2.85774**2  # k tan(k / 2) = 20
    assert 1 / 3 < summary["eigenvalue_errors"][0] / (summary["eigenvalues"][0] - truth) < 3


RESOLVED = {
    "smooth": (box(4, 4), {"source": "sin(pi * x) * exp(y) / (2 + x)", "conductivity": "1 + sqrt(1 + x)"}),
    "jump on faces": (box(4, 4, 4), {"conductivity": "max(abs(x - 0.5), abs(y - 0.5)) < 0.25 ? 1000 : 1"}),
    "jump on diagonals": (box(4, 4, shape="tri"), {"conductivity": "x < y ? 1000 : 1"}),
    "wide spot": (box(16, 16), {"source": spot(0.15, 0.4, 0.6)}),
    "insulation along the flow": (box(2, 8), {"conductivity": "abs(y - 0.52) < 1e-5 ? 1e-9 : 1"}),
}


@pytest.mark.parametrize("name", RESOLVED)
def test_what_the_mesh_resolves_adds_nothing(lobatto, name):
    summary = lobatto.solve(heat(*RESOLVED[name], ENDS, THROUGH | MEAN))
    for report, error in data_errors(summary).items():
        assert error < 1e-4 * summary["report"][report]


def test_a_sample_of_many_rough_cells_is_the_same_on_several_ranks(lobatto):
    case = heat(box(8, 240), {"conductivity": LAYER}, ENDS, THROUGH, degree=1, quadrature=4)
    one, three = (lobatto.solve(case, output=f"out{ranks}", ranks=ranks) for ranks in (1, 3))
    check(one, {"out": 100 / 20.98}, most=3)
    assert data_errors(three) == pytest.approx(data_errors(one), rel=1e-5)


def test_accuracy_finds_a_source_that_the_first_mesh_misses(lobatto):
    summary = lobatto.solve(heat(box(4, 4), {"source": spot(0.002, 0.375, 0.375)}, COLD, OUT, accuracy=1e-3))
    assert summary["adaptation"][0]["report"]["out"] < 1e-6
    assert summary["report"]["out"] == pytest.approx(1, rel=1e-3)
