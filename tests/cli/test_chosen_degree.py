"""The degree that a run chooses, and how it tells of its errors."""

import math
import re

import pytest
from runner import csv_rows, history, only_error, settings


def sine(cells=2, **more):
    """T = sin(pi x) sin(pi y), whose mean is 4 / pi^2."""
    return {
        "mesh": {"box": {"cells": [cells, cells]}},
        "materials": [{"conductivity": 1, "source": "2 * pi^2 * sin(pi * x) * sin(pi * y)"}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "report": {"flux": {"probe": "heat_flux_x", "at": [0.1, 0.4]}, "mean": {"mean": "temperature"}},
    } | more


FLUX = -math.pi * math.cos(0.1 * math.pi) * math.sin(0.4 * math.pi)


def boundary_layer(**more):
    """T = exp(-x / 0.0005), in a cell that is a thousand times as wide."""
    return {
        "mesh": {"box": {"cells": [2, 2]}},
        "materials": [{"conductivity": 1, "reaction": 4e6}],
        "boundaries": [{"groups": "xmin", "temperature": 1}],
        "report": {"q": {"heat_flow": "xmin"}},
    } | more


def shock(**more):
    return {
        "mesh": {"box": {"cells": [4]}},
        "analysis": "transient",
        "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "time": {"end": 0.01, "step": 0.001, "initial": "sin(3 * pi * x)"},
        "report": {"flux": {"probe": "heat_flux_x", "at": [0.05]}},
        "output": {"samples": {"line": {"from": [0], "to": [1], "count": 3}}},
    } | more


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_degree_is_the_lowest_that_is_within_one_percent(lobatto, ranks):
    summary = lobatto.solve(sine(), ranks=ranks)
    passes = summary["adaptation"]
    assert [each["degree"] for each in passes] == list(range(2, summary["degree"] + 1))
    assert passes[-1]["report"] == summary["report"] and passes[-1]["dofs"] == summary["dofs"]
    assert all(each["report_error"]["flux"] > 0.01 * abs(each["report"]["flux"]) for each in passes[:-1])
    assert abs(summary["report"]["flux"] - FLUX) <= summary["report_error"]["flux"] <= 0.01 * abs(FLUX)
    named = lobatto.solve(sine(degree=summary["degree"]), output="named")
    assert named["report"] == pytest.approx(summary["report"], rel=1e-7) and "adaptation" not in named


def test_the_degree_stays_if_it_is_named_or_enough_or_has_no_estimate(lobatto):
    for case in sine(degree=2), sine(cells=24), sine(estimate="none"), sine(report={}), sine(max_dofs=30):
        assert lobatto.solve(case)["degree"] == 2
    process = lobatto.run(sine(estimate="none"))
    assert "have not been estimated" in process.stdout and "+-" not in process.stdout
    assert lobatto.summary()["report_error"] == {"flux": None, "mean": None}


def test_the_completed_case_makes_the_same_choice(lobatto):
    first = lobatto.solve(sine())
    again = lobatto.solve(lobatto.output / "case.yaml", output="again")
    assert (again["degree"], again["report"]) == (first["degree"], first["report"])


def test_a_number_is_printed_to_the_digits_that_it_has(lobatto):
    for degree in 2, 4, 6:
        text = lobatto.run(sine(degree=degree)).stdout
        summary = lobatto.summary()
        value, bar = re.search(r"^  flux +(\S+) \+- (\S+)$", text, re.M).groups()
        error, last_digit = summary["report_error"]["flux"], 10.0 ** -len(value.partition(".")[2])
        assert error <= float(bar) <= error + last_digit and error / 30 <= last_digit <= error / 3
        assert abs(float(value) - summary["report"]["flux"]) <= last_digit / 2


def test_a_report_with_no_correct_digit_is_no_result(lobatto):
    message = only_error(lobatto.run(boundary_layer()), 3)
    assert "report 'q' has no correct digit" in message and "too coarse around (0.25, " in message
    summary = lobatto.summary()
    assert summary["status"] == "inaccurate" and summary["dofs"] <= 11 * summary["adaptation"][0]["dofs"]
    assert abs(summary["report"]["q"] + 2000) <= 3 * summary["report_error"]["q"]
    named = lobatto.run(boundary_layer(degree=2))
    assert named.returncode == 0 and "no correct digit" in named.stderr


@pytest.mark.parametrize("cells", [2, 40, 400, 4000])
def test_the_quick_estimate_sees_a_layer_that_is_thinner_than_a_cell(lobatto, cells):
    summary = lobatto.solve(boundary_layer(mesh={"box": {"cells": [cells]}}, degree=3, estimate="quick"))
    error, bar = abs(summary["report"]["q"] + 2000), summary["report_error"]["q"]
    assert error <= 3 * bar and (cells < 4000 or bar < 0.1)


def test_an_extreme_of_a_body_at_rest_is_judged_against_what_follows(lobatto):
    case = shock(report={"low": {"min": "temperature", "over": "time"}})
    case["time"]["initial"] = 0
    case["materials"][0]["source"] = 1
    assert lobatto.solve(case)["report"]["low"] == pytest.approx(0, abs=1e-9)


def test_a_report_that_should_be_zero_is_judged_by_its_like(lobatto):
    report = {"across": {"probe": "heat_flux_x", "at": [0.5, 0.3]}}
    summary = lobatto.solve(sine(mesh={"box": {"cells": [5, 5], "shape": "tri"}}, report=report))
    assert abs(summary["report"]["across"]) <= summary["report_error"]["across"] < 0.03


def test_a_derived_report_has_the_errors_of_its_operands(lobatto):
    case = sine(degree=3, estimate="quick")
    case["report"] |= {"sum": {"value": "3 * flux - mean"}, "fixed": {"value": "pi"}}
    errors = lobatto.solve(case)["report_error"]
    assert errors["sum"] == pytest.approx(3 * errors["flux"] + errors["mean"]) and errors["fixed"] == 0


def test_eigenvalues_have_estimates_and_choose_the_degree(lobatto):
    case = sine(analysis="modal", modes={"count": 4}, report={})
    case["materials"] = [{"conductivity": 1, "density": 1, "specific_heat": 1}]
    summary = lobatto.solve(case)
    assert summary["degree"] > 2
    for value, error, waves in zip(summary["eigenvalues"], summary["eigenvalue_errors"], [2, 5, 5, 8], strict=True):
        assert abs(value - waves * math.pi**2) <= error <= 0.01 * value


def test_a_sweep_has_the_estimates_and_a_status_for_each_point(lobatto):
    case = boundary_layer(parameters={"r": 1}, sweep={"parameters.r": [1, 4e6]})
    case["materials"][0]["reaction"] = "r"
    assert lobatto.run(case).returncode == 3
    rows = csv_rows(lobatto.output / "sweep.csv", str)
    assert [row["status"] for row in rows] == ["converged", "inaccurate"]
    assert abs(float(rows[0]["q"]) + math.tanh(1)) <= float(rows[0]["q_error"]) < 0.01
    assert [point["report_error"]["q"] for point in lobatto.summary()["sweep"]] == [float(r["q_error"]) for r in rows]


def test_a_transient_keeps_only_its_last_pass(lobatto):
    summary = lobatto.solve(shock())
    assert summary["degree"] > 2
    exact = -3 * math.pi * math.cos(0.15 * math.pi) * math.exp(-9 * math.pi**2 * 0.01)
    assert abs(summary["report"]["flux"] - exact) <= summary["report_error"]["flux"]
    assert history(lobatto)["step"] == list(range(11))
    assert len(csv_rows(lobatto.output / "line.csv")) == 33 and len(list(lobatto.output.glob("*.pvtu"))) == 11


def test_a_restart_goes_on_at_the_degree_that_was_chosen(lobatto):
    case = shock(checkpoint={"every": 2})
    first = lobatto.solve(case)
    process = lobatto.run(case, "--restart", *settings(time__end=0.012))
    assert process.returncode == 0 and "from the checkpoint of step 10" in process.stdout, process.stderr
    assert lobatto.summary()["degree"] == first["degree"]
    whole = lobatto.solve(case, *settings(time__end=0.012, degree=first["degree"]), output="whole")
    assert lobatto.summary()["report"] == pytest.approx(whole["report"], rel=1e-6)


def test_a_scaling_study_never_adapts(lobatto):
    command = [lobatto.command(sine(accuracy=1e-6))[0], "scale", "input.yaml", "--ranks", "1", "--repeats", "1"]
    assert lobatto.execute([*command, "--backend", lobatto.backend, "--output", "study"]).returncode == 0
    assert csv_rows(lobatto.folder / "study" / "scaling.csv")[0]["dofs"] == 25


@pytest.mark.parametrize("degree, layers", [(2, 1), (3, 1), (3, 2), (5, 1)])
def test_the_quick_estimate_sees_that_a_clamped_wall_is_too_stiff(lobatto, degree, layers):
    """Kirchhoff's circular plate sags by q R^4 / (64 D); shear adds 0.005% at this thickness."""
    case = {
        "mesh": {"box": {"cells": [10, layers], "upper": [300, 1]}},
        "physics": "elasticity",
        "plane": "axisymmetric",
        "degree": degree,
        "estimate": "quick",
        "materials": [{"young": 210e3, "poisson": 0.3}],
        "boundaries": [{"groups": "xmax", "displacement": [0, 0]}, {"groups": "ymax", "pressure": 1e-4}],
        "report": {"sag": {"min": "displacement_y"}},
    }
    summary = lobatto.solve(case)
    error = abs(summary["report"]["sag"] + 1e-4 * 300**4 / (64 * 210e3 / (12 * 0.91)))
    assert error / 3 <= summary["report_error"]["sag"] <= 10 * error


def test_a_harmonic_response_chooses_its_degree_too(lobatto):
    """A bar that is driven at omega moves by (p c / (E omega)) tan(omega L / c)."""
    case = {
        "mesh": {"box": {"cells": [2, 1], "upper": [1, 0.1]}},
        "physics": "elasticity",
        "plane": "stress",
        "analysis": "harmonic",
        "frequencies": [7 / (2 * math.pi)],
        "materials": [{"young": 1, "poisson": 0, "density": 1}],
        "boundaries": [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "traction": [1, 0]}],
        "report": {"tip": {"probe": "displacement_x", "at": [1, 0.05]}},
    }
    summary = lobatto.solve(case)
    assert summary["degree"] > 2 and summary["report"]["tip"] == pytest.approx([math.tan(7) / 7], rel=0.01)


def test_the_peak_at_a_point_source_does_not_excuse_a_probe_with_no_digit(lobatto):
    case = {
        "mesh": {"box": {"cells": [4, 4, 4], "lower": [-1, -1, -1]}},
        "max_dofs": 1000,
        "estimate": "quick",
        "materials": [{"conductivity": 1}],
        "points": [{"at": [0, 0, 0], "power": "4 * pi"}],
        "boundaries": [{"groups": "boundary", "temperature": "1 / sqrt(x^2 + y^2 + z^2)"}],
        "report": {"near": {"probe": "temperature", "at": [0.5, 0, 0]}},
    }
    assert "no correct digit" in only_error(lobatto.run(case), 3)
    assert abs(lobatto.summary()["report"]["near"] - 2) > 1
