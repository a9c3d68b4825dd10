"""The points of a sweep share their set-up, preconditioners and solutions. Each must still equal a run of its own."""

import json
import random

import pytest
from runner import csv_rows
from thermal import ends, jointed_mesh

ESTIMATES = False

PLATE = {
    "parameters": {"h": 1, "k": 1},
    "mesh": {"box": {"cells": [6, 5], "shape": "tri"}},
    "degree": 3,
    "materials": [{"conductivity": "k", "source": "x * y", "density": 1, "specific_heat": 1}],
    "boundaries": [
        {"groups": "xmin", "temperature": 30},
        {"groups": "ymax", "convection": {"coefficient": "h", "ambient": 20}},
        {"groups": "ymin", "heat_flux": 1},
    ],
    "solver": {"preconditioner": "multigrid"},
    "report": {"mean": {"mean": "temperature"}, "lost": {"heat_flow": "ymax"}, "fed": {"heat_flow": "xmin"}},
    "output": {"fields": []},
}
RING = PLATE | {"mesh": {"box": {"cells": [6, 5], "lower": [1, 0], "upper": [2, 1]}}}
SOLID = PLATE | {
    "physics": "elasticity",
    "plane": "strain",
    "materials": [{"young": "100 * k", "poisson": 0.3, "density": 1}],
    "boundaries": [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "ymax", "pressure": "h"}],
    "report": {"sag": {"min": "displacement_y"}, "peak": {"max": "von_mises"}},
}
TERMINALS = PLATE | {
    "physics": "electric",
    "materials": [{"electrical_conductivity": "k + h * x"}],
    "boundaries": [{"groups": "xmin", "voltage": 0}, {"groups": "xmax", "current": 2}],
    "report": {"volts": {"max": "voltage"}, "g": {"conductance": ["xmin", "xmax"]}},
}
MAGNET = PLATE | {
    "physics": "maxwell",
    "mesh": {"box": {"cells": [2, 2, 2]}},
    "degree": 1,
    "materials": [{"permeability": "k + x", "current_density": [0, 0, "h"]}],
    "boundaries": [{"groups": "boundary", "tangential": [0, 0, 0]}],
    "report": {"energy": {"energy": "all"}, "a": {"mean": "potential_z"}},
}
# For h near 0 it has two stable states, and a point must not stay with the one before it.
BISTABLE = PLATE | {
    "degree": 1,
    "materials": [{"conductivity": 1, "source": "h + T - T^3"}],
    "boundaries": [],
    "solver": {"initial": "k"},
    "report": {"mean": {"mean": "temperature"}},
}
FILM_AND_K = {"parameters.k": [1, 50], "parameters.h": [1, 1.5]}
OF_K = {"parameters.k": [1, 4]}

CASES = {
    "linear": (PLATE, FILM_AND_K),
    "direct": (PLATE | {"solver": {"preconditioner": "direct"}}, FILM_AND_K),
    "petsc": (PLATE | {"solver": {"krylov": "petsc"}}, {"parameters.h": [1, 1.5]}),
    "supports": (PLATE, {"boundaries.0.groups": [["xmin", "ymin"], "xmin"], "quadrature": [4, 6]}),
    "axisymmetric": (RING, {"plane": [None, "axisymmetric"], "parameters.k": [1, 2]}),
    "nonlinear": (PLATE, {"materials.0.conductivity": [1, "1 + T / 10", "2 + T / 10"]}),
    "bistable": (BISTABLE, {"parameters.h": [0.1], "parameters.k": [1, -1, 1]}),
    "transient": (PLATE | {"analysis": "transient", "time": {"end": 0.2, "step": 0.1, "initial": 30}}, OF_K),
    "solid": (SOLID, {"materials.0.poisson": [0.3, 0.48], "parameters.k": [1, 1e9]}),
    "modal": (SOLID | {"analysis": "modal", "modes": {"count": 2}, "report": {}}, OF_K),
    "terminals": (TERMINALS, FILM_AND_K),
    "maxwell": (MAGNET, OF_K),
}


def answers(summary):
    def numbers(value):
        return [number for entry in value for number in numbers(entry)] if isinstance(value, list) else [value]

    return numbers([*summary["report"].values(), summary.get("frequencies", [])])


