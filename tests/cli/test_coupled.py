"""Physics that are solved together: [electric, heat], [heat, elasticity], and all three."""

import math

import pytest
from runner import CONFIGS, history, only_error, settings
from thermal import jointed_mesh

NO_FILES = {"output": {"fields": []}}
LORENZ = 2.44e-8


def wiedemann_franz(mesh, volts):
    material = {"conductivity": "300 + T / 3", "electrical_conductivity": f"(300 + T / 3) / ({LORENZ} * T)"}
    ends = [{"groups": end, "temperature": 300, "voltage": value} for end, value in (("ymin", 0), ("ymax", volts))]
    report = {"peak": {"max": "temperature"}, "amperes": {"current": "ymin"}, "lost": {"heat_flow": "boundary"}}
    case = {"mesh": mesh, "physics": ["heat", "electric"], "materials": [material], "boundaries": ends}
    return case | {"report": report, "degree": 6}


@pytest.mark.parametrize(("volts", "ranks"), [(0.1, 1), (0.3, 2)])
def test_kohlrauschs_peak_depends_on_the_voltage_alone(lobatto, volts, ranks):
    mesh = {"box": {"cells": [2, 10], "upper": [0.002, 0.01], "warp": 0.05}}
    summary = lobatto.solve(wiedemann_franz(mesh, volts) | {"plane": "axisymmetric"}, ranks=ranks)
    report = summary["report"]
    assert report["peak"] == pytest.approx(math.sqrt(300**2 + volts**2 / (4 * LORENZ)), rel=2e-5)
    assert report["lost"] == pytest.approx(volts * report["amperes"], rel=1e-7)
    assert summary["solver"]["newton_iterations"] <= 20


def fuse(current, **more):
    """-T'' = I^2 (1 + T) between cold ends: the peak is 1 / cos(I / 2) - 1, which runs away at I = pi."""
    return {
        "mesh": {"box": {"cells": [4]}},
        "physics": ["electric", "heat"],
        "degree": 6,
        "materials": [{"conductivity": 1, "electrical_conductivity": "1 / (1 + T)", "density": 1, "specific_heat": 1}],
        "boundaries": [
            {"groups": "boundary", "temperature": 0},
            {"groups": "xmin", "voltage": 0},
            {"groups": "xmax", "current": current},
        ],
        "report": {"peak": {"max": "temperature"}, "drop": {"max": "voltage"}},
    } | NO_FILES | more


@pytest.mark.parametrize("current", [1, 3, 3.13])
def test_a_driven_current_converges_right_up_to_runaway(lobatto, current):
    summary = lobatto.solve(fuse(current, solver={"rtol": 1e-10}))  # near the limit, errors grow 140 times
    expected = {"peak": 1 / math.cos(current / 2) - 1, "drop": 2 * math.tan(current / 2)}
    assert summary["report"] == pytest.approx(expected, rel=1e-6)
    assert summary["solver"]["newton_iterations"] <= 12


def test_beyond_runaway_there_is_no_answer_and_the_limit_is_told(lobatto):
    error = only_error(lobatto.run(fuse(4)), 3)
    limit = float(error.split("stability is lost at ")[1].split()[0])
    assert limit == pytest.approx((math.pi / 4) ** 2, rel=0.01)


def test_an_unstable_balance_is_no_answer(lobatto):
    """Bratu's problem, -T'' = exp(T), has a cold stable solution with a peak of 0.14054 and a hot unstable one."""
    case = fuse(1)
    case["materials"][0]["electrical_conductivity"] = "exp(-T)"
    assert lobatto.solve(case)["report"]["peak"] == pytest.approx(0.1405392144, rel=1e-7)
    process = lobatto.run(case | {"solver": {"initial": "4.09 * sin(pi * x)"}})
    if process.returncode == 0:
        assert lobatto.summary()["report"]["peak"] == pytest.approx(0.1405392144, rel=1e-7)
    else:
        assert "unstable" in only_error(process, 3)


