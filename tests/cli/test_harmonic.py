"""The harmonic response, against the waves in a bar and against dense matrices."""

import math

import numpy as np
import pytest
from cases import box
from runner import csv_rows, history, only_error
from sheets import HOOKE, Sheet
from solids import YOUNG, solid

ESTIMATES = False

SPEED = math.sqrt(YOUNG)
FIRST = SPEED / 4  # the first natural frequency of the bar
FIXED = {"groups": "xmin", "displacement": 0}
PULLED = {"groups": "xmax", "traction": [1, 0]}
TIP = {"tip": {"probe": "displacement_x", "at": [1, 0]}}


def bar(frequencies, boundaries=(FIXED, PULLED), report=TIP, cells=8, **others):
    case = solid(box(cells, 1, upper=[1, 0.1]), list(boundaries), report, {"poisson": 0, "density": 1})
    case |= {"analysis": "harmonic", "frequencies": frequencies, "plane": "stress", "degree": 6, "solver": {}}
    return case | others


def response(columns, name, suffix=""):
    return np.array(columns[name + suffix]) * np.exp(1j * np.radians(columns[f"{name}_phase{suffix}"]))


def test_a_damped_bar_over_many_resonances(lobatto):
    report = TIP | {"root": {"reaction": "xmin"}}
    case = bar({"from": 0, "to": 20 * FIRST, "count": 201}, report=report, damping={"mass": 0.5, "stiffness": 1e-4})
    summary, columns = lobatto.solve(case | {"solver": {"preconditioner": "direct"}}), history(lobatto)
    assert columns["frequency"] == summary["frequencies"] == pytest.approx(np.linspace(0, 20 * FIRST, 201))
    assert summary["report_per"] == "frequency" and summary["report"]["tip_phase"] == columns["tip_phase"]
    omega = 2 * math.pi * np.array(columns["frequency"]) + 1e-30
    modulus = YOUNG * (1 + 1e-4j * omega)
    k = np.sqrt((omega**2 - 0.5j * omega) / modulus)
    assert response(columns, "tip") == pytest.approx(np.tan(k) / k / modulus, rel=1e-3)
    assert response(columns, "root", "_x") == pytest.approx(-0.1 / np.cos(k), rel=1e-3)
    assert summary["solver"]["iterations"] <= 50


def test_without_damping_the_phase_jumps_at_a_resonance(fast_lobatto):
    report = TIP | {"peak": {"max": "von_mises"}, "gain": {"value": f"tip * {YOUNG}"}}
    summary = fast_lobatto.solve(bar([0.5 * FIRST, 1.5 * FIRST], report=report))["report"]
    assert summary["gain"] == pytest.approx([4 / math.pi, 4 / (3 * math.pi)], rel=1e-7)
    assert summary["tip_phase"] == [0, 180] and "gain_phase" not in summary
    assert summary["peak"] == pytest.approx([math.sqrt(2)] * 2, rel=1e-5)


def test_a_shaken_bar_on_several_ranks(lobatto):
    shaken = [{"groups": "xmin", "displacement": [2, 0]}]
    case = bar([0, FIRST, 2.5 * FIRST], shaken, TIP | {"root": {"reaction": "xmin"}}, damping={"stiffness": 1e-3})
    lobatto.solve(case, ranks=3)
    columns, omega = history(lobatto), 2 * math.pi * np.array(case["frequencies"])
    modulus = YOUNG * (1 + 1e-3j * omega)
    k = omega / np.sqrt(modulus)
    assert response(columns, "tip") == pytest.approx(2 / np.cos(k), rel=1e-6)
    assert response(columns, "root", "_x") == pytest.approx(-0.2 * modulus * k * np.tan(k), rel=1e-6, abs=1e-6)


def test_a_very_thin_strip_bends_as_a_beam(lobatto):
    """Its loads are below the round-off in the forces between its nodes."""
    thickness, k = 1e-4, np.array([1, 6, 12])
    stiffness = YOUNG * thickness**3 / 12
    frequencies = k**2 * math.sqrt(stiffness / thickness) / (2 * math.pi)
    ends, sway = [FIXED, {"groups": "xmax", "force": [0, 1]}], {"tip": {"probe": "displacement_y", "at": [1, 0]}}
    lobatto.solve(bar(frequencies.tolist(), ends, sway, mesh=box(12, 1, upper=[1, thickness])))
    exact = (np.sin(k) * np.cosh(k) - np.cos(k) * np.sinh(k)) / (stiffness * k**3 * (1 + np.cos(k) * np.cosh(k)))
    assert response(history(lobatto), "tip") == pytest.approx(exact, rel=1e-4)


def test_a_free_bar_moves_as_a_mass_and_then_resonates(lobatto):
    case = bar([1e-3 * FIRST, 1.9 * FIRST], [PULLED])
    lobatto.solve(case)
    k = 2 * math.pi * np.array(case["frequencies"]) / SPEED
    assert response(history(lobatto), "tip") == pytest.approx(-1 / (YOUNG * k * np.tan(k)), rel=1e-6)
    assert "free to move" in only_error(lobatto.run(case | {"frequencies": [0, 1]}), 2)


