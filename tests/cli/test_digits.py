"""Flows, reactions and gradients keep their digits: under an offset or a rigid shift, and at any contrast."""

import math
import random

import pytest
from runner import history, only_error
from thermal import ends, jointed_mesh

ESTIMATES = False

FLUX_RANGE = {"most": {"max": "heat_flux_x"}, "least": {"min": "heat_flux_x"}}
FLOWS = {"in": {"heat_flow": "xmin"}, "out": {"heat_flow": "xmax"}}


def layers(conductivity, boundaries, shape="hex", **more):
    return {
        "mesh": {"box": {"cells": [8, 2, 2], "shape": shape}},
        "materials": [{"conductivity": conductivity}],
        "boundaries": boundaries,
        "report": FLOWS | FLUX_RANGE,
        "output": {"fields": []},
    } | more


def uniform_flow(q):
    return pytest.approx({"in": -q, "out": q, "most": q, "least": q}, rel=1e-5)


def solved(lobatto, case, **options):
    return lobatto.solve(case, **options)["report"]


@pytest.mark.parametrize(
    ("contrast", "shape", "ranks"),
    [(1e6, "hex", 1), (1e10, "tet", 1), (1e14, "hex", 3), (1e20, "tet", 2), (1e30, "hex", 1)],
)
def test_a_good_conductor_at_a_fixed_side(lobatto, contrast, shape, ranks):
    case = layers(f"x < 0.5 ? {contrast} : 1", ends(400, 300), shape)
    assert solved(lobatto, case, ranks=ranks) == uniform_flow(200 / (1 + 1 / contrast))


def test_good_conductors_at_both_sides(lobatto):
    assert solved(lobatto, layers("abs(x - 0.5) > 0.25 ? 1e16 : 1", ends(393.15, 293.15))) == uniform_flow(200)


def test_a_good_conductor_between_poor_ones(lobatto):
    case = layers("abs(x - 0.375) < 0.125 ? 1e12 : 1", ends(400, 325))
    assert solved(lobatto, case, ranks=2) == uniform_flow(100)


def test_two_fixed_sides_of_one_good_conductor_share_the_flow(lobatto):
    boundaries = [{"groups": "ymax", "convection": {"coefficient": 2, "ambient": 300}}, *ends(400, 400)]
    case = layers("y < 0.5 ? 1e14 : 1", boundaries, report=FLOWS | {"lost": {"heat_flow": "ymax"}})
    flows = solved(lobatto, case)
    assert flows["lost"] > 100
    assert [flows["in"], flows["out"]] == pytest.approx([-flows["lost"] / 2] * 2, rel=1e-6)


def test_contrast_with_a_conductivity_that_depends_on_temperature(lobatto):
    """The integral of k = T / 350 from 300 to 400 is 100."""
    case = layers("x < 0.5 ? 1e14 : T / 350", ends(400, 300), degree=5)
    case["mesh"] = {"box": {"cells": [8, 1]}}
    assert solved(lobatto, case) == uniform_flow(200)


def test_contrast_across_a_contact(lobatto):
    materials = [{"groups": "left", "conductivity": 1e15}, {"groups": "right", "conductivity": 1e13}]
    boundaries = [*ends(400, 300), {"groups": "joint", "resistance": 0.5}]
    case = layers(1, boundaries, mesh=jointed_mesh(lobatto.folder, "hex", 2), materials=materials)
    assert solved(lobatto, case) == uniform_flow(200)


@pytest.mark.parametrize(("h", "conductivity", "ranks"), [(1e8, 1, 1), (1e12, 1, 1), (1e20, 1, 2), (1e20, 1e14, 1)])
def test_convection_as_a_penalty(lobatto, h, conductivity, ranks):
    sides = [{"groups": side["groups"], "convection": {"coefficient": h, "ambient": side["temperature"]}}
             for side in ends(373.15, 20.7)]
    case = layers(f"x < 0.5 ? {conductivity} : 1", sides)
    assert solved(lobatto, case, ranks=ranks) == uniform_flow(352.45 / (2 / h + 0.5 + 0.5 / conductivity))


def test_a_penalty_with_an_ambient_that_varies(lobatto):
    sides = [{"groups": name, "convection": {"coefficient": "h", "ambient": "300 - 7 * x + cos(pi * y)"}}
             for name in ("xmin", "xmax")]
    case = layers(1, sides, report=FLOWS, parameters={"h": 1e10})
    assert solved(lobatto, case) == pytest.approx({"in": -7, "out": 7}, rel=1e-5)
    case["parameters"]["h"] = 1e22
    assert "fix the value itself" in only_error(lobatto.run(case), 3)
    assert solved(lobatto, case | {"report": {"mean": {"mean": "temperature"}}}) == pytest.approx({"mean": 296.5})


def test_a_penalty_written_as_a_flux(lobatto):
    sides = [{"groups": "xmin", "heat_flux": "1e15 * (400 - T)"}, {"groups": "xmax", "heat_flux": "1e15 * (300 - T)"}]
    assert solved(lobatto, layers(1, sides)) == uniform_flow(100)


def test_a_body_that_weak_convection_holds(lobatto):
    sides = [{"groups": "xmin", "heat_flux": 3}, {"groups": "xmax", "convection": {"coefficient": 1e-11, "ambient": 0}}]
    assert solved(lobatto, layers(1, sides)) == uniform_flow(3)


def test_no_flow_is_no_failure(lobatto):
    sides = [{"groups": "xmin", "temperature": 400}, {"groups": "xmax", "convection": {"coefficient": 0, "ambient": 0}}]
    found = solved(lobatto, layers("x < 0.5 ? 1e12 : 1", sides))
    assert found == pytest.approx(dict.fromkeys(found, 0), abs=1e-9)


