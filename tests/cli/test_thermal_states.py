"""Heat never ends well in a state that cannot exist, and never guesses where a default could be the wrong one."""

import math
import re

import pytest
from runner import history, only_error
from thermal import STEFAN_BOLTZMANN, bar, ends

ESTIMATES = False

MIDDLE = {"middle": {"probe": "temperature", "at": [0.5]}}
SOLID = {"conductivity": 1, "density": 1, "specific_heat": 1}


def heated(source, **more):
    return bar(8, 3, {"conductivity": 1, "source": source}, ends(0, 0), report=MIDDLE, **more)


@pytest.mark.parametrize(
    ("source", "limit", "ranks"),
    [("100 * (1 + 0.2 * T)", math.pi**2 / 20, 1), ("1 + 50 * T", math.pi**2 / 50, 2), ("5 * exp(T)", 3.51383 / 5, 1)],
)
def test_runaway_names_the_load_at_which_it_starts(lobatto, source, limit, ranks):
    """The last limit is Bratu's."""
    message = only_error(lobatto.run(heated(source), ranks=ranks), 3)
    assert float(re.search(r"stability is lost at (\S+) times", message)[1]) == pytest.approx(limit, rel=0.01)
    assert lobatto.summary()["solver"]["reason"] == "unstable"
    assert not lobatto.summary().get("report")


def test_just_short_of_runaway_it_solves(lobatto):
    exact = (1 / math.cos(math.sqrt(9.5) / 2) - 1) / 9.5
    assert lobatto.solve(heated("1 + 9.5 * T"))["report"]["middle"] == pytest.approx(exact, rel=1e-5)


def test_runaway_through_a_face(lobatto):
    loads = [{"groups": "xmin", "temperature": 0}, {"groups": "xmax", "heat_flux": "1 + 2 * T"}]
    assert "lost at 0.5 times" in only_error(lobatto.run(bar(2, 2, {"conductivity": 1}, loads, report=MIDDLE)), 3)


def test_the_upper_branch_is_no_answer(lobatto):
    case = heated("exp(T)", solver={"initial": "4.1 * sin(pi * x)"})
    assert "unstable" in only_error(lobatto.run(case), 3)


@pytest.mark.parametrize(
    ("conductivity", "flow"),
    [("T < 273 ? 2.2 : 0.6", 608), ("T < 100 ? 0.1 : 10", 2009.6), ({"table": [[99, 1], [100, 9], [101, 1]]}, 304)],
)
def test_a_conductivity_that_jumps(lobatto, conductivity, flow):
    """The flow is the integral of k between the ends' temperatures."""
    case = bar(16, 2, {"conductivity": conductivity}, ends(300, 4), report={"q": {"heat_flow": "xmax"}})
    assert lobatto.solve(case)["report"]["q"] == pytest.approx(flow, rel=1e-3)


def test_a_steady_state_below_absolute_zero_fails(lobatto):
    loads = [{"groups": "xmin", "temperature": 20}, {"groups": "xmax", "heat_flux": -500}]
    case = bar(2, 2, {"conductivity": 1}, loads, report=MIDDLE, absolute_zero=-273.15)
    assert "at (1) falls below absolute zero" in only_error(lobatto.run(case), 3)
    assert lobatto.summary()["solver"]["reason"] == "below_absolute_zero"


def test_a_transient_ends_where_it_reaches_absolute_zero(lobatto):
    time = {"end": 10, "step": 1, "initial": 300}
    case = bar(2, 2, SOLID | {"source": -40}, [], report=MIDDLE, analysis="transient", time=time, absolute_zero=0)
    assert "at t = 7.5" in only_error(lobatto.run(case, ranks=2), 3)
    assert history(lobatto)["middle"] == pytest.approx(range(300, 0, -40))


def radiator(ambient, **more):
    loads = [{"groups": "xmin", "heat_flux": 500}]
    loads.append({"groups": "xmax", "radiation": {"emissivity": 0.9, "ambient": ambient}})
    return bar(2, 2, {"conductivity": 200}, loads, report={"face": {"probe": "temperature", "at": [1]}}, **more)


