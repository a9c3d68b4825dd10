"""The estimates of errors, against exact answers."""

import cmath
import math
import random
import sys

import pytest
from mesh_files import write_deck
from runner import CONFIGS, ROOT, settings

sys.path.append(str(ROOT / "scripts"))
from validation.estimates import compare  # noqa: E402
from validation.table import read_cases  # noqa: E402

UNIT_MATERIAL = {"conductivity": 1, "density": 1, "specific_heat": 1}


def held(groups, temperature):
    return {"groups": groups, "temperature": temperature}


def probe(*at, field="temperature"):
    return {"probe": field, "at": at}


def assert_fair(summary, exact, least=1.0, most=10.0):
    """Each estimate over its true error lies between those."""
    for name, value in exact.items():
        assert least <= summary["report_error"][name] / abs(summary["report"][name] - value) <= most, name


# ---- Meshes that are far too coarse. Each function returns a case and its exact reports.


def narrow_source(_):
    spot = "2 * exp(-((x - 0.4)^2 + (y - 0.6)^2) / 0.006^2) / (pi * 0.006^2)"
    return {
        "mesh": {"box": {"cells": [5, 5]}},
        "materials": [{"conductivity": 3, "source": spot}],
        "boundaries": [held("boundary", 0)],
        "report": {"out": {"heat_flow": "boundary"}},
    }, {"out": 2}


def thin_layer(_):
    flow = 50 / (0.984 + 0.016 / 2e-3)
    return {
        "mesh": {"box": {"cells": [6, 2]}},
        "materials": [{"conductivity": "abs(x - 0.355) < 0.008 ? 2e-3 : 1"}],
        "boundaries": [held("xmin", 350), held("xmax", 300)],
        "report": {"out": {"heat_flow": "xmax"}, "behind": probe(0.7, 0.5)},
    }, {"out": flow, "behind": 300 + 0.3 * flow}


def thermal_shock(_):
    depth = math.sqrt(2 / 3e6 * 1.5)
    return {
        "mesh": {"box": {"cells": [8], "upper": [0.12]}},
        "analysis": "transient",
        "materials": [{"conductivity": 2, "density": 3000, "specific_heat": 1000}],
        "boundaries": [held("xmin", 800)],
        "time": {"end": 1.5, "initial": 25, "tolerance": 1e-3},
        "report": {"inside": probe(0.009), "flow": {"heat_flow": "xmin"}},
    }, {"inside": 25 + 775 * math.erfc(0.009 / 2 / depth), "flow": -2 * 775 / depth / math.sqrt(math.pi)}


def point_source(_):
    report = {"near": probe(1 / 3, 0, 0), "far": probe(0, 2 / 3, 0), "flux": probe(0.8, 0, 0, field="heat_flux_x")}
    return {
        "mesh": {"box": {"cells": [3, 3, 3]}},
        "materials": [{"conductivity": 1}],
        "points": [{"at": [0, 0, 0], "power": "pi / 2"}],
        "boundaries": [held(["xmax", "ymax", "zmax"], "1 / sqrt(x^2 + y^2 + z^2)")],
        "report": report,
    }, {"near": 3, "far": 1.5, "flux": 1 / 0.64}


def faceted_ring(lobatto):
    """A quarter of a thin ring under pressure, in straight cells. Its facets bend."""
    count, outer = 7, 1.025
    angles = [math.pi / 2 * i / count for i in range(count + 1)]
    places = [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles for radius in (1, outer)]
    nodes = "|".join(f"{i + 1}, {x:.15f}, {y:.15f}" for i, (x, y) in enumerate(places))
    cells = "|".join(f"{i + 1}, {2 * i + 1}, {2 * i + 2}, {2 * i + 4}, {2 * i + 3}" for i in range(count))
    bore = "|".join(f"{i + 1}, S4" for i in range(count))
    surfaces = f"*SURFACE, NAME=bore|{bore}|*SURFACE, NAME=cuts|1, S1|{count}, S3"
    deck = write_deck(lobatto, f"*NODE|{nodes}|*ELEMENT, TYPE=CPS4, ELSET=ring|{cells}|{surfaces}")
    return {
        "mesh": {"file": deck, "refine": 2},
        "physics": "elasticity",
        "plane": "stress",
        "materials": [{"young": 1000, "poisson": 0.3}],
        "boundaries": [{"groups": "cuts", "symmetry": True}, {"groups": "bore", "pressure": 1}],
        "report": {"hoop": {"max": "principal_1"}},
    }, {"hoop": (outer**2 + 1) / (outer**2 - 1)}


