"""The quick estimate of the error that the mesh and the degree cause, against exact solutions."""

import math
import random

import pytest

QUICK = {"estimate": "quick", "output": {"fields": []}}
CELLS = {"line": [6], "quad": [5, 4], "tri": [5, 4], "hex": [3, 3, 3], "tet": [3, 3, 3]}


def box(shape, **keys):
    return {"box": {"cells": CELLS[shape], "shape": shape, **keys}}


def ratio(summary, name, exact):
    value, estimate = summary["report"][name], summary["report_error"][name]
    if isinstance(exact, list):
        return math.hypot(*estimate) / math.dist(value, exact)
    return estimate / abs(value - exact)


def waves(shape, degree, numbers):
    """T is the product of sin(n pi x) over the axes."""
    product = "*".join(f"sin({n}*pi*{axis})" for n, axis in zip(numbers, "xyz"))
    return QUICK | {
        "mesh": box(shape),
        "degree": degree,
        "materials": [{"conductivity": 1, "source": f"{sum(n * n for n in numbers)}*pi^2*{product}"}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "report": {"energy": {"energy": "all"}},
    }


def energy_of_waves(numbers):
    return math.pi**2 * sum(n * n for n in numbers) / 2 ** (len(numbers) + 1)


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize("shape", CELLS)
def test_the_energys_error_is_found_at_odd_and_even_degrees(lobatto, shape, degree):
    numbers = [2, 1, 1][: len(CELLS[shape])]
    summary = lobatto.solve(waves(shape, degree, numbers) | {"solver": {"rtol": 1e-11}})
    assert 0.5 < ratio(summary, "energy", energy_of_waves(numbers)) < 8


@pytest.mark.parametrize("seed", range(4))
def test_no_probe_is_off_by_much_more_than_its_estimate(lobatto, seed):
    chance = random.Random(seed)
    places = [[chance.random(), chance.random()] for _ in range(8)]
    case = waves(["quad", "tri"][seed % 2], chance.randint(1, 4), [1, 2])
    case["mesh"]["box"]["warp"] = chance.uniform(0, 0.1)
    exact = {}
    for i, (x, y) in enumerate(places):
        case["report"][f"t{i}"] = {"probe": "temperature", "at": [x, y]}
        case["report"][f"q{i}"] = {"probe": "heat_flux", "at": [x, y]}
        exact[f"t{i}"] = math.sin(math.pi * x) * math.sin(2 * math.pi * y)
        exact[f"q{i}"] = [
            -math.pi * math.cos(math.pi * x) * math.sin(2 * math.pi * y),
            -2 * math.pi * math.sin(math.pi * x) * math.cos(2 * math.pi * y),
        ]
    summary = lobatto.solve(case)
    ratios = sorted(ratio(summary, name, value) for name, value in exact.items())
    assert ratios[0] > 1 / 3
    assert ratios[len(ratios) // 2] < 10


@pytest.mark.parametrize("shape", ["quad", "tri"])
def test_pure_bending_is_exact_at_degree_2(lobatto, shape):
    case = QUICK | {
        "mesh": {"box": {"cells": [6, 1], "shape": shape, "lower": [0, -0.5], "upper": [6, 0.5]}},
        "physics": "elasticity",
        "plane": "stress",
        "degree": 2,
        "materials": [{"young": 1, "poisson": 0.3}],
        "boundaries": [
            {"groups": "xmin", "displacement": [0, "-0.15*y^2"]},
            {"groups": "xmax", "traction": ["y", 0]},
        ],
        "report": {"tip": {"probe": "displacement_y", "at": [6, 0]}, "peak": {"max": "stress_xx"}},
    }
    summary = lobatto.solve(case)
    assert summary["report"] == pytest.approx({"tip": -18, "peak": 0.5}, rel=1e-6)
    assert max(summary["report_error"].values()) < 1e-5


def test_a_jump_of_the_material_is_no_error(lobatto):
    case = QUICK | {
        "mesh": {"box": {"cells": [4, 4]}},
        "degree": 2,
        "materials": [{"conductivity": "y < 0.5 ? 1 : 100"}],
        "boundaries": [{"groups": "xmin", "temperature": 1}, {"groups": "xmax", "temperature": 0}],
        "report": {"out": {"heat_flow": "xmax"}},
    }
    summary = lobatto.solve(case)
    assert summary["report"]["out"] == pytest.approx(50.5)
    assert summary["report_error"]["out"] < 1e-5


def test_only_a_reaction_that_the_loads_do_not_settle_has_an_error(lobatto):
    case = QUICK | {
        "mesh": {"box": {"cells": [4, 2], "upper": [2, 1]}},
        "physics": "elasticity",
        "plane": "stress",
        "degree": 2,
        "materials": [{"young": 1, "poisson": 0.3, "body_force": [0, "-x"]}],
        "boundaries": [{"groups": ["xmin", "xmax"], "displacement": [0, 0]}],
        "report": {"both": {"reaction": ["xmin", "xmax"]}, "left": {"reaction": "xmin"}},
    }
    coarse, fine = lobatto.solve(case), lobatto.solve(case | {"degree": 8}, output="fine")
    assert max(coarse["report_error"]["both"]) < 1e-6
    assert math.hypot(*coarse["report_error"]["left"]) > math.dist(coarse["report"]["left"], fine["report"]["left"]) / 3


def test_the_modes_of_a_cavity(lobatto):
    case = QUICK | {
        "mesh": box("hex"),
        "physics": "maxwell",
        "analysis": "modal",
        "modes": {"count": 1},
        "degree": 2,
        "materials": [{"permeability": 1, "permittivity": 1}],
        "boundaries": [{"groups": "boundary", "tangential": [0, 0, 0]}],
    }
    summary = lobatto.solve(case)
    assert 0.5 < summary["eigenvalue_errors"][0] / abs(summary["eigenvalues"][0] - 2 * math.pi**2) < 8


def test_a_capacitance_has_an_error_though_no_voltage_is_applied(lobatto):
    """C is the integral of 1 / permittivity, to the power of -1."""
    case = QUICK | {
        "mesh": {"box": {"cells": [4, 2]}},
        "physics": "electrostatic",
        "degree": 1,
        "materials": [{"permittivity": "exp(2*x)"}],
        "boundaries": [{"groups": "xmin", "voltage": 0}, {"groups": "xmax", "voltage": 0}],
        "report": {"c": {"capacitance": ["xmax"]}},
    }
    summary = lobatto.solve(case)
    error = abs(summary["report"]["c"][0][0] - 2 / (1 - math.exp(-2)))
    assert 1 / 3 < summary["report_error"]["c"][0][0] / error < 10


def test_a_layer_that_is_thinner_than_a_cell_shows_in_the_flow(lobatto):
    case = QUICK | {
        "mesh": {"box": {"cells": [10], "upper": [0.1]}},
        "analysis": "transient",
        "degree": 2,
        "materials": [{"conductivity": 1, "density": 2000, "specific_heat": 1000}],
        "boundaries": [{"groups": "xmin", "temperature": 1000}],
        "time": {"end": 1, "initial": 20, "tolerance": 1e-4},
        "report": {"q": {"heat_flow": "xmin"}},
    }
    assert ratio(lobatto.solve(case), "q", -980 * math.sqrt(2e6 / math.pi)) > 1 / 3


@pytest.mark.parametrize("shape", ["hex", "tet"])
def test_the_estimates_do_not_depend_on_the_ranks(lobatto, shape):
    case = QUICK | {
        "mesh": {"box": {"cells": [4, 3, 2], "shape": shape}},
        "degree": 2,
        "materials": [{"conductivity": "x < 0.5 ? 1 : 5", "source": "1 + y*z"}],
        "boundaries": [
            {"groups": "xmin", "temperature": 0},
            {"groups": "xmax", "convection": {"coefficient": 2, "ambient": 0}},
        ],
        "report": {
            "energy": {"energy": "all"},
            "out": {"heat_flow": "xmax"},
            "mean": {"mean": "temperature", "groups": "ymax"},
            "flux": {"probe": "heat_flux_y", "at": [0.3, 0.45, 0.6]},
        },
    }
    one, three = lobatto.solve(case), lobatto.solve(case, ranks=3, output="three")
    assert three["report_error"]["energy"] == pytest.approx(one["report_error"]["energy"], rel=1e-4)
    assert three["report_error"] == pytest.approx(one["report_error"], rel=0.1)


def test_a_stress_with_no_strain_is_exact(lobatto):
    case = QUICK | {
        "mesh": {"box": {"cells": [3, 2], "warp": 0.05}},
        "physics": "elasticity",
        "plane": "stress",
        "degree": 2,
        "materials": [{"young": 7, "poisson": 0.3, "expansion": 1e-3, "temperature": 100}],
        "boundaries": [{"groups": ["xmin", "xmax", "ymin", "ymax"], "symmetry": True}],
        "report": {"stress": {"mean": "stress_xx"}},
    }
    summary = lobatto.solve(case)
    assert summary["report"]["stress"] == pytest.approx(-1)
    assert summary["report_error"]["stress"] < 1e-6