@pytest.mark.parametrize("damping", [{"ratio": 0.03}, {"mass": 1, "stiffness": 2e-3}], ids=["ratio", "rayleigh"])
@pytest.mark.parametrize("seed", range(2))
def test_random_loads_give_the_response_of_dense_matrices(lobatto, seed, damping):
    random, sheet = np.random.default_rng(seed), Sheet([12, 4], [1, 0.3])
    force, base, frequencies = 100 * random.normal(size=(2, 3)), random.normal(size=2), random.uniform(0, 12, size=4)
    report = {"corner": {"probe": "displacement", "at": [1, 0.3]}, "top": {"max": "displacement_y"}}
    report |= {"energy": {"energy": "all"}, "mises": {"probe": "von_mises", "at": [1 / 24, 0.3 / 8]}}
    case = sheet.case(force, analysis="harmonic", frequencies=frequencies.tolist(), damping=damping, report=report)
    case["boundaries"][0]["displacement"] = base.tolist()
    lobatto.solve(case | {"solver": {"preconditioner": ["direct", "multigrid"][seed]}})
    columns, tolerance = history(lobatto), 1e-5 if "ratio" in damping else 1e-7

    values, modes = sheet.eigenpairs(sheet.stiffness, sheet.mass)
    carried, centre = np.tile(base, len(sheet.nodes)), sum(point[3] for point in list(sheet.points())[:4]) / 4
    for row, omega in enumerate(2 * math.pi * frequencies):
        inertia = -(omega**2) + 1j * omega * damping.get("mass", 0)
        viscous = 2 * damping.get("ratio", 0) * np.sqrt(values) + damping.get("stiffness", 0) * values
        loads = modes.T @ (sheet.load(force) - inertia * sheet.mass @ carried)[sheet.free]
        u = carried.astype(complex)
        u[sheet.free] += modes @ (loads / (values + inertia + 1j * omega * viscous))
        found = [response(columns, "corner", suffix)[row] for suffix in ("_x", "_y")]
        assert found == pytest.approx(u[-2:], abs=tolerance * np.abs(u).max())
        assert response(columns, "top")[row] == pytest.approx(u[1::2][np.argmax(np.abs(u[1::2]))], rel=1e-4)
        mises = centre.T @ HOOKE @ np.array([[1, -0.5, 0], [-0.5, 1, 0], [0, 0, 3]]) @ HOOKE @ centre
        for found, form in [(2 * columns["energy"][row], sheet.stiffness), (columns["mises"][row] ** 2, mises)]:
            assert found == pytest.approx(((u.conj() @ form @ u).real + abs(u @ form @ u)) / 2, rel=100 * tolerance)


@pytest.mark.parametrize("is_free", [False, True])
def test_a_nearly_incompressible_column(lobatto, is_free):
    """Between sliding walls, it carries the waves of a bar whose modulus is that of a confined strain."""
    walls = [{"groups": ["ymin", "ymax"], "symmetry": True}, PULLED] + ([] if is_free else [FIXED])
    report = TIP | {"root": {"probe": "stress_xx", "at": [0.5, 0]}}
    case = bar([30, 100], walls, report, cells=7, plane="strain", degree=5, damping={"stiffness": 1e-4})
    case["materials"][0]["poisson"] = 0.499
    lobatto.solve(case)
    columns, omega = history(lobatto), 2 * math.pi * np.array(case["frequencies"])
    viscous, modulus = 1 + 1e-4j * omega, YOUNG * 0.501 / (1.499 * 0.002)
    k = omega / np.sqrt(modulus * viscous)
    turn = math.pi / 2 * is_free
    assert response(columns, "tip") == pytest.approx(np.tan(k + turn) / (k * modulus * viscous), rel=1e-5)
    assert response(columns, "root") == pytest.approx(np.cos(k / 2 + turn) / np.cos(k + turn) / viscous, rel=1e-4)


def test_fields_are_written_at_the_peak_of_the_cycle(lobatto):
    line = {"axis": {"from": [0, 0], "to": [1, 0], "count": 2}}
    case = bar([FIRST], damping={"ratio": 0.01}, output={"fields": ["displacement"], "samples": line})
    report = lobatto.solve(case)["report"]
    assert report["tip"] == pytest.approx([8 / math.pi**2 / YOUNG / 0.02], rel=1e-4)
    assert report["tip_phase"] == pytest.approx([-90], abs=0.5)
    end = csv_rows(lobatto.output / "axis.csv")[-1]
    assert end["frequency"] == FIRST and abs(end["displacement_x"]) == pytest.approx(report["tip"][0], rel=1e-4)
    assert (lobatto.output / "solution.pvd").exists()


def test_an_undamped_resonance_ends_clearly(lobatto):
    assert "is a natural frequency" in only_error(lobatto.run(bar([1, FIRST])), 3)


@pytest.mark.parametrize(
    "change, words",
    [
        ({"frequencies": [-1]}, "at least 0"),
        ({"frequencies": {"from": 1, "to": 2, "count": 1}}, "both ends"),
        ({"damping": {"ratio": 0.1, "mass": 1}}, "does not work with Rayleigh's"),
        ({"spin": {"rate": 1}}, "a spin does not work with a harmonic"),
        ({"materials": [{"young": 1, "poisson": 0}]}, "density"),
        ({"materials": [{"young": 1, "poisson": 0, "density": 1, "expansion": 1, "temperature": 1}]}, "thermal strain"),
        ({"report": {"low": {"min": "stress_xx"}}}, "no `min`"),
        ({"report": {"high": {"max": "stress_xx", "over": "time"}}}, "no history"),
        ({"report": TIP | {"tip_phase": {"max": "von_mises"}}}, "taken by the phase"),
    ],
)
def test_bad_input_is_named(lobatto, change, words):
    assert words in only_error(lobatto.run(bar([1]) | change), 2)