def radiating_temperature(ambient):
    return (ambient**4 + 500 / (0.9 * STEFAN_BOLTZMANN)) ** 0.25


@pytest.mark.parametrize("ambient", [20, 0, 3, -10, 900])
def test_radiation_asks_for_the_scale(lobatto, ambient):
    assert "absolute_zero: -273.15" in only_error(lobatto.run(radiator(ambient)), 2)
    found = lobatto.solve(radiator(ambient, absolute_zero=-273.15))["report"]["face"]
    assert found == pytest.approx(radiating_temperature(ambient + 273.15) - 273.15, rel=1e-7)


@pytest.mark.parametrize("ambient", [293, 300, 1073.15])
def test_what_is_plainly_kelvin_runs_as_it_is(lobatto, ambient):
    assert lobatto.solve(radiator(ambient))["report"]["face"] == pytest.approx(radiating_temperature(ambient), rel=1e-7)


def test_a_given_temperature_below_absolute_zero_is_refused(lobatto):
    assert "below absolute zero" in only_error(lobatto.run(radiator(-10, absolute_zero=0)), 2)


def cooling(ambient, initial):
    return radiator(ambient, analysis="transient", time={"end": 10, "step": 5, "initial": initial}) | {
        "materials": [SOLID | {"density": 1e6}]
    }


@pytest.mark.parametrize(
    "ambient",
    [
        "t < 1 ? 350 : 20",
        {"table": [[0, 300], [3.3, 20], [3.4, 300]], "of": "t"},
        "abs(t - 3.3) < 0.001 ? 20 * x : 300",
        "300 - 280 * exp(-((t - 3.3) / 0.01)^2)",
    ],
)
def test_radiation_asks_for_the_scale_of_later_temperatures(lobatto, ambient):
    assert re.search(r"and 20\S* could be in Celsius", only_error(lobatto.run(cooling(ambient, 350)), 2))


@pytest.mark.parametrize(
    ("ambient", "initial"), [("260 + 20 * sin(t)", 300), ("1073.15 - 33.3 * t", 1073.15), ("t < 10 ? 300 : 20", 300)]
)
def test_kelvin_may_swing_and_drift(lobatto, ambient, initial):
    stated = lobatto.solve(cooling(ambient, initial) | {"absolute_zero": 0})["report"]
    assert lobatto.solve(cooling(ambient, initial))["report"] == pytest.approx(stated)


def test_a_later_temperature_below_absolute_zero_is_refused(lobatto):
    case = cooling("t < 7 ? 300 : -10", 300) | {"absolute_zero": 0}
    assert "-10 is below absolute zero" in only_error(lobatto.run(case, ranks=2), 2)


@pytest.mark.parametrize("constant", [2.0413e-4, 2e-4, 3.4e-6, 4.9e-3, 5.67e-2])
def test_other_units_are_still_units(lobatto, constant):
    assert "could be in Celsius" in only_error(lobatto.run(radiator(20, stefan_boltzmann=constant)), 2)


@pytest.mark.parametrize("load", ["10 * (20 - T)", "T < 20 ? 100 : 0", "-x * max(T - 20, 0)^1.25 - max(T - 20, 0)"])
def test_radiation_asks_for_the_scale_of_an_ambient_in_a_load(lobatto, load):
    case = radiator(300)
    case["materials"][0]["source"] = load
    assert "and 20 could be in Celsius" in only_error(lobatto.run(case, ranks=2), 2)
    case = radiator(300)
    case["boundaries"][0]["heat_flux"] = load
    assert "and 20 could be in Celsius" in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize("load", ["10 * (293 - T)", "100 * (1 + 0.004 * (T - 293))", "-1e6 * exp(-5000 / T)"])