def test_a_contrast_beyond_two_doubles_fails(lobatto):
    only_error(lobatto.run(layers("abs(x - 0.375) < 0.125 ? 1e40 : 1", ends(400, 325))), 3)


@pytest.mark.parametrize(
    "held", [{"temperature": "400 + t"}, {"convection": {"coefficient": 1e18, "ambient": "400 + t"}}]
)
def test_every_row_of_a_transient(lobatto, held):
    """Everything warms by a degree in unit time, so the whole body stores 2."""
    initial = "x < 0.5 ? 400 : 400 - 200 * (x - 0.5) + (x - 0.5)^2"
    boundaries = [{"groups": "xmin"} | held, {"groups": "xmax", "temperature": "300.25 + t"}]
    case = layers(1, boundaries, analysis="transient", time={"end": 0.4, "step": 0.1, "initial": initial})
    case["materials"] = [{"conductivity": "x < 0.5 ? 1e14 : 1", "density": 2, "specific_heat": 1}]
    lobatto.solve(case)
    rows = history(lobatto)
    assert rows["out"][1:] == pytest.approx([199] * 4, rel=1e-5)
    assert rows["most"][1:] == pytest.approx([201] * 4, rel=1e-5)
    assert rows["in"][1:] == pytest.approx([-201] * 4, rel=1e-5)


def cooling(conductivity, coefficient, time):
    cooled = [{"groups": "xmax", "convection": {"coefficient": coefficient, "ambient": 300}}]
    case = layers(1, cooled, analysis="transient", time=time | {"initial": 400}, mesh={"box": {"cells": [16]}})
    return case | {"materials": [{"conductivity": conductivity, "density": 1, "specific_heat": 1}]}


@pytest.mark.parametrize("conductivity", [1e8, 1e14])
def test_a_perfect_conductor_cools_as_one_lump(lobatto, conductivity):
    case = cooling(conductivity, 1, {"end": 5, "step": 0.05})
    found = solved(lobatto, case | {"solver": {"precision": "double"}})  # which it would fall back to
    assert [found["out"], found["most"]] == pytest.approx([100 * math.exp(-5)] * 2, rel=1e-3)


def test_a_penalty_that_swallows_the_flow_in_its_row(lobatto):
    exact = sum(200 * math.exp(-0.3 * (n * math.pi / 2) ** 2) for n in (1, 3, 5))
    assert solved(lobatto, cooling(1, 1e20, {"end": 0.3, "step": 0.01}))["out"] == pytest.approx(exact, rel=1e-3)


def test_the_first_row_of_a_transient(lobatto):
    time = {"end": 1e-3, "step": 1e-3, "initial": "400 - 800 * max(0, x - 0.5)^3"}
    case = layers(1, ends(400, "300 - 1200 * t"), analysis="transient", time=time, degree=3, report=FLOWS)
    case["materials"] = [{"conductivity": "x < 0.5 ? 1e16 : 1", "density": 2, "specific_heat": 1}]
    lobatto.solve(case)
    assert [history(lobatto)[name][0] for name in FLOWS] == pytest.approx([0, 600], abs=1e-4)


def pulled_bar(shift, young="210e9", shape="tet"):
    return {
        "mesh": {"box": {"cells": [4, 2, 2], "upper": [0.2, 0.1, 0.1], "shape": shape}},
        "physics": "elasticity",
        "materials": [{"young": young, "poisson": 0}],
        "boundaries": [{"groups": "xmin", "displacement": shift}, {"groups": "xmax", "force": [1, 0, 0]}],
        "report": {"held": {"reaction": "xmin"}, "most": {"max": "von_mises"}, "least": {"min": "von_mises"}},
        "output": {"fields": []},
    }


def check_pulled_bar(summary):
    found = summary["report"]
    assert found["held"] == pytest.approx([-1, 0, 0], abs=1e-5)
    assert [found["most"], found["least"]] == pytest.approx([100, 100], rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_a_rigid_shift_changes_no_stress(lobatto, seed):
    draw = random.Random(seed)
    size = 10.0 ** (2.5 * seed - 7)
    shift = [size * draw.uniform(-1, 1) for _ in range(3)]
    check_pulled_bar(lobatto.solve(pulled_bar(shift, shape=draw.choice(["hex", "tet"])), ranks=1 + seed % 3))


def test_a_small_rigid_turn_changes_no_stress(lobatto):
    check_pulled_bar(lobatto.solve(pulled_bar(["0.1 - 0.01 * y", "0.01 * x", 0])))


def test_a_small_load_beside_a_thermal_strain(lobatto):
    case = pulled_bar([0, "0.006 * y", "0.006 * z"])
    case["materials"][0] |= {"expansion": 1.2e-5, "temperature": 500}
    found = solved(lobatto, case, ranks=2)
    assert [-100 * found["held"][0], found["most"], found["least"]] == pytest.approx([100] * 3, rel=1e-4)


def test_a_stiff_part_at_a_moved_support(lobatto):
    check_pulled_bar(lobatto.solve(pulled_bar([0.1, 0, 0], "x < 0.1 ? 1e20 : 1e7")))


def test_a_stiff_part_on_a_soft_one(lobatto):
    check_pulled_bar(lobatto.solve(pulled_bar([0, 0, 0], "x < 0.1 ? 1e6 : 1e16", "hex")))


def test_two_doubles_through_hip(standin):
    case = layers("x < 0.5 ? 1e16 : 1", ends(400, 300), mesh={"box": {"cells": [2, 1]}})
    assert solved(standin, case) == uniform_flow(200)