def scattered_fit(lobatto):
    """Too few noisy readings of a constant for the unknowns, so that the fit swings wildly between them."""
    draw = random.Random(5)
    rows = [f"{draw.random()},{draw.random()},{draw.gauss(50, 0.5)}" for _ in range(75)]
    (lobatto.folder / "readings.csv").write_text("\n".join(["x,y,value", *rows]) + "\n")
    return {
        "mesh": {"box": {"cells": [3, 3]}},
        "analysis": "fit",
        "fit": {"file": "readings.csv"},
        "report": {"most": {"max": "value"}, "least": {"min": "value"}},
    }, {"most": 50, "least": 50}


@pytest.mark.parametrize("estimate", ["auto", "quick"])
@pytest.mark.parametrize("degree", [None, 2])
@pytest.mark.parametrize("make", [narrow_source, thin_layer, thermal_shock, point_source, faceted_ring, scattered_fit])
def test_a_coarse_mesh_is_never_wrong_beyond_three_estimates(lobatto, make, degree, estimate):
    case, exact = make(lobatto)
    process = lobatto.run(case | {"estimate": estimate} | ({"degree": degree} if degree else {}))
    assert process.returncode in ((0,) if degree else (0, 3)), process.stderr
    summary = lobatto.summary()
    assert summary["status"] == ("inaccurate" if process.returncode else "converged")
    for name, value in exact.items():
        error = summary["report_error"][name]
        if make is scattered_fit and estimate == "quick":
            assert error is None and "there is no estimate" in process.stdout
        else:
            assert abs(summary["report"][name] - value) <= 3 * error, name


# ---- The thorough estimate


def bar(source, degree, **more):
    return {
        "mesh": {"box": {"cells": [1], "lower": [-1], "upper": [1]}},
        "degree": degree,
        "materials": [UNIT_MATERIAL | {"source": source}],
        "boundaries": [held("boundary", 0)],
        "report": {"middle": probe(0)},
    } | more


def test_a_degree_that_adds_nothing_by_symmetry_does_not_pass_for_convergence(lobatto):
    assert_fair(lobatto.solve(bar("12 * x^2", 2, quadrature=6)), {"middle": 1})


def test_the_highest_degree_is_judged_by_those_below(lobatto):
    summary = lobatto.solve(bar("49 * cos(7 * x)", 12, quadrature=18))
    assert_fair(summary, {"middle": 1 - math.cos(7)}, most=100)


@pytest.mark.parametrize("degree", [2, 7])
def test_slow_convergence_at_a_crack(lobatto, degree):
    """T = r^(1/2) sin(angle / 2), whose energy in this box is asinh(1) / 2."""
    exact = "sqrt(max(sqrt(x^2 + y^2) - x, 0) / 2)"
    case = {
        "mesh": {"box": {"cells": [2, 1], "lower": [-1, 0]}, "groups": {"face": {"faces": "(y == 0) * (x >= 0)"}}},
        "degree": degree,
        "estimate": "thorough",
        "materials": [{"conductivity": 1}],
        "boundaries": [held(["xmin", "xmax", "ymax"], exact), held("face", 0)],
        "report": {"energy": {"energy": "all"}},
    }
    assert_fair(lobatto.solve(case), {"energy": math.asinh(1) / 2}, least=0.7, most=4)


