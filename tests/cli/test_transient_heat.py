"""Heat in time."""

import math
from xml.etree import ElementTree

import pytest
import test_vtk as vtk
from runner import CONFIGS, history, only_error, settings
from thermal import bar, ends, everything

ESTIMATES = False

UNIT = {"conductivity": 1, "density": 1, "specific_heat": 1}
HELD = {"held": {"integral": "temperature"}}


def transient(material, boundaries, time, cells=4, degree=6, **more):
    return bar(cells, degree, UNIT | material, boundaries, analysis="transient", time=time, **more)


def wave(time, material=None, stored="1", conducted="1", drift="0"):
    """T = 2 + sin(x + 3 t), where rho c, k and dk/dT are the last three."""
    exact, slope = "(2 + sin(x + 3 * t))", "cos(x + 3 * t)"
    stored, conducted, drift = (f"({text.replace('T', exact)})" for text in (stored, conducted, drift))
    source = f"3 * {stored} * {slope} + {conducted} * sin(x + 3 * t) - {drift} * {slope}^2"
    time = {"end": 1, "initial": "2 + sin(x)"} | time
    case = transient((material or {}) | {"source": source}, ends(exact, exact), time, exact=exact)
    return case | {"solver": {"rtol": 1e-11}, "report": {"out": {"heat_flow": "xmin"}}}


@pytest.mark.parametrize(
    "material, terms",
    [
        ({}, {}),
        ({"conductivity": "2 + t", "density": "1 + x"}, {"stored": "1 + x", "conducted": "2 + t"}),
        ({"conductivity": "T^2", "specific_heat": "T"}, {"stored": "T", "conducted": "T^2", "drift": "2 * T"}),
    ],
)
def test_second_order_in_time(lobatto, material, terms):
    """The boundary values change, which costs many schemes an order in the heat flow."""
    coarse, fine = (lobatto.solve(wave({"step": step}, material, **terms)) for step in (1 / 20, 1 / 40))
    assert math.log2(coarse["errors"]["l2"] / fine["errors"]["l2"]) == pytest.approx(2, abs=0.15)
    flow = eval(terms.get("conducted", "1").replace("^", "**"), {"t": 1, "T": 2 + math.sin(3)}) * math.cos(3)
    assert math.log2((coarse["report"]["out"] - flow) / (fine["report"]["out"] - flow)) > 1.8
    assert (fine["solver"]["newton_iterations"] > 0) == ("drift" in terms)


def test_rate_in_space(lobatto):
    exact = "(1 + t) * sin(x + 2 * y)"
    case = transient({"source": "(6 + 5 * t) * sin(x + 2 * y)"}, [{"groups": "boundary", "temperature": exact}], {})
    case |= {"degree": 2, "exact": exact, "time": {"end": 1, "step": 0.5, "initial": "sin(x + 2 * y)"}}
    coarse, fine = (lobatto.solve(case | {"mesh": {"box": {"cells": [n, n], "shape": "tri"}}}) for n in (4, 8))
    assert math.log2(coarse["errors"]["l2"] / fine["errors"]["l2"]) == pytest.approx(3, abs=0.2)


def test_a_huge_step_lands_on_the_steady_state(lobatto):
    """L-stability, from an initial temperature that is rough and disagrees with the boundary."""
    case = transient({}, ends(0, 1), {"end": 3e8, "step": 1e8, "initial": "x < 0.4 ? 5 : -3"}, report=HELD)
    lobatto.solve(case)
    assert history(lobatto)["held"][1:] == pytest.approx([0.5] * 3, abs=1e-7)


def test_a_quench(lobatto):
    """The jump at t = 0 must not show in the flows of the first steps."""
    case = transient({}, ends(0, 0), {"end": 0.1, "tolerance": 1e-5, "initial": 1}, cells=8)
    summary = lobatto.solve(case | {"report": HELD | {"out": {"heat_flow": "boundary"}}})
    decay = {n: math.exp(-((n * math.pi) ** 2) * 0.1) for n in (1, 3, 5)}
    held = sum(8 / (n * math.pi) ** 2 * factor for n, factor in decay.items())
    assert summary["report"] == pytest.approx({"held": held, "out": 8 * sum(decay.values())}, rel=5e-4)
    assert min(history(lobatto)["out"][1:]) > 0
    assert summary["solver"]["steps"] < 200