def test_a_stable_balance_close_to_runaway_is_an_answer(lobatto):
    case = fuse(0, mesh={"box": {"cells": [32]}}, degree=8)
    case["materials"][0]["electrical_conductivity"] = "exp(T)"
    case["boundaries"][2] = {"groups": "xmax", "voltage": 2.78}
    assert lobatto.solve(case)["report"]["peak"] == pytest.approx(-math.log(1 - 2.78**2 / 8), rel=1e-3)


def test_an_even_balance_that_would_turn_into_a_hot_spot_is_no_answer(lobatto):
    """T = 2 balances. But the disturbance cos(q x) grows at T - 1 - q^2, and Newton's steps never meet it."""
    case = fuse(0, mesh={"box": {"cells": [4], "upper": [10]}}, degree=3)
    case["materials"][0] |= {"electrical_conductivity": "exp(-T)", "reaction": 1}
    case["boundaries"] = [{"groups": "xmin", "voltage": 0}, {"groups": "xmax", "voltage": 10 * math.sqrt(2) * math.e}]
    limit = float(only_error(lobatto.run(case), 3).split("stability is lost at ")[1].split()[0])
    onset = 1 + (math.pi / 10) ** 2
    assert limit == pytest.approx(onset * math.exp(onset) / (2 * math.e**2), rel=0.01)


def insulated(drive, time):
    case = fuse(0, analysis="transient", time=time | {"initial": 0}, degree=2)
    case["boundaries"] = [{"groups": "xmin", "voltage": 0}, {"groups": "xmax"} | drive]
    return case


@pytest.mark.parametrize(
    ("drive", "peak"),
    [
        ({"current": "abs(t - 0.53) < 0.01 ? 5 : 0"}, math.expm1(25 * 0.02)),  # dT/dt = I^2 (1 + T)
        ({"voltage": "3 * t"}, math.sqrt(1 + 6) - 1),  # dT/dt = V^2 / (1 + T)
    ],
)
def test_an_insulated_conductor_warms_by_its_exact_energy(lobatto, drive, peak):
    summary = lobatto.solve(insulated(drive, {"end": 1, "tolerance": 1e-6}))
    assert summary["report"]["peak"] == pytest.approx(peak, rel=2e-4)


ZIGZAG = {"table": [[0, -1], [0.005, 1], [0.01, -1]], "of": "t", "period": 0.01}


@pytest.mark.parametrize(
    ("drive", "conductivity", "energy"),
    [
        ({"current": ZIGZAG}, 1, 1 / 3),
        ({"voltage": {"table": [[0, -1], [0.1, 1]], "of": "t"}}, 1, 1 / 3),
        ({"current": 1}, {"table": [[0, 1], [0.1, 0.01]], "of": "t"}, math.log(100) / 0.99),
    ],
)
def test_steps_follow_the_heat_where_its_cause_is_straight(lobatto, drive, conductivity, energy):
    """A large source hides the Joule heat from the steps' own estimate of their error."""
    case = insulated(drive, {"end": 0.1, "tolerance": 1e-3})
    case["materials"][0] |= {"electrical_conductivity": conductivity, "source": 1000}
    assert lobatto.solve(case)["report"]["peak"] - 100 == pytest.approx(0.1 * energy, rel=5e-3)


def test_a_constant_conductivity_follows_the_current_in_time(lobatto):
    case = insulated({"current": "2 * t"}, {"end": 1, "step": 0.01})
    case["materials"][0]["electrical_conductivity"] = 4
    assert lobatto.solve(case)["solver"]["newton_iterations"] == 0
    columns = history(lobatto)
    assert columns["drop"] == pytest.approx([t / 2 for t in columns["time"]], abs=1e-9)
    assert columns["peak"][-1] == pytest.approx(1 / 3, rel=1e-4)


def test_a_thermal_resistance_leaves_the_current_alone(lobatto):
    """Half of the 4 W arises left of the joint, and has to cross it."""
    case = fuse(2, mesh=jointed_mesh(lobatto.folder, "quad", 2), degree=2)
    case["materials"] = [{"conductivity": 1, "electrical_conductivity": 1}]
    case["boundaries"][0] = {"groups": "xmax", "temperature": 0}
    case["boundaries"].append({"groups": "joint", "thermal_resistance": 3})
    assert lobatto.solve(case)["report"] == pytest.approx({"peak": 2 + 3 * 2, "drop": 2}, rel=1e-7)