@pytest.mark.parametrize("ranks", [1, 2])
def test_modes_whose_sign_or_shape_is_not_unique(lobatto, ranks):
    case = {
        "mesh": {"box": {"cells": [4, 4]}},
        "analysis": "modal",
        "degree": 3,
        "estimate": "thorough",
        "modes": {"count": 4},
        "materials": [UNIT_MATERIAL],
        "boundaries": [held("boundary", 0)],
        "report": {"point": probe(0.2, 0.4), "energy": {"energy": "all"}},
    }
    summary = lobatto.solve(case, ranks=ranks)
    for value, error, waves in zip(summary["eigenvalues"], summary["eigenvalue_errors"], [2, 5, 5, 8]):
        assert 1 <= error / (value - waves * math.pi**2) <= 3
    errors = summary["report_error"]
    exact = 2 * math.sin(0.4 * math.pi) * math.sin(0.8 * math.pi)
    assert abs(abs(summary["report"]["point"][3]) - exact) <= errors["point"][3] < 0.05
    assert max(errors["energy"]) < 0.05


def cooling(time, degree=6, cells=2):
    """Returns the exact reports too."""
    case = bar(0, degree, analysis="transient", time=time | {"initial": "cos(pi * x / 2)"})
    case["mesh"]["box"]["cells"] = [cells]
    return case, {"middle": math.exp(-(math.pi**2) / 4 * time["end"])}


@pytest.mark.parametrize("estimate", ["thorough", "quick"])
@pytest.mark.parametrize("time", [{"step": 0.05}, {"tolerance": 1e-3}])
def test_the_error_of_steps_is_told_from_that_of_the_mesh(lobatto, time, estimate):
    case, exact = cooling(time | {"end": 1})
    summary = lobatto.solve(case | {"estimate": estimate})
    assert_fair(summary, exact)
    sources = summary["report_error_sources"]["middle"]
    assert sources["steps"] > 10 * sources["space"]


def test_the_error_of_an_earlier_stage_does_not_raise_the_degree_of_a_later_one(lobatto):
    second = {"name": "second", "materials": [{"conductivity": 1, "source": "temperature"}]}
    case = bar("pi^2 / 4 * cos(pi * x / 2)", 2, quadrature=6)
    first = {"name": "first"} | {key: case.pop(key) for key in ("degree", "quadrature", "materials")}
    summary = lobatto.solve(case | {"stages": [first, second | {"degree": 6, "report": case.pop("report")}]})
    assert_fair(summary, {"middle": 4 / math.pi**2})
    sources = summary["report_error_sources"]["middle"]
    assert sources["earlier_stages"] > 100 * sources["space"]


def test_amplitudes_and_phases_of_a_harmonic_response(lobatto):
    """A bar with Rayleigh's damping of its mass, whose tip moves by p tan(k L) / (E k)."""
    changes = settings(degree=2, estimate="thorough", damping={"mass": 900}, frequencies=[1000, 4000])
    summary = lobatto.solve(CONFIGS / "driven-bar.yaml", *changes, *settings(mesh__box__cells=[4, 1, 1]))
    for row, frequency in enumerate(summary["frequencies"]):
        omega = 2 * math.pi * frequency
        wavenumber = cmath.sqrt(omega**2 - 900j * omega) / 5000
        tip = 1e6 * cmath.tan(wavenumber) / (200e9 * wavenumber)
        for name, exact in [("tip", abs(tip)), ("tip_phase", math.degrees(cmath.phase(tip)))]:
            assert 1 <= summary["report_error"][name][row] / abs(summary["report"][name][row] - exact) <= 3


def test_errors_that_cancel_in_a_derived_report(lobatto):
    case, _ = cooling({"end": 1, "step": 0.1}, degree=3)
    case["report"] |= {"side": probe(0.5), "shape": {"value": "side / middle"}}
    summary = lobatto.solve(case)
    assert_fair(summary, {"shape": math.sqrt(0.5)})


