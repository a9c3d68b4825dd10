"""The cases in configs/, against published or exact values."""

import sys

import pytest
from runner import CONFIGS, ROOT, settings

sys.path.append(str(ROOT / "scripts"))
from validation.table import read_cases  # noqa: E402


def cases(is_large):
    return [pytest.param(case, id=case.name) for case in read_cases() if case.is_large == is_large]


def validate(runner, case):
    summary = runner.solve(CONFIGS / case.file, *case.overrides)
    assert case.checks
    for check in case.checks:
        assert check.passes(summary), f"{check} gave {check.result(summary)}"


@pytest.mark.parametrize("case", cases(is_large=False))
def test_small_case(lobatto, case):
    validate(lobatto, case)


@pytest.mark.parametrize("case", cases(is_large=True))
def test_large_case(fast_lobatto, case):
    validate(fast_lobatto, case)


@pytest.mark.parametrize("degree", [1, 5])
def test_slab(lobatto, degree):
    report = lobatto.solve(CONFIGS / "slab.yaml", *settings(degree=degree))["report"]
    assert report == pytest.approx({"interface": 600 / 46, "flux": 100 / 0.46, "heat_out": 100 / 0.46}, rel=1e-9)


def test_kershaw(fast_lobatto):
    report = fast_lobatto.solve(CONFIGS / "kershaw.yaml", *settings(degree=4))["report"]
    assert report["peak"] == pytest.approx(0.0562128, rel=1e-3)  # by the Fourier series


def test_heat_sink_loses_the_power_of_its_chip(fast_lobatto):
    summary = fast_lobatto.solve(CONFIGS / "heat-sink.yaml", ranks=2)
    report = summary["report"]
    assert report["heat_to_air"] == pytest.approx(45, rel=1e-7)
    assert 25 < report["coolest"] < report["sensor"] < report["chip_mean"] < report["hot_spot"]
    x, y, z = summary["report_at"]["hot_spot"]
    assert [x, y] == pytest.approx([0, 0], abs=1e-12)  # in the chip's middle
    assert -0.001 <= z < -0.00099  # the computed slope at its insulated underside is not quite 0
    plate, pins, chip = 48 * 48 * 3, 36 * 3.14159265 * 2.2**2 * 20, 16 * 16
    assert summary["mesh"]["volume"] == pytest.approx((plate + pins + chip) * 1e-9, rel=1e-2)


@pytest.mark.parametrize("ranks", [1, 3])
def test_heat_balances_on_a_coarse_mesh(lobatto, ranks):
    sides = ["xmin", "xmax", "ymin", "ymax", "zmin", "zmax"]
    case = {
        "mesh": {"box": {"cells": [3, 2, 2], "warp": 0.1}},
        "physics": "heat",
        "materials": [{"conductivity": "1 + x * y", "power": 7, "reaction": 3}],
        "boundaries": [
            {"groups": "xmin", "temperature": "sin(5 * y)"},
            {"groups": "ymin", "temperature": 2},
            {"groups": "xmax", "power": 5},
            {"groups": "ymax", "convection": {"coefficient": "2 + z", "ambient": 1}},
            {"groups": "zmin", "heat_flux": "4 * x"},
        ],
        "solver": {"rtol": 1e-12},
        "report": {side: {"heat_flow": side} for side in [*sides, "boundary"]} | {"held": {"integral": "temperature"}},
    }
    report = lobatto.solve(case, ranks=ranks)["report"]
    assert report["boundary"] == pytest.approx(7 - 3 * report["held"], rel=1e-9)
    assert sum(report[side] for side in sides) == pytest.approx(report["boundary"], rel=1e-9)
    assert [report["xmax"], report["zmin"], report["zmax"]] == pytest.approx([-5, -2, 0], abs=1e-9)