def test_adaptive_steps_follow_the_tolerance(lobatto):
    loose, tight = (lobatto.solve(wave({"tolerance": tolerance})) for tolerance in (1e-3, 1e-6))
    assert loose["errors"]["l2"] < 3e-3 and tight["errors"]["l2"] < 3e-5
    assert 4 < tight["solver"]["steps"] / loose["solver"]["steps"] < 14  # the cube root of 1000
    assert tight["solver"]["rejected_steps"] < tight["solver"]["steps"] / 5


def test_adaptive_steps_start_from_rest_and_keep_their_limits(lobatto):
    time = {"end": 8, "tolerance": 1e-4, "max_step": 0.25, "stops": [3.21, 0.5, 11]}
    case = transient({"source": "t < 1 ? 0 : (t - 1)^2"}, [], time, report=HELD)
    assert lobatto.solve(case)["report"]["held"] == pytest.approx(7**3 / 3, rel=2e-3)
    times = history(lobatto)["time"]
    assert {0, 0.5, 3.21, 8} <= set(times) and times[-1] == 8
    assert max(b - a for a, b in zip(times, times[1:])) == pytest.approx(0.25)


@pytest.mark.parametrize("time", [{"step": 0.25}, {"tolerance": 1e-3, "stops": [0.5]}])
def test_a_pulse_puts_in_exactly_its_energy(lobatto, time):
    heating = [{"groups": "xmin", "power": "t < 0.5 ? 8 : 0"}]
    case = transient({"density": 2}, heating, {"end": 1, "initial": 300} | time, report=HELD)
    assert lobatto.solve(case)["report"]["held"] == pytest.approx(302, abs=1e-6)


def test_heat_flows_balance_what_is_stored(lobatto):
    """T = x^2 + 2 t + t x is exact for the scheme, and so is every row, that of t = 0 too."""
    exact = "x^2 + 2 * t + t * x"
    loads = [{"groups": "xmin", "temperature": exact}]
    loads.append({"groups": "xmax", "convection": {"coefficient": "1 + t", "ambient": f"{exact} + (2 + t) / (1 + t)"}})
    case = transient({"source": "x"}, loads, {"end": 1, "step": 0.3, "initial": "x^2"}, cells=3, degree=2)
    lobatto.solve(case | {"report": {side: {"heat_flow": side} for side in ("xmin", "xmax")}}, ranks=2)
    rows = history(lobatto)
    assert rows["time"] == [0, 0.3, 0.6, 0.9, 1] and rows["step"] == [0, 1, 2, 3, 4]
    assert rows["xmin"] == pytest.approx(rows["time"], abs=1e-6)
    assert rows["xmax"] == pytest.approx([-2 - t for t in rows["time"]], abs=1e-6)


def test_the_series_plays_in_order(lobatto):
    pytest.importorskip("vtkmodules")
    summary = lobatto.solve(CONFIGS / "nafems-t3.yaml", *settings(time__step=1, output__every=10), ranks=2)
    frames = ElementTree.parse(lobatto.output / "solution.pvd").findall(".//DataSet")
    assert [float(frame.get("timestep")) for frame in frames] == [0, 10, 20, 30, 32]
    for frame in frames:
        reader = vtk.vtkXMLPUnstructuredGridReader()
        reader.SetFileName(str(lobatto.output / frame.get("file")))
        reader.Update()
        driven = vtk.values(reader.GetOutput(), "temperature")[vtk.positions(reader.GetOutput())[:, 0] > 0.0999]
        assert driven == pytest.approx(100 * math.sin(math.pi * float(frame.get("timestep")) / 40), abs=1e-9)
    assert history(lobatto)["target"][-1] == summary["report"]["target"]
    assert summary["solver"]["steps"] == 32 and summary["solver"]["iterations"] < 32 * 2 * 8


def test_the_tutorials_chip_starts_to_warm_at_its_power_over_its_capacity(lobatto):
    changes = settings(degree=1, time={"end": 1e-5, "step": 1e-5, "initial": 25}, output__fields=[])
    changes += settings(report={"chip": {"mean": "temperature", "groups": "chip"}})
    rise = lobatto.solve(CONFIGS / "power-module.yaml", *changes)["report"]["chip"] - 25
    assert 0.6 < rise / (60 * 1e-5 / (2330 * 705 * 1e-7)) < 1  # the spreader shares the nodes under it