@pytest.mark.parametrize("seed", range(6))
def test_random_waves_in_a_plate(lobatto, seed):
    draw = random.Random(seed)
    a, b, x, y = draw.uniform(1, 5), draw.uniform(1, 5), draw.random(), draw.random()
    case = {
        "mesh": {"box": {"cells": [draw.randint(2, 4), draw.randint(2, 4)], "shape": draw.choice(["tri", "quad"])}},
        "degree": draw.randint(1, 4),
        "materials": [{"conductivity": 1, "source": f"{a * a + b * b} * sin({a} * x) * cos({b} * y)"}],
        "boundaries": [held("boundary", f"sin({a} * x) * cos({b} * y)")],
        "report": {"point": probe(x, y), "flux": probe(x, y, field="heat_flux_x")},
    }
    exact = {"point": math.sin(a * x) * math.cos(b * y), "flux": -a * math.cos(a * x) * math.cos(b * y)}
    assert_fair(lobatto.solve(case), exact, most=math.inf)


# ---- The quick estimate of a series


def test_heat_that_the_steps_have_missed_stays_missed(lobatto):
    case = bar("exp(-10 * t)", 2, analysis="transient", time={"end": 3, "step": 0.05, "initial": 0}, boundaries=[])
    assert_fair(lobatto.solve(case | {"estimate": "quick"}), {"middle": 0.1}, least=0.5)


def test_a_mode_that_has_decayed_at_the_wrong_rate(lobatto):
    case, exact = cooling({"end": 6, "step": 0.02}, degree=1, cells=12)
    assert_fair(lobatto.solve(case | {"estimate": "quick"}), exact, least=0.5)


@pytest.mark.parametrize(("degree", "step"), [(4, 0.25), (1, 0.04)])
def test_a_vibration_that_has_lost_its_phase(lobatto, degree, step):
    """It ends as it passes through rest, after 2.25 periods."""
    case = {
        "mesh": {"box": {"cells": [4, 1], "upper": [1, 0.25]}},
        "physics": "elasticity",
        "plane": "stress",
        "analysis": "transient",
        "degree": degree,
        "estimate": "quick",
        "materials": [{"young": 1, "poisson": 0, "density": 1}],
        "boundaries": [{"groups": "xmin", "displacement": [0, 0]}],
        "time": {"end": 9, "step": step, "initial": ["1e-3 * sin(pi * x / 2)", 0]},
        "report": {"tip": probe(1, 0, field="displacement_x")},
    }
    assert_fair(lobatto.solve(case), {"tip": 0}, least=0.7)


@pytest.mark.parametrize("estimate", ["thorough", "quick"])
def test_a_peak_between_two_rows(lobatto, estimate):
    case = bar("cos(t)", 2, analysis="transient", time={"end": 3, "step": 0.35, "initial": 0}, boundaries=[])
    case["report"] = {"peak": {"max": "temperature", "over": "time"}}
    assert_fair(lobatto.solve(case | {"estimate": estimate}), {"peak": 1})


def pulse(flux, step):
    """A thick wall, whose face rises by 2 sqrt(t / pi) under a unit flux."""
    return {
        "mesh": {"box": {"cells": [12], "upper": [3]}},
        "degree": 4,
        "analysis": "transient",
        "estimate": "quick",
        "materials": [UNIT_MATERIAL],
        "boundaries": [{"groups": "xmin", "heat_flux": flux}],
        "time": {"end": 2, "step": step, "initial": 0},
        "report": {"peak": {"max": "temperature", "over": "time"}},
        "output": {"fields": []},
    }


