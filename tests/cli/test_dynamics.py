"""Solids with inertia, against closed forms and Turek and Hron's flag."""

import math

import numpy as np
import pytest
from cases import DIMENSIONS, unit_mesh
from runner import CONFIGS, history, only_error, settings
from solids import solid

ESTIMATES = False

OMEGA = math.pi / 2  # of the first mode of a unit bar with unit wave speed
UNIT = {"young": 1, "poisson": 0, "density": 1}


def bar(time, boundaries=(), report=None, **others):
    mesh = {"box": {"cells": [3, 1], "upper": [1, 0.25]}}
    held = [{"groups": "xmin", "displacement": [0, 0]}, *boundaries]
    report = {"tip": {"probe": "displacement_x", "at": [1, 0.1]}} | (report or {})
    return solid(mesh, held, report, UNIT, analysis="transient", plane="stress", degree=4, time=time, **others)


def first_mode(**time):
    return {"initial_velocity": ["sin(pi * x / 2)", 0], "end": 3} | time


def largest_error(lobatto, exact, column="tip"):
    rows = history(lobatto)
    return np.abs(np.array(rows[column]) - exact(np.array(rows["time"]))).max()


@pytest.mark.parametrize("radius", [0, 0.5, 1])
def test_the_steps_are_of_second_order(lobatto, radius):
    errors = []
    for step in (0.2, 0.1):
        lobatto.solve(bar(first_mode(step=step, spectral_radius=radius)))
        errors.append(largest_error(lobatto, lambda t: np.sin(OMEGA * t) / OMEGA))
    assert errors[1] < 3e-3 and errors[0] / errors[1] == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("damping", [{"mass": 0.4}, {"stiffness": 0.1}, {"mass": 0.2, "stiffness": 0.05}])
def test_rayleighs_damping(lobatto, damping):
    decay = (damping.get("mass", 0) + damping.get("stiffness", 0) * OMEGA**2) / 2
    omega = math.sqrt(OMEGA**2 - decay**2)
    lobatto.solve(bar(first_mode(step=0.05), report={"held": {"reaction": "xmin"}}, damping=damping))
    assert largest_error(lobatto, lambda t: np.exp(-decay * t) * np.sin(omega * t) / omega) < 5e-4

    def reaction(t):
        rate = np.cos(omega * t) - decay / omega * np.sin(omega * t)
        return -0.25 * OMEGA * np.exp(-decay * t) * (np.sin(omega * t) / omega + damping.get("stiffness", 0) * rate)

    assert largest_error(lobatto, reaction, "held_x") < 5e-4


def test_the_spectral_radius_is_what_a_step_leaves_of_a_fast_vibration(lobatto):
    lobatto.solve(bar({"initial": ["sin(pi * x / 2)", 0], "end": 4e4, "step": 1e4, "spectral_radius": 0.6}))
    tip = np.abs(history(lobatto)["tip"])
    assert tip[-1] / tip[-2] == pytest.approx(0.6, rel=0.1)


@pytest.mark.parametrize("ranks", [1, 3])
def test_energy_is_conserved_without_damping(lobatto, ranks):
    report = {"strain": {"energy": "all"}, "kinetic": {"integral": "kinetic_energy"}}
    case = bar({"end": 3, "step": 0.1, "spectral_radius": 1}, [{"groups": "xmax", "force": [0.5, 0]}], report)
    lobatto.solve(case, ranks=ranks)
    rows = {name: np.array(column) for name, column in history(lobatto).items()}
    assert rows["strain"] + rows["kinetic"] == pytest.approx(0.5 * rows["tip"], abs=1e-4 * rows["strain"].max())