@pytest.mark.parametrize(("thermal", "ranks"), [(0, 1), (3, 2)])
def test_the_heat_of_an_electrical_joint_counts(lobatto, thermal, ranks):
    """The joint sets free 20 W, and each half of the bar 2 W. All of it leaves on the right."""
    case = fuse(2, mesh=jointed_mesh(lobatto.folder, "tet", 2), degree=2)
    case["materials"] = [{"conductivity": 1, "electrical_conductivity": 1}]
    case["boundaries"][0] = {"groups": "xmax", "temperature": 0}
    joint = {"groups": "joint", "electrical_resistance": 5} | ({"thermal_resistance": thermal} if thermal else {})
    case["boundaries"].append(joint)
    case["report"]["lost"] = {"heat_flow": "xmax"}
    expected = {"peak": 2 + 20 / 2 + thermal * (2 + 10), "drop": 12, "lost": 24}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(expected, rel=1e-7)


def test_an_electrical_joint_may_depend_on_the_temperature(lobatto):
    """The bar conducts so well that the joint's T is half its heat, 1 + T."""
    case = fuse(1, mesh=jointed_mesh(lobatto.folder, "quad", 2), degree=2)
    case["materials"] = [{"conductivity": 1, "electrical_conductivity": 1e9}]
    case["boundaries"][0] = {"groups": "xmax", "temperature": 0}
    case["boundaries"].append({"groups": "joint", "electrical_resistance": "1 + T"})
    assert lobatto.solve(case)["report"] == pytest.approx({"peak": 1, "drop": 2}, rel=1e-6)


def clamped_bar(young):
    """It warms evenly by 50 a second, while its end is pushed in and its side is pressed."""
    solid = {"young": young, "poisson": 0, "expansion": 1e-5, "reference_temperature": 20}
    return {
        "mesh": {"box": {"cells": [3, 2]}},
        "physics": ["heat", "elasticity"],
        "plane": "stress",
        "analysis": "transient",
        "materials": [solid | {"conductivity": 1, "density": 2, "specific_heat": 3, "source": 300}],
        "boundaries": [
            {"groups": ["xmin", "ymin"], "symmetry": True},
            {"groups": "xmax", "displacement": {"x": 0}},
            {"groups": "ymax", "pressure": "1e6 * t"},
        ],
        "time": {"end": 2, "step": 0.5, "initial": 20},
        "report": {
            "along": {"min": "stress_xx"},
            "across": {"mean": "stress_yy"},
            "held": {"reaction": "ymin"},
            "hot": {"max": "temperature"},
        },
    }


@pytest.mark.parametrize(("softening", "push", "ranks"), [(0, 0, 1), (0.002, 0, 2), (0, 1e-4, 1)])
def test_the_stress_is_found_at_every_step(lobatto, softening, push, ranks):
    case = clamped_bar(f"200e9 * (1 - {softening} * T)" if softening else 200e9)
    if push:
        case["boundaries"][1]["displacement"]["x"] = f"-{push} * t"
    lobatto.solve(case, ranks=ranks)
    columns = history(lobatto)
    times = columns["time"]
    assert times == [0, 0.5, 1, 1.5, 2]
    expected = [-200e9 * (1 - softening * (20 + 50 * t)) * (50e-5 + push) * t for t in times]
    assert columns["along"] == pytest.approx(expected, rel=1e-6, abs=1)
    assert columns["across"] == pytest.approx([-1e6 * t for t in times], abs=100)
    assert columns["held_y"] == pytest.approx([1e6 * t for t in times], abs=10)
    assert (lobatto.output / "solution-000004.pvtu").read_text().count('Name="von_mises"') == 1


