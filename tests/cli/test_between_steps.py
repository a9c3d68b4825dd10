"""Steps find by themselves what happens between them: switches, pulses, knots, moving points and latent heat."""

import math
import random

import numpy as np
import pytest
from cases import root_of
from runner import history, only_error
from thermal import STEFAN_BOLTZMANN, bar

ESTIMATES = False

MEAN = {"mean": {"mean": "temperature"}}
FIXED, ADAPTIVE = {"step": 10}, {"tolerance": 1e-3}


def warming(material, time, boundaries=(), cells=2, degree=2, report=MEAN, **more):
    """A bar of unit length and capacity, which is insulated unless it has boundaries."""
    material = {"conductivity": 1, "density": 1, "specific_heat": 1} | material
    time = {"initial": 0} | time
    return bar(cells, degree, material, list(boundaries), analysis="transient", time=time, report=report, **more)


def mean_of(lobatto, case, **options):
    return lobatto.solve(case, **options)["report"]["mean"]


@pytest.mark.parametrize("steps", [FIXED, ADAPTIVE])
@pytest.mark.parametrize(
    ("power", "energy", "tolerance"),
    [
        ("t < 64 ? 45 : 0", 2880, 1e-7),
        ("sin(2 * pi * t / 10) > cos(pi / 5) ? 5 : 0", 100, 1e-7),
        ("abs(t - 33.3) < 1e-4 ? 5e4 : 0", 10, 1e-6),
        ("max(0, 1 - 20 * abs(t - 47))", 0.05, 1e-6),
        ({"table": [[0, 0], [41, 0], [41.01, 300], [41.03, 0]]}, 4.5, 1e-7),
        ("exp(-((t - 57) / 0.01)^2)", 0.01 * math.sqrt(math.pi), 1e-3),
        ("sin(pi * t / 10)^200", 100 * math.comb(200, 100) / 2**200, 1e-3),
        ("0.5 / sqrt(t)", 10, 1e-2),
        ("mod(t, 10) < 1", 10, 1e-7),
        ("mod(t - 3.3, 12.5) < 1e-4 ? 1e4 : 0", 8, 1e-6),
        ("mod(t, 25)", 1250, 1e-7),
        ("floor(t / 7)", 7 * sum(range(14)) + 2 * 14, 1e-7),
        ("t / 10 - floor(t / 10) > 0.99", 1, 1e-7),
        ("exp(-((mod(t, 20) - 13) / 0.01)^2)", 0.05 * math.sqrt(math.pi), 1e-3),
        ({"table": [[4, 0], [4.01, 300], [4.03, 0]], "period": 10}, 45, 1e-7),
        ({"table": [[0, 0], [30, 3]], "period": 30}, 140, 1e-7),
    ],
)
def test_a_load_puts_in_its_energy(lobatto, steps, power, energy, tolerance):
    if isinstance(power, dict):
        power = power | {"of": "t"}
    assert mean_of(lobatto, warming({"power": power}, {"end": 100} | steps)) == pytest.approx(energy, rel=tolerance)


def test_fixed_steps_keep_their_rows(lobatto):
    lobatto.solve(warming({"power": "t < 64 ? 45 : 0"}, {"end": 100} | FIXED), ranks=2)
    rows = history(lobatto)
    assert rows["time"] == list(range(0, 101, 10))
    assert rows["mean"] == pytest.approx([45 * min(t, 64) for t in rows["time"]], rel=1e-7)


@pytest.mark.parametrize("steps", [{"step": 0.07}, {"tolerance": 1e-6}])
def test_a_duty_cycle_against_its_closed_form(lobatto, steps):
    """T' + T is 1 for the first tenth of each cycle. The period is no binary fraction."""
    period, cycles = 0.3, 10
    case = warming({"power": f"mod(t, {period}) < {period / 10}", "reaction": 1}, {"end": cycles * period} | steps)
    exact = sum(math.expm1(period / 10) * math.exp(-period * n) for n in range(1, cycles + 1))
    assert mean_of(lobatto, case, ranks=2) == pytest.approx(exact, rel=3e-4 if "step" in steps else 3e-5)


@pytest.mark.parametrize("seed", range(4))
def test_random_duty_cycles_balance(lobatto, seed):
    draw = random.Random(seed)
    period, duty, cycles = 10 ** draw.uniform(-6, 3), 10 ** draw.uniform(-5, -0.7), draw.randint(3, 12)
    start, width = draw.uniform(0, 0.5) * period, duty * period
    square = f"(mod(t - {start!r}, {period!r}) < {width!r}) / {width!r}"
    triangle = {"table": [[start, 0], [start + width, 1 / width], [start + 2 * width, 0]], "of": "t", "period": period}
    time = {"end": cycles * period} | draw.choice([{"step": period * draw.choice([1, 2.7])}, ADAPTIVE])
    case = warming({"source": square}, time, [{"groups": "xmin", "heat_flux": triangle}])
    assert mean_of(lobatto, case) == pytest.approx(2 * cycles, rel=1e-6)