def test_a_tumbling_block_keeps_its_energy_and_its_momentum(lobatto):
    report = {"strain": {"energy": "all"}, "kinetic": {"integral": "kinetic_energy"}, "drift": {"mean": "velocity"}}
    case = solid({"box": {"cells": [1, 1]}}, [], report, {"young": 5, "density": 1}, plane="strain")
    case |= {"physics": "hyperelasticity", "analysis": "transient"}
    errors = []
    for step in (0.1, 0.05):
        time = {"end": 2, "step": step, "initial_velocity": ["0.3 - (y - 0.5)", "x - 0.5"], "spectral_radius": 1}
        summary = lobatto.solve(case | {"time": time})
        rows = history(lobatto)
        errors.append(np.abs(np.add(rows["strain"], rows["kinetic"]) / (0.3**2 / 2 + 1 / 12) - 1).max())
    assert max(rows["strain"]) > 1e-3
    assert errors[1] < 1e-3 and errors[0] / errors[1] == pytest.approx(4, rel=0.1)
    assert summary["report"]["drift"] == pytest.approx([0.3, 0], abs=1e-9)
    assert len(summary["solver"]["newton_residuals"]) <= 5


@pytest.mark.parametrize("kind", ["tri", "tet", "mixed"])
def test_a_support_that_accelerates_carries_the_whole_mass(lobatto, kind):
    rest = [0] * (DIMENSIONS[kind] - 1)
    # The body force matches the support's acceleration, so the body moves as one and the support is idle.
    material = {"density": 2, "body_force": ["2 * 6 * t", *rest]}
    report = {"held": {"reaction": "side"}, "rate": {"mean": "acceleration_x"}, "moved": {"min": "displacement_x"}}
    mesh = unit_mesh(lobatto.folder, kind, 2 if kind == "mixed" else 1) | {"groups": {"side": {"faces": "x < 1e-6"}}}
    case = solid(mesh, [{"groups": "side", "displacement": ["t^3", *rest]}], report, material, analysis="transient")
    case |= {"time": {"end": 1, "step": 0.05}} | ({"plane": "strain"} if len(rest) == 1 else {})
    found = lobatto.solve(case)["report"]
    assert [found["moved"], found["rate"]] == pytest.approx([1, 6], rel=1e-2)
    assert abs(found["held"][0]) < 0.12


def test_a_ring_breathes_at_its_own_frequency(lobatto):
    mesh = {"box": {"cells": [1, 1], "lower": [0.995, 0], "upper": [1.005, 0.01]}}
    case = solid(mesh, [], {"tip": {"mean": "displacement_x"}}, UNIT, plane="axisymmetric", analysis="transient")
    lobatto.solve(case | {"time": {"end": 4, "step": 0.1, "initial_velocity": [1, 0]}})
    assert largest_error(lobatto, np.sin) < 2e-3


def test_steps_land_on_a_pulse_that_lies_between_rows(lobatto):
    pulse = {"groups": "xmax", "force": ["abs(t - 0.52) < 1e-4 ? 1250 : 0", 0]}
    case = bar({"end": 1, "step": 0.5}, report={"speed": {"mean": "velocity_x"}}) | {"boundaries": [pulse]}
    assert lobatto.solve(case)["report"]["speed"] == pytest.approx(1, rel=1e-6)
    assert history(lobatto)["time"] == [0, 0.5, 1]


def test_a_tolerance_chooses_the_steps(lobatto):
    errors = []
    for tolerance in (1e-3, 1e-5):
        lobatto.solve(bar(first_mode(tolerance=tolerance)))
        errors.append(largest_error(lobatto, lambda t: np.sin(OMEGA * t) / OMEGA))
    assert errors[0] < 1e-2 and errors[1] < errors[0] / 10


def test_a_restart_on_other_ranks_goes_on_as_the_whole_run_does(lobatto):
    case = bar(first_mode(step=0.25), [{"groups": "xmax", "force": [0, "1e-3 * sin(t)"]}], checkpoint={"every": 2})
    lobatto.solve(case, output="whole")
    lobatto.solve(case, *settings(time__end=1.5))
    lobatto.solve(case, "--restart", ranks=2)
    assert history(lobatto)["tip"] == pytest.approx(history(lobatto, "whole")["tip"], abs=1e-9)