@pytest.mark.parametrize("step", [0.1, 1])
@pytest.mark.parametrize(
    "flux, exact",
    [("t < 0.25 ? 1 : 0", 1 / math.sqrt(math.pi)), ("max(0, 1 - 4 * t)", 4 / 3 * math.sqrt(0.125 / math.pi))],
)
def test_the_peak_of_a_pulse_that_ends_between_two_rows(lobatto, flux, exact, step):
    summary = lobatto.solve(pulse(flux, step))
    assert summary["solver"]["steps"] == round(2 / step)
    assert abs(summary["report"]["peak"] - exact) <= min(summary["report_error"]["peak"], 0.02 * exact)


def test_a_restart_keeps_a_peak_between_two_rows(lobatto):
    case = pulse("(t > 0.25) * (t < 0.75) + 2 * (t > 1.25) * (t < 1.4)", 0.5) | {"checkpoint": {"every": 1}}
    first = lobatto.solve(case, *settings(**{"time.end": 1}))
    assert first["report_time"]["peak"] == 0.75
    continued = lobatto.solve(case, "--restart")
    whole = lobatto.solve(case, "--overwrite")
    assert continued["report_time"]["peak"] == whole["report_time"]["peak"] == 1.4
    assert continued["report"]["peak"] == pytest.approx(whole["report"]["peak"], rel=1e-6)


def pulled_bar(analysis, traction, time):
    return {
        "mesh": {"box": {"cells": [6, 1]}},
        "degree": 3,
        "physics": "elasticity",
        "plane": "stress",
        "analysis": analysis,
        "estimate": "quick",
        "materials": [{"young": 1, "poisson": 0, "density": 1}],
        "boundaries": [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "traction": [traction, 0]}],
        "time": time,
        "report": {"peak": {"max": "displacement_x", "over": "time"}},
        "output": {"fields": []},
    }


@pytest.mark.parametrize("load", ["min(t, 0.7 - t / 2.5)", "t < 0.5 ? t : 0.1", "t <= 0.5 ? 0 : 1 - t"])
def test_a_load_that_peaks_between_two_rows(lobatto, load):
    summary = lobatto.solve(pulled_bar("quasistatic", f"1e-3 * ({load})", {"end": 1, "step": 0.2}))
    assert summary["report"]["peak"] == pytest.approx(5e-4, rel=1e-6)
    assert summary["report_error"]["peak"] < 1e-7


@pytest.mark.parametrize("step", [0.2, 0.1])
def test_the_peak_of_a_wave(lobatto, step):
    assert_fair(lobatto.solve(pulled_bar("transient", 1e-3, {"end": 3, "step": step})), {"peak": 2e-3})


def test_a_peak_is_judged_at_its_own_time(lobatto):
    """T = t exp(1 - t) cos(pi x / 2), of which nothing is left at the end."""
    source = "exp(1 - t) * (1 - t + t * pi^2 / 4) * cos(pi * x / 2)"
    case = bar(source, 2, analysis="transient", time={"end": 12, "step": 0.1, "initial": 0}, estimate="quick")
    case["mesh"]["box"]["cells"] = [3]
    case["report"] = {"peak": {"max": "temperature", "over": "time"}}
    assert_fair(lobatto.solve(case), {"peak": 1}, least=0.5, most=30)


# ---- A part of docs/estimate-table.md


@pytest.mark.parametrize("estimate", ["auto", "quick"])
def test_validation_cases_at_degree_2(lobatto, estimate):
    names = ["nafems-t4", "lame-cylinder", "nafems-le1", "cook", "l-shape", "nafems-fv32", "turek-hron"]
    names += ["kohlrausch", "hot-cylinder", "pinned-column"]
    measured = []
    for case in filter(lambda each: each.name in names, read_cases()):
        summary = lobatto.solve(CONFIGS / case.file, *case.overrides, *settings(degree=2, estimate=estimate))
        measured += [each for each in compare(case, summary) if each.is_measured]
    assert len(measured) >= 25
    assert sum(each.is_too_small for each in measured) <= 0.05 * len(measured)
    assert sum(each.is_too_large for each in measured) <= 0.2 * len(measured)