def test_loads_in_kelvin_run_as_they_are(lobatto, load):
    case = radiator(300)
    case["boundaries"][0]["heat_flux"] = load
    assert lobatto.solve(case)["report"] == pytest.approx(lobatto.solve(case | {"absolute_zero": 0})["report"])


def test_steps_stop_where_their_error_can_no_longer_be_measured(lobatto):
    """Beyond 1e154, the square of a norm overflows."""
    time = {"end": 10, "step": 10, "initial": 0}
    material = SOLID | {"source": "x > 0.5 ? 100 * (1 + 0.8 * T) : 0"}
    case = bar(16, 2, material, ends(1000, 0), report=MIDDLE, analysis="transient", time=time)
    reached = re.search(r"runs away: .* it has reached (\S+)", only_error(lobatto.run(case), 3)).group(1)
    assert 1e150 < float(reached) < 1.4e154


def test_a_transient_that_runs_away_says_when(lobatto):
    """It grows as exp(80 t), which overflows before t = 9."""
    time = {"end": 10, "step": 10, "initial": 0}
    case = bar(1, 1, SOLID | {"source": "100 * (1 + 0.8 * T)"}, [], report=MIDDLE, analysis="transient", time=time)
    message = only_error(lobatto.run(case), 3)
    when, reached = re.search(r"runs away: by t = (\S+) it has reached (\S+)", message).groups()
    assert math.log(float(reached)) == pytest.approx(80 * float(when), rel=0.02)
    assert lobatto.summary()["solver"]["reason"] == "unstable"


@pytest.mark.parametrize("zero", ["max(t - 50, 0) - max(t - 50, 0)", "2 * t - t - t", "sin(t / 9) - sin(t / 9)"])
def test_a_switch_that_never_closes(lobatto, zero):
    source = f"{zero} > 0 ? 0 : 1 + 10 * ((t - 73)^2 < 0.25)"
    time = {"end": 100, "step": 10, "initial": 0}
    case = bar(2, 1, SOLID | {"source": source}, [], report=MIDDLE, analysis="transient", time=time)
    assert lobatto.solve(case)["report"]["middle"] == pytest.approx(110)


def from_nothing(material, boundaries):
    return bar(2, 2, SOLID | material, boundaries, report=MIDDLE, analysis="transient", time={"end": 1, "step": 0.5})


@pytest.mark.parametrize(
    ("material", "load"),
    [
        ({}, {"temperature": 293.15}),
        ({}, {"convection": {"coefficient": 1, "ambient": 20}}),
        ({}, {"radiation": {"emissivity": 0.9, "ambient": 293.15}}),
        ({"specific_heat": "1 + T / 300"}, {"heat_flux": 1}),
    ],
)
def test_a_transient_asks_where_it_starts(lobatto, material, load):
    assert "time.initial is missing" in only_error(lobatto.run(from_nothing(material, [{"groups": "xmin"} | load])), 2)


def test_a_conductance_asks_for_its_ambient(lobatto):
    case = bar(2, 2, {"conductivity": 1}, ends(293, 293), report=MIDDLE, points=[{"at": [0.5], "conductance": 4}])
    assert "Add `ambient`" in only_error(lobatto.run(case), 2)
    case["points"][0]["ambient"] = 0
    assert lobatto.solve(case)["report"]["middle"] == pytest.approx(146.5)


def test_a_rise_from_zero_needs_no_initial(lobatto):
    assert lobatto.solve(from_nothing({"source": 3}, []))["report"]["middle"] == pytest.approx(3)


@pytest.mark.parametrize(
    "change",
    [
        {"materials": [{"conductivity": 1, "source": "8 * (1 - exp(-t))"}]},
        {"materials": [{"conductivity": {"table": [[0, 1], [1, 2]], "of": "t"}}]},
        {"boundaries": ends(0, "t")},
        {"points": [{"at": ["t"], "power": 1}]},
    ],
)
def test_time_in_a_steady_run_is_refused(lobatto, change):
    assert "analysis: transient" in only_error(lobatto.run(heated(1) | change), 2)