def test_everything_at_once_agrees_across_backends_and_ranks(fast_lobatto):
    case = everything(fast_lobatto.folder, "quad")
    expected = fast_lobatto.solve(case, backend="cpu/ref")["report"]
    assert fast_lobatto.solve(case, ranks=3)["report"] == pytest.approx(expected, rel=1e-9)


def test_everything_at_once_through_hip(standin):
    case = everything(standin.folder, "quad") | {"time": {"end": 0.2, "step": 0.1, "initial": 1}}
    assert standin.solve(case)["report"] == pytest.approx(standin.solve(case, backend="cpu/ref")["report"], rel=1e-9)


@pytest.mark.parametrize(
    "material, boundaries, time, status, words",
    [
        ({"source": "sqrt(0.55 - t)"}, [], {"step": 0.1}, 2, ["with t = 0.5", "source is not finite"]),
        ({}, ends(0, "log(0.5 - t)"), {"step": 0.2, "initial": 0}, 2, ["temperature is not finite"]),
        ({"density": "x - 0.5"}, [], {"step": 0.5}, 2, ["density is -"]),
        ({"source": "2 * T^2"}, [], {"tolerance": 1e-2, "initial": 1}, 3, ["at t = 0.", "runs away"]),
    ],
)
def test_failures_say_when_and_why(lobatto, material, boundaries, time, status, words):
    message = only_error(lobatto.run(transient(material, boundaries, {"end": 1} | time, cells=2, degree=1)), status)
    assert all(word in message for word in words), message
    if status == 3:
        assert lobatto.summary()["status"] == "diverged" and 0.4 < history(lobatto)["time"][-1] < 0.52


def test_guesses_from_earlier_steps_save_iterations_and_change_no_answer(lobatto):
    """A deterministic run makes no such guesses."""
    material = {"conductivity": "1 + T", "source": 1}
    case = transient(material, ends(0, "t"), {"end": 1, "step": 0.025, "initial": 0}, report=HELD)
    guessed, plain = (
        lobatto.solve(case | {"solver": {"preconditioner": "multigrid", "deterministic": fixed}})
        for fixed in (False, True)
    )
    assert guessed["report"] == pytest.approx(plain["report"], rel=1e-8)
    assert guessed["solver"]["iterations"] < 0.6 * plain["solver"]["iterations"]


@pytest.mark.parametrize("density", ["1 + 100 * t", "101 - 100 * t", {"table": [[0, 1], [1, 101]], "of": "t"}])
@pytest.mark.parametrize("time, error", [({"tolerance": 1e-6}, 1e-4), ({"step": 0.5}, 2e-2)])
def test_steps_follow_a_capacity_that_changes_in_time(lobatto, density, time, error):
    """Heat is stored at a constant rate, so the rates alone show no error."""
    material, report = {"density": density, "source": 100}, {"mean": {"mean": "temperature"}}
    case = transient(material, [], {"end": 1, "initial": 0} | time, cells=2, degree=1, report=report)
    assert lobatto.solve(case)["report"]["mean"] == pytest.approx(math.log(101), rel=error)


def test_the_preconditioner_sees_a_conductor_that_cuts_cells(lobatto):
    """With fewer points than the operator it would miss some of it, and take ten times the iterations."""
    material = {"conductivity": "(x - 0.5)^2 + (y - 0.5)^2 < 0.09 ? 1e4 : 1"}
    case = transient(material, ends("t", 0), {"end": 1, "step": 0.25, "initial": 0}, degree=2)
    case |= {"mesh": {"box": {"cells": [20, 20]}}, "solver": {"preconditioner": "direct"}}
    assert lobatto.solve(case)["solver"]["iterations"] < 150


@pytest.mark.parametrize("conductivity", [1, "1 + T"])
def test_a_rank_may_have_no_cells(lobatto, conductivity):
    time = {"end": 1, "step": 0.25, "initial": 0}
    material = {"conductivity": conductivity, "source": 1}
    case = transient(material, [{"groups": "xmin", "temperature": "t / 2"}], time, cells=2, degree=2, report=HELD)
    assert lobatto.solve(case, ranks=3)["report"] == pytest.approx(lobatto.solve(case)["report"], rel=1e-6)
