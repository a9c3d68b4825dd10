"""Loads that follow the time, without inertia."""

import re

import pytest
from runner import history, only_error, settings
from solids import ring, solid

BOX = {"box": {"cells": [2, 1], "upper": [2, 1]}}
HELD = {"groups": "xmin", "displacement": [0, 0]}
REPORT = {"held": {"reaction": "xmin"}, "turn": {"moment": "xmin", "about": [0, 0]}, "peak": {"max": "von_mises"}}


def in_time(case, end=2, step=1):
    return case | {"analysis": "quasistatic", "time": {"end": end, "step": step}}


def at(case, time):
    """The steady case with the loads of this time."""
    if isinstance(case, dict):
        return {key: at(value, time) for key, value in case.items()}
    if isinstance(case, list):
        return [at(value, time) for value in case]
    return re.sub(r"\bt\b", str(time), case) if isinstance(case, str) else case


def flat(report):
    return [number for value in report.values() for number in (value if isinstance(value, list) else [value])]


@pytest.mark.parametrize("physics", ["elasticity", "hyperelasticity"])
def test_an_elastic_body_ends_as_under_its_last_loads(lobatto, physics):
    loads = [
        HELD,
        {"groups": "xmax", "force": ["1 + t", "0.2 * sin(t)"]},
        {"groups": "ymax", "pressure": "0.1 * t * x"},
        {"groups": "ymin", "displacement": {"y": "0.01 * t * x"}},
    ]
    material = {"young": "200 - T", "density": 1, "expansion": 1e-3, "temperature": "5 * t * (1 + y)"}
    case = solid(BOX, loads, REPORT, material, plane="strain", gravity=[0, "-t"], physics=physics)
    case["points"] = [{"at": [1, 0.5], "force": ["t", 0]}]
    if physics == "elasticity":
        loads.append({"groups": "xmax", "moment": "0.3 * t^2"})
        case["spin"] = {"rate": "t / 2"}
    steady = lobatto.solve(at(case, 2), output="steady")["report"]
    assert flat(lobatto.solve(in_time(case), ranks=2)["report"]) == pytest.approx(flat(steady), rel=1e-7)
    assert history(lobatto)["time"] == [0, 1, 2]


def test_a_bearing_force_turns(lobatto):
    loads = [{"groups": "outer", "displacement": [0, 0]}, {"groups": "inner", "bearing": ["1 - t", "t"]}]
    case = solid(ring(lobatto.folder, 2, 2), loads, {"held": {"reaction": "outer"}}, plane="stress")
    lobatto.solve(in_time(case))
    rows = history(lobatto)
    assert rows["held_x"] + rows["held_y"] == pytest.approx([-1, 0, 1, 0, -1, -2], abs=1e-9)


def test_a_row_at_a_jump_has_the_loads_of_its_own_time(lobatto):
    case = solid(BOX, [HELD, {"groups": "xmax", "force": ["t < 1 ? 1 : 3", 0]}], REPORT, plane="stress")
    lobatto.solve(in_time(case))
    assert history(lobatto)["held_x"] == pytest.approx([-1, -3, -3])


def test_a_column_buckles_at_the_time_of_eulers_load(lobatto):
    mesh = {"box": {"cells": [6, 1], "upper": [30, 1]}}
    loads = [HELD, {"groups": "xmax", "force": ["-0.01 * t", 0]}]
    case = solid(mesh, loads, material={"poisson": 0}, plane="stress", physics="hyperelasticity", degree=3)
    message = only_error(lobatto.run(in_time(case, 6, 2)), 3)
    assert float(re.search(r"beyond t = ([\d.]+)", message)[1]) == pytest.approx(4.5693, rel=3e-3)
    assert history(lobatto)["time"] == [0, 2, 4]


def test_a_restart_goes_on_to_a_later_end(lobatto):
    loads = [HELD, {"groups": "xmax", "displacement": {"x": "0.1 * t"}}]
    case = in_time(solid(BOX, loads, REPORT, plane="strain", physics="hyperelasticity", checkpoint={"every": 1}), 4)
    lobatto.solve(case, output="whole")
    lobatto.solve(case, *settings(time__end=2))
    lobatto.solve(case, "--restart")
    assert history(lobatto)["held_x"] == pytest.approx(history(lobatto, "whole")["held_x"], rel=1e-9)


def test_a_modulus_that_leaves_its_range_is_named(lobatto):
    case = solid(BOX, [HELD, {"groups": "xmax", "force": [1, 0]}], material={"young": "1.5 - t"}, plane="stress")
    assert "young is" in only_error(lobatto.run(in_time(case)), 2)


def test_a_tolerance_is_refused(lobatto):
    case = in_time(solid(BOX, [HELD], plane="stress")) | {"time": {"end": 1, "tolerance": 1e-3}}
    assert "time.tolerance does not work with a quasistatic analysis" in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize("hardening", [500, 2000, 5000])
def test_a_yielded_body_rests_while_its_load_is_held(lobatto, hardening):
    loads = [{"groups": ["xmin", "ymin"], "symmetry": True}, {"groups": "ymax", "pressure": "350 * min(t, 1)"}]
    material = {"young": 200e3, "yield": 250, "hardening": hardening}
    case = solid({"box": {"cells": [2, 2]}}, loads, {"top": {"min": "displacement_y"}}, material, plane="stress")
    lobatto.solve(in_time(case | {"solver": {}}, 3, 0.5))
    assert history(lobatto)["top"][2:] == pytest.approx([-350 / 200e3 - 100 / hardening] * 5, rel=1e-6)