def test_turek_and_hrons_flag_swings(fast_lobatto):
    fast_lobatto.solve(CONFIGS / "turek-hron-swing.yaml", *settings(time__end=10))
    rows = {name: np.array(column) for name, column in history(fast_lobatto).items()}
    # The benchmark's values are those of its last period. Earlier ones differ a little, as the modes beat.
    t = rows["time"]
    x, y = (1e3 * rows[name][t > 10 - 1 / 1.0995] for name in ("tip_x", "tip_y"))
    assert [(x.max() + x.min()) / 2, np.ptp(x) / 2] == pytest.approx([-14.305, 14.305], rel=0.02)
    assert [(y.max() + y.min()) / 2, np.ptp(y) / 2] == pytest.approx([-63.607, 65.160], rel=0.02)
    y = 1e3 * rows["tip_y"]
    falls = [np.interp(63.6, -y[i:][:2], t[i:][:2]) for i in np.flatnonzero((y[:-1] > -63.6) & (y[1:] <= -63.6))]
    assert (len(falls) - 1) / (falls[-1] - falls[0]) == pytest.approx(1.0995, rel=0.02)


@pytest.mark.parametrize(
    "change, words",
    [
        ({"spin": {"rate": 1}}, "spin does not work with a transient"),
        ({"damping": {"ratio": 0.02}}, "damping.ratio does not work with a transient"),
        ({"damping": {"stiffness": 1}, "physics": "hyperelasticity"}, "damping.stiffness does not work with hyper"),
        ({"materials": [UNIT | {"density": "1 + t"}]}, "a density cannot change in time"),
        ({"materials": [{"young": 1, "poisson": 0}]}, "needs density"),
        ({"time": {"end": 1, "step": 1, "initial_velocity": [1, 0, 0]}}, "but the mesh is 2D"),
    ],
)
def test_what_is_not_built_is_refused_by_name(lobatto, change, words):
    assert words in only_error(lobatto.run(bar({"end": 1, "step": 1}) | change), 2)


@pytest.mark.parametrize("radius", [0.5, 1])
def test_a_shaken_support_feels_the_mass_times_its_acceleration(lobatto, radius):
    time = {"end": 12, "step": 0.3, "initial_velocity": [1, 0], "spectral_radius": radius}
    case = bar(time, report={"held": {"reaction": "xmin"}}) | {"materials": [UNIT | {"young": 1e6}]}
    lobatto.solve(case | {"boundaries": [{"groups": "xmin", "displacement": ["sin(t)", 0]}]})
    assert largest_error(lobatto, lambda t: -0.25 * np.sin(t), "held_x") < 2.5e-3


def test_an_incompressible_body_has_its_pressure_from_the_start(lobatto):
    walls = [{"groups": ["xmin", "xmax", "ymin"], "symmetry": True}, {"groups": "ymax", "pressure": 1}]
    case = solid({"box": {"cells": [2, 2]}}, walls, {"stress": {"mean": "stress_xx"}}, {"poisson": 0.5, "density": 1})
    lobatto.solve(case | {"plane": "strain", "analysis": "transient", "time": {"end": 0.1, "step": 0.05}})
    assert history(lobatto)["stress"] == pytest.approx([-1] * 3, rel=1e-6)


def test_an_initial_strain_has_yielded_in_the_first_row(lobatto):
    ends = [{"groups": "xmax", "displacement": [0.1, 0]}, {"groups": ["ymin", "ymax"], "symmetry": True}]
    case = bar({"end": 1, "step": 1, "initial": ["0.1 * x", 0]}, ends, {"energy": {"energy": "all"}})
    lobatto.solve(case | {"materials": [UNIT | {"yield": 0.01}]})
    first, last = history(lobatto)["energy"]
    assert first == pytest.approx(last, rel=1e-6) and first < 1e-4


def test_a_support_that_starts_with_the_body_does_not_strike_it(lobatto):
    time = {"end": 0.2, "step": 0.05, "initial_velocity": [1, 0]}
    case = bar(time, report={"peak": {"max": "von_mises", "over": "time"}})
    found = lobatto.solve(case | {"boundaries": [{"groups": "xmin", "displacement": ["t", 0]}]})["report"]
    assert found == pytest.approx({"tip": 0.2, "peak": 0}, abs=1e-8)