def all_three(end):
    case = insulated({"current": 1}, {"end": end, "step": 0.05})
    case["materials"][0] |= {"young": 1000, "poisson": 0, "expansion": 1e-3, "reference_temperature": 0}
    case["boundaries"].append({"groups": "boundary", "displacement": 0})
    case["report"]["stress"] = {"mean": "stress_xx"}
    mesh = {"mesh": {"box": {"cells": [3, 2]}}, "plane": "stress"}
    return case | mesh | {"physics": ["electric", "heat", "elasticity"], "checkpoint": {"every": 5}}


def test_all_three_go_on_from_a_checkpoint_on_other_ranks(lobatto):
    lobatto.solve(all_three(0.5))
    report = lobatto.solve(all_three(1), "--restart", ranks=2)["report"]
    assert report == pytest.approx({"peak": math.e - 1, "drop": math.e, "stress": 1 - math.e}, rel=3e-4)


def test_a_later_stage_takes_the_fields_of_a_coupled_one_after_a_restart(lobatto):
    warm = {key: value for key, value in fuse(1).items() if key != "mesh"} | {"name": "warm"}
    hold = [{"groups": "boundary", "temperature": "voltage"}]
    later = {"name": "later", "analysis": "transient", "boundaries": hold, "checkpoint": {"every": 1}}
    later["time"] = {"end": 1, "step": 1, "initial": "voltage"}
    later["report"] = {"end": {"probe": "temperature", "at": [1]}}
    later["materials"] = [{"conductivity": 1, "density": 1, "specific_heat": 1}]
    case = {"mesh": {"box": {"cells": [4]}}, "stages": [warm, later]}
    lobatto.solve(case)
    process = lobatto.run(case, "--restart", "--set", "stages.later.time.end=2", ranks=2)
    assert "solved already" in process.stdout, process.stderr
    assert lobatto.summary()["report"]["end"] == pytest.approx(2 * math.tan(0.5), rel=1e-7)


def test_compiled_kernels_give_kohlrauschs_current(fast_lobatto):
    summary = fast_lobatto.solve(CONFIGS / "kohlrausch.yaml", *settings(mesh__box={"cells": [9], "upper": [0.01]}))
    assert summary["report"]["current"] == pytest.approx(418.82850e6, rel=1e-6)


MISTAKES = [
    ({"physics": ["electric", "maxwell"]}, "cannot be solved together"),
    ({"analysis": "modal"}, "there is no modal analysis of [electric, heat]"),
    ({"boundaries.0.resistance": 1}, "thermal_resistance"),
    ({"report.g": {"conductance": ["xmax"]}}, "later stage"),
    ({"boundaries.2.current": "T"}, "cannot depend on the temperature"),
    ({"materials.0.electrical_conductivity": "T - 1"}, "electrical_conductivity"),
]


@pytest.mark.parametrize(("change", "words"), MISTAKES, ids=[words for _, words in MISTAKES])
def test_mistakes_are_named(lobatto, change, words):
    assert words in only_error(lobatto.run(fuse(1), *settings(**change)), 2)


def test_the_tutorials_module_removes_the_power_that_it_takes_in(lobatto):
    report = lobatto.solve(CONFIGS / "power-switch.yaml", "--set", "output.fields=[]")["report"]
    assert report["removed"] == pytest.approx(75 * report["drop"], rel=1e-7)
    manual = {"junction": 97.16, "drop": 0.5042, "chip_stress": 98.5e6, "bow": 19.0e-6}
    assert {name: report[name] for name in manual} == pytest.approx(manual, rel=2e-3)


SOLID_MISTAKES = [
    ({"time.initial": None}, "time.initial is missing"),
    ({"time.initial": 300, "boundaries.2.radiation": {"emissivity": 1, "ambient": 300}}, "reference_temperature of 20"),
    ({"materials.0.young": "100 - T"}, "at t = 2, with temperatures from 120 to 120, young"),
]


@pytest.mark.parametrize(("change", "words"), SOLID_MISTAKES, ids=[words for _, words in SOLID_MISTAKES])
def test_a_solid_needs_the_temperature_itself(lobatto, change, words):
    assert words in only_error(lobatto.run(clamped_bar(1), *settings(**change)), 2)
