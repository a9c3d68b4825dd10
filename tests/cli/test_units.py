"""A heat case gives the same answer whatever its units, and wherever its scale of temperature has its zero."""

import random

import pytest
from runner import history
from thermal import STEFAN_BOLTZMANN, jointed_mesh

ESTIMATES = False


def random_case(folder, seed, zero=0.0, degree=1.0, metre=1.0, second=1.0, joule=1.0):
    """The same physical case for each seed. A temperature reads zero + degree * kelvin, and so on."""
    draw = random.Random(seed)
    watt = joule / second
    conductance = watt / metre**2 / degree
    kelvin = f"((T - {zero!r}) / {degree!r})"

    def temperature():
        return zero + degree * draw.uniform(290, 320)

    materials = []
    for name in ("left", "right"):
        slope = f" * (1 + 0.01 * ({kelvin} - 300))" if seed % 2 else ""
        conductivity = f"{conductance * metre * 10 ** draw.uniform(-1, 3)!r}{slope}"
        materials.append({"groups": name, "conductivity": conductivity, "power": watt * draw.uniform(0, 5)})
    boundaries = [
        {"groups": "xmin", "temperature": temperature()},
        {"groups": "joint", "resistance": draw.uniform(0.01, 1) / conductance},
        {"groups": "xmax", "convection": {"coefficient": conductance * draw.uniform(1, 50), "ambient": temperature()}},
    ]
    case = {
        "mesh": jointed_mesh(folder, draw.choice(["hex", "prism", "pyramid"]), 2, warp=0.05) | {"scale": metre},
        "materials": materials,
        "boundaries": boundaries,
        "report": {"hot": {"max": "temperature"}, "flux": {"mean": "heat_flux_x"}},
        "output": {"fields": []},
    }
    case["report"] |= {side: {"heat_flow": side} for side in ("xmin", "xmax")}
    if seed % 3 == 1:
        boundaries.append({"groups": "xmax", "radiation": {"emissivity": 0.8, "ambient": temperature()}})
        case |= {"absolute_zero": zero, "stefan_boltzmann": STEFAN_BOLTZMANN * conductance / degree**3}
    if seed >= 3:
        for material in materials:
            material |= {"density": 10 / metre**3, "specific_heat": joule / degree * draw.uniform(1, 5)}
        materials[0]["power"] = f"t < {0.37 * second!r} ? {50 * watt!r} : 0"
        time = {"end": second, "step": second / 4, "initial": boundaries[0]["temperature"]}
        case |= {"analysis": "transient", "time": time}
    return case


def in_si(lobatto, seed, zero=0.0, degree=1.0, metre=1.0, second=1.0, joule=1.0):
    case = random_case(lobatto.folder, seed, zero, degree, metre, second, joule)
    report = lobatto.solve(case)["report"]
    watt = joule / second
    flows = history(lobatto)["xmin"] if "time" in case else [report["xmin"]]
    rise = (report["hot"] - zero) / degree - 280
    return [rise, report["flux"] * metre**2 / watt, *(q / watt for q in [report["xmax"], *flows])]


@pytest.mark.parametrize("seed", range(6))
def test_the_answer_is_the_same_in_any_units(lobatto, seed):
    draw = random.Random(seed)
    expected = in_si(lobatto, seed)
    same = pytest.approx(expected, abs=1e-5 * max(map(abs, expected)))
    assert in_si(lobatto, seed, zero=draw.choice([-273.15, 1e6, -1e7])) == same
    units = {name: 10 ** draw.uniform(-6, 6) for name in ("degree", "metre", "second", "joule")}
    assert in_si(lobatto, seed, zero=-459.67 * units["degree"], **units) == same


@pytest.mark.parametrize("wall", [0, 293.15, 1e9])
def test_a_small_rise_over_a_warm_wall(lobatto, wall):
    case = {
        "mesh": {"box": {"cells": [3, 3, 3], "upper": [0.1, 0.1, 0.001], "shape": "tet"}},
        "materials": [{"conductivity": 400, "power": 0.01}],
        "boundaries": [{"groups": "zmin", "temperature": wall}],
        "report": {"peak": {"max": "heat_flux_magnitude"}, "out": {"heat_flow": "zmin"}},
        "output": {"fields": []},
    }
    assert lobatto.solve(case)["report"] == pytest.approx({"peak": 1, "out": 0.01}, rel=1e-5)
