"""Reports that are derived from others, and extremes over time."""

import math
import random

import pytest
from runner import history, only_error, settings

BAR = {
    "parameters": {"power": 6},
    "mesh": {"box": {"cells": [3, 2], "upper": [2, 1]}},
    "materials": [{"conductivity": 4}],
    "boundaries": [{"groups": "xmin", "power": "power"}, {"groups": "xmax", "temperature": 40}],
    "output": {"fields": []},
}

# The temperature is uniform, and equals t - t^2 / 2.
PULSE = {
    "analysis": "transient",
    "mesh": {"box": {"cells": [2]}},
    "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1, "source": "1 - t"}],
    "time": {"end": 3, "step": 0.25, "initial": 0},
    "report": {
        "now": {"max": "temperature"},
        "peak": {"max": "temperature", "over": "time"},
        "low": {"min": "temperature", "over": "time"},
        "rate": {"value": "now / t"},
        "fall": {"value": "peak - now"},
    },
    "output": {"fields": [], "every": 100},
}


@pytest.mark.parametrize("ranks", [1, 2])
def test_thermal_resistance_of_a_bar(lobatto, ranks):
    report = {
        "hot": {"max": "temperature"},
        "flux": {"mean": "heat_flux"},
        "lost": {"heat_flow": "xmax"},
        "resistance, K/W": {"value": "(hot - 40) / power"},
        "balance": {"value": "lost / flux_x"},
        "twice": {"value": "2 * max(balance, 0.5)"},
    }
    found = lobatto.solve(BAR | {"report": report}, ranks=ranks)["report"]
    assert list(found) == list(report)
    assert [found["resistance, K/W"], found["balance"], found["twice"]] == pytest.approx([0.5, 1, 2], rel=1e-7)


def test_random_formulas_agree_with_python(lobatto):
    choose = random.Random(5)
    report, formulas = {"r0": {"max": "temperature"}}, {}
    for i in range(1, 30):
        a, b = (choose.choice([*report, "power", "1.5"]) for _ in range(2))
        formulas[f"r{i}"] = choose.choice([f"{a} - {b}", f"sin({a}) * {b}", f"{a} / (2 + cos({b}))", f"min({a}, {b})"])
        report[f"r{i}"] = {"value": formulas[f"r{i}"]}
    found = lobatto.solve(BAR | {"report": report})["report"]
    names = found | {"power": 6, "sin": math.sin, "cos": math.cos}
    assert {name: found[name] for name in formulas} == pytest.approx({n: eval(f, names) for n, f in formulas.items()})


def test_entries_of_a_reaction_and_of_a_matrix(lobatto):
    solid = BAR | {
        "physics": "elasticity",
        "plane": "stress",
        "materials": [{"young": 10, "poisson": 0}],
        "boundaries": [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "displacement": [0.1, 0]}],
        "report": {
            "pull": {"reaction": "xmax"},
            "turn": {"moment": "xmax", "about": [0, 0]},
            "stiffness": {"value": "pull_x / 0.1"},
            "lever": {"value": "-turn / pull_x"},
        },
    }
    found = lobatto.solve(solid)["report"]
    assert [found["stiffness"], found["lever"]] == pytest.approx([5, 0.5], rel=1e-7)
    conductor = BAR | {
        "physics": "electric",
        "materials": [{"electrical_conductivity": 4}],
        "boundaries": [{"groups": "xmin", "voltage": 1}, {"groups": "xmax", "voltage": 0}],
        "report": {"g": {"conductance": ["xmin", "xmax"]}, "ohms": {"value": "-1 / g_1_2"}},
    }
    assert lobatto.solve(conductor)["report"]["ohms"] == pytest.approx(0.5, rel=1e-7)


@pytest.mark.parametrize(
    "formula, words",
    [
        ("hott - 40", "Did you mean 'hot'"),
        ("later", "has no value yet"),
        ("bad + 1", "has no value yet"),
        ("flux", "such as flux_x"),
        ("flux_z", "is unknown"),
        ("hot * x", "'x' is unknown"),
        ("hot / t", "'t' is unknown"),
        ("2 * power", "two meanings"),
        ("hot +", "the expression ends"),
        ("exit(1)", "unknown function"),
    ],
)
def test_bad_formula_is_refused_before_the_solve(lobatto, formula, words):
    report = {
        "hot": {"max": "temperature"},
        "flux": {"mean": "heat_flux"},
        "power": {"heat_flow": "xmax"},
        "bad": {"value": formula},
        "later": {"min": "temperature"},
    }
    process = lobatto.run(BAR | {"report": report}, *(["--dry-run"] if "flux" in formula else []))
    assert only_error(process, 2).startswith("input.yaml:")
    assert "in report.bad" in process.stderr and words in process.stderr
    assert "space" not in process.stdout


def test_result_that_is_not_finite_is_null_with_a_notice(lobatto):
    report = {"hot": {"max": "temperature"}, "resistance": {"value": "(hot - 39) / load"}}
    process = lobatto.run(BAR | {"parameters": {"power": 6, "load": 1}, "report": report}, "--set", "parameters.load=0")
    assert process.returncode == 0
    assert process.stderr.count("notice:") == 1 and "'resistance' is not finite" in process.stderr
    assert lobatto.summary()["report"] == {"hot": pytest.approx(43), "resistance": None}
    assert history(lobatto)["resistance"] == [math.inf]


def test_extremes_of_the_whole_history(lobatto):
    summary = lobatto.solve(PULSE)
    expected = {"now": -1.5, "peak": 0.5, "low": -1.5, "rate": -0.5, "fall": 2}
    assert summary["report"] == pytest.approx(expected, abs=1e-6)
    assert summary["report_time"] == {"peak": 1, "low": 3}
    assert summary["report_at"]["peak"] == [0]
    rows = history(lobatto)
    assert rows["peak"] == [max(rows["now"][: i + 1]) for i in range(13)]
    assert math.isnan(rows["rate"][0])
    assert rows["rate"][1:] == pytest.approx([1 - t / 2 for t in rows["time"][1:]], abs=1e-6)


def test_extreme_survives_a_restart_on_other_ranks(lobatto):
    case = PULSE | {"checkpoint": {"every": 1}}
    first = lobatto.solve(case, *settings(time__end=2))
    process = lobatto.run(case, "--restart", ranks=2)
    assert process.returncode == 0 and "checkpoint of step 8" in process.stdout
    summary = lobatto.summary()
    assert summary["report"]["peak"] == first["report"]["peak"] == pytest.approx(0.5, abs=1e-6)
    assert summary["report_time"] == {"peak": 1, "low": 3}


def test_over_needs_an_extreme_and_a_history(lobatto):
    assert "over" in only_error(lobatto.run(PULSE, "--set", "report.now={mean: temperature, over: time}"), 2)
    modal = PULSE | {"analysis": "modal", "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1}]}
    assert "no history" in only_error(lobatto.run(modal), 2)


def test_reports_of_earlier_stages(lobatto):
    later = {"name": "later", "report": {"cold": {"min": "temperature"}, "drop": {"value": "hot - cold"}}}
    case = BAR | {"stages": [{"name": "first", "report": {"hot": {"max": "temperature"}}}, later]}
    assert lobatto.solve(case)["report"]["drop"] == pytest.approx(3, rel=1e-7)
    process = lobatto.run(case, "--set", "stages.later.report.drop.value=hot_x")
    assert "stage 'later'" in only_error(process, 2) and "space" not in process.stdout