def iterations(lobatto):
    return [lobatto.summary(f"out/{point['folder']}")["solver"]["iterations"] for point in lobatto.summary()["sweep"]]


def alone(lobatto, case, point, **options):
    changes = [word for key, value in point["set"].items() for word in ("--set", f"{key}={json.dumps(value)}")]
    return lobatto.solve(case, *changes, output="alone", **options)


def compare_with_own_runs(lobatto, case, sweep, tolerance=1e-6, **options):
    points = lobatto.solve(case | {"sweep": sweep}, **options)["sweep"]
    for point in points:
        assert answers(point) == pytest.approx(answers(alone(lobatto, case, point)), rel=tolerance), point["set"]
    return points


@pytest.mark.parametrize("name", CASES)
def test_each_point_equals_a_run_of_its_own(lobatto, name):
    points = compare_with_own_runs(lobatto, *CASES[name])
    assert len({tuple(answers(point)) for point in points}) > 1
    if name == "modal":
        assert [float(row["frequency_2"]) for row in csv_rows(lobatto.output / "sweep.csv", str)] == [
            point["frequencies"][1] for point in points
        ]


def test_stages_with_other_contacts_on_several_ranks(lobatto):
    """Some ranks have neither seam, and must still tell the two spaces apart."""
    mesh = jointed_mesh(lobatto.folder, "quad", 4, welded=lambda y, z: y > 0.5)
    cases = {
        name: {
            "boundaries": [*ends(100, 0), {"groups": name, "resistance": "h"}],
            "report": {name: {"probe": "temperature", "at": [0.3, 0.2]}},
        }
        for name in ("joint", "weld")
    }
    shared = PLATE | {"mesh": mesh, "degree": 2, "boundaries": [], "report": {}}
    stages = [{"name": name} | keys for name, keys in cases.items()]
    last = lobatto.solve(shared | {"stages": stages, "sweep": {"parameters.h": [1, 3]}}, ranks=4)["sweep"][-1]
    for name, keys in cases.items():
        assert last["report"][name] == pytest.approx(alone(lobatto, shared | keys, last)["report"][name], rel=1e-6)


def test_random_jumps_of_many_orders(lobatto):
    choose = random.Random(3)
    conductivities = [f"x < 0.5 ? {10 ** choose.uniform(-4, 4)} : {10 ** choose.uniform(-4, 4)}" for _ in range(6)]
    limited = PLATE | {"solver": {"preconditioner": "multigrid", "max_iterations": 25}}
    compare_with_own_runs(lobatto, limited, {"materials.0.conductivity": conductivities}, 1e-5)


def test_small_smooth_change_beside_a_large_load_is_resolved(lobatto):
    """The last solution meets the tolerance of the next point already."""
    case = PLATE | {
        "mesh": {"box": {"cells": [200]}},
        "materials": [{"conductivity": 1, "source": "h"}],
        "boundaries": [{"groups": "xmin", "temperature": -1}, {"groups": "xmax", "temperature": 1}],
        "report": {"middle": {"probe": "temperature", "at": [0.5]}},
    }
    points = lobatto.solve(case | {"sweep": {"parameters.h": [0, 1e-4]}})["sweep"]
    assert points[1]["report"]["middle"] == pytest.approx(1e-4 / 8, abs=1e-7)


@pytest.mark.parametrize("ranks", [1, 2])
def test_later_points_take_few_iterations(lobatto, ranks):
    process = lobatto.run(PLATE | {"sweep": {"parameters.h": [1 + i / 10 for i in range(14)]}}, ranks=ranks)
    assert process.returncode == 0, process.stderr
    assert process.stdout.count("smoother") == 1  # which is logged for each preconditioner that is set up
    counts = iterations(lobatto)
    assert max(counts[6:]) <= counts[0] / 2, counts
    last = lobatto.summary()["sweep"][-1]
    assert answers(last) == pytest.approx(answers(alone(lobatto, PLATE, last)), rel=1e-6)


def test_deterministic_points_equal_their_own_runs_to_the_bit(lobatto):
    case = PLATE | {"solver": {"preconditioner": "multigrid", "deterministic": True}}
    for point in lobatto.solve(case | {"sweep": {"parameters.h": [1, 1.1]}})["sweep"]:
        assert answers(point) == answers(alone(lobatto, case, point))