@pytest.mark.parametrize(
    ("power", "message"),
    [
        ({"table": [[0, 0], [1, 1]], "period": 2}, "Add `of: t`"),
        ({"table": [[0, 0], [3, 1]], "of": "t", "period": 2}, "not within its period of 2"),
        ({"table": [[0, 0], [1, 1]], "of": "t", "period": 0}, "must be above 0"),
        ("mod(t, 1e-9) < 1e-10", "changes so fast"),
        ("mod(t, 0.001) < 1e-9", "too short"),
    ],
)
def test_bad_cycles(lobatto, power, message):
    assert message in only_error(lobatto.run(warming({"source": power}, {"end": 100} | FIXED)), 2)


@pytest.mark.parametrize("seed", range(8))
def test_random_pulse_trains_balance(lobatto, seed):
    """Square, triangular and smooth pulses of any width, through the body, a face and a point."""
    draw = random.Random(seed)
    loads, energy = [], 0
    for _ in range(3):
        terms = []
        for _ in range(draw.randint(1, 4)):
            middle, width, heat = draw.uniform(10, 90), 10 ** draw.uniform(-4, 0), draw.uniform(1, 5)
            s = f"((t - {middle!r}) / {width!r})"
            shape = draw.choice([f"(abs{s} < 0.5)", f"max(0, 1 - abs{s})", f"exp(-pi * {s}^2)"])
            terms.append(f"{heat / width!r} * {shape}")
            energy += heat
        loads.append(" + ".join(terms))
    time = {"end": 100} | draw.choice([{"step": draw.uniform(3, 40)}, ADAPTIVE])
    case = warming({"source": loads[0]}, time, [{"groups": "xmin", "heat_flux": loads[1]}])
    assert mean_of(lobatto, case | {"points": [{"at": [0.3], "power": loads[2]}]}) == pytest.approx(energy, rel=1e-3)


def test_a_pulse_in_a_fixed_temperature_is_felt(lobatto):
    """The integral of T over time, at x, is (1 - x) times that at the end."""
    pulse = [{"groups": "xmin", "temperature": "abs(t - 0.33) < 0.001 ? 500 : 0"}, {"groups": "xmax", "temperature": 0}]
    case = warming({}, {"end": 0.5, "step": 0.02}, pulse, cells=8, degree=4)
    exact = sum(4 * math.exp(-((n * math.pi) ** 2) * 0.17) for n in (1, 3, 5))
    assert mean_of(lobatto, case) == pytest.approx(exact, rel=0.005)


@pytest.mark.parametrize(
    "power",
    [
        "exp(-((t - 43) / 1e-8)^2)",
        "(t > 43) * (t < 43 + 1e-11)",
        {"table": [[43, 0], [43 + 1e-11, 1], [43 + 2e-11, 0]], "of": "t"},
    ],
)
def test_a_pulse_too_short_for_the_digits_of_its_time_is_refused(lobatto, power):
    assert "pulse at t = 43" in only_error(lobatto.run(warming({"power": power}, {"end": 100} | FIXED)), 2)


@pytest.mark.parametrize(
    "power",
    ["exp(-pi * ((t - 43) / 1e-6)^2) / 1e-6", "(abs(t - 43) < 5e-9) / 1e-8", "exp(-pi * (t / 1e-12 - 4)^2) / 1e-12"],
)
def test_a_pulse_just_long_enough_is_followed(lobatto, power):
    assert mean_of(lobatto, warming({"power": power}, {"end": 100} | FIXED)) == pytest.approx(1, rel=2e-3)


def test_a_pulse_of_convection_takes_its_share(lobatto):
    gust = [{"groups": "xmin", "convection": {"coefficient": "abs(t - 43) < 0.005 ? 100 : 0", "ambient": 0}}]
    case = warming({"conductivity": 1e6}, {"end": 100, "initial": 100} | FIXED, gust)
    assert mean_of(lobatto, case) == pytest.approx(100 / math.e, rel=5e-3)


def test_a_small_event_after_a_large_one_is_followed(lobatto):
    """The bar has eight time constants to follow its wall from 20 to 30."""
    wall = [{"groups": "xmin", "temperature": "t > 32 ? 30 : 20"}]
    case = warming({"conductivity": 4 / math.pi**2}, {"end": 40, "step": 8, "initial": 500}, wall, cells=8)
    assert mean_of(lobatto, case) == pytest.approx(30 - 80 / math.pi**2 * math.exp(-8), abs=0.01)


def test_a_load_too_fast_to_follow_is_refused(lobatto):
    case = warming({"power": "sin(1e12 * t)^2"}, {"end": 100} | FIXED)
    assert "mean over a cycle" in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize(("steps", "ranks"), [({"step": 0.1}, 1), (ADAPTIVE, 2)])
def test_a_moving_source_leaves_an_even_trail(lobatto, steps, ranks):
    report = {f"at{i}": {"probe": "temperature", "at": [0.2 + 0.0713 * i]} for i in range(9)}
    case = warming({"conductivity": 1e-6}, {"end": 1} | steps, cells=20, report=report)
    case["points"] = [{"at": ["t"], "power": 1}]
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(dict.fromkeys(report, 1), abs=0.03)


@pytest.mark.parametrize("steps", [{"step": 50}, {"tolerance": 1e-4}])
@pytest.mark.parametrize(
    "specific_heat",
    [
        "1 + 100 * exp(-((T - 50) / 0.5)^2) / (0.5 * sqrt(pi))",
        "abs(T - 50) < 0.005 ? 10001 : 1",
        {"table": [[49.9, 1], [50, 1001], [50.1, 1]]},
    ],
)
def test_latent_heat_takes_its_share(lobatto, steps, specific_heat):
    case = warming({"specific_heat": specific_heat, "source": 1}, {"end": 200} | steps)
    assert mean_of(lobatto, case) == pytest.approx(100, rel=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_random_capacity_tables_balance(lobatto, seed):
    """Heated or cooled throughout, so every row has the temperature whose enthalpy is the heat so far."""
    draw = random.Random(seed)
    start, power = draw.uniform(-50, 400), draw.choice([-1, 1])
    rows = []
    for middle in sorted(start + power * (10 * i + draw.uniform(3, 7)) for i in range(draw.randint(1, 4))):
        width = 10 ** draw.uniform(-3, 0)
        sides = [draw.uniform(0.5, 2) for _ in range(2)]
        rows += [[middle - width, sides[0]], [middle, draw.uniform(2, 20) / width], [middle + width, sides[1]]]
    knots, capacities = np.transpose(rows)

    def enthalpy(temperature):
        places = np.sort(np.clip([start, temperature, *knots], *sorted([start, temperature])))
        values = np.interp(places, knots, capacities)
        return np.diff(places) @ (values[1:] + values[:-1]) / 2

    time = {"end": 120, "initial": start} | draw.choice([{"step": draw.uniform(5, 60)}, ADAPTIVE])
    lobatto.solve(warming({"specific_heat": {"table": rows}, "source": power}, time), ranks=1 + seed % 2)
    found = history(lobatto)
    assert [enthalpy(mean) for mean in found["mean"]] == pytest.approx(found["time"], abs=1e-3)


def test_freezing_with_fixed_steps_follows_stefan(lobatto):
    """Neumann's solution has the front at 2 m sqrt(a t), where m exp(m^2) erf(m) sqrt(pi) is the Stefan number."""
    latent, diffusivity = 335_000, 1e-6
    ice = {"conductivity": 2, "density": 1000, "specific_heat": {"table": [[-0.5, 2000], [0, 670_000], [0.5, 2000]]}}
    case = warming(ice, {"end": 3600, "step": 60, "initial": 0.5}, [{"groups": "xmin", "temperature": -20}], cells=40)
    case["mesh"]["scale"] = 0.1
    case["report"] = {"q": {"heat_flow": "xmin"}}
    m = root_of(lambda m: m * math.exp(m * m) * math.erf(m) * math.sqrt(math.pi) - 2000 * 20 / latent, 0.01, 1)
    exact = 2 * 20 / (math.erf(m) * math.sqrt(math.pi * diffusivity * 3600))
    assert lobatto.solve(case)["report"]["q"] == pytest.approx(exact, rel=0.03)
    assert history(lobatto)["time"] == list(range(0, 3601, 60))


def test_a_step_that_would_pass_absolute_zero_is_divided(lobatto):
    """A thin plate cools as 1 / T^3 = 1 / T0^3 + 3 sigma t / (rho c d)."""
    copper = {"conductivity": 400, "density": 8900, "specific_heat": 385}
    radiating = [{"groups": "xmin", "radiation": {"emissivity": 1, "ambient": 3}}]
    case = warming(copper, {"end": 3600, "step": 600, "initial": 1500}, radiating, absolute_zero=0)
    case["mesh"]["scale"] = 0.001
    lobatto.solve(case)
    rows = history(lobatto)
    exact = [(1500**-3 + 3 * STEFAN_BOLTZMANN * t / (8.9 * 385)) ** (-1 / 3) for t in range(0, 3601, 600)]
    assert rows["mean"] == pytest.approx(exact, rel=0.01)


def test_a_step_too_long_for_growth_is_divided(lobatto):
    case = warming({"source": "T"}, {"end": 8, "step": 4, "initial": 1})
    assert mean_of(lobatto, case) == pytest.approx(math.exp(8), rel=0.05)
