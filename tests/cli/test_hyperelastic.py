"""Large deformation, against states that follow from the strain energies alone."""

import math
import re
import xml.etree.ElementTree as xml

import numpy
import pytest
from cases import DIMENSIONS, box, root_of, unit_mesh
from rubbers import MATERIALS, MOONEY, NEO, SAINT_VENANT, YEOH, assert_quadratic, body, cauchy_of, energy_of
from runner import CONFIGS, csv_rows, only_error

ESTIMATES = False

SPACES = pytest.mark.parametrize("plane", [None, "strain", "stress"])
COMPONENTS = [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2)]


def block(plane, length=1):
    return box(2, 1, upper=[length, 1]) if plane else box(2, 1, 1, upper=[length, 1, 1])


def rollers(plane):
    return {"groups": ["xmin", "ymin"] + ([] if plane else ["zmin"]), "symmetry": True}


def clamp(plane):
    return {"groups": "xmin", "displacement": [0, 0] if plane else [0, 0, 0]}


def check_uniform_state(lobatto, mesh, material, plane, strain=0.3, **options):
    """A seeded gradient, given on the whole boundary."""
    n = 2 if plane else 3
    f = numpy.eye(3)
    f[:n, :n] += numpy.random.default_rng(n).uniform(-strain, strain, (n, n))
    given = [" + ".join(f"({float(h)!r}) * {x}" for h, x in zip(row, "xyz")) for row in (f - numpy.eye(3))[:n]]
    tensors = {name: {"mean": name} for name in ("stress", "strain")}
    case = body(mesh, material, [{"groups": "boundary", "displacement": given}], plane, **tensors)
    report = lobatto.solve(case, **options)["report"]
    if plane == "stress":
        f[2, 2] = root_of(lambda t: cauchy_of(material, f * [1, 1, t])[2, 2], 0.3, 3)
    for name, tensor in ("stress", cauchy_of(material, f)), ("strain", (f.T @ f - numpy.eye(3)) / 2):
        assert report[name] == pytest.approx([tensor[place] for place in COMPONENTS[: 2 * n]], abs=1e-10)
    assert report["energy"] == pytest.approx(energy_of(material, f).real, rel=1e-10)


@pytest.mark.parametrize("kind", [kind for kind in DIMENSIONS if kind != "line"])
def test_every_shape_takes_a_uniform_deformation_exactly(lobatto, kind):
    plane = "strain" if DIMENSIONS[kind] == 2 else None
    check_uniform_state(lobatto, unit_mesh(lobatto.folder, kind, 2), NEO, plane, ranks=2 if kind == "mixed" else 1)


def test_a_patch_with_one_free_node_takes_one_step(lobatto):
    given = {"groups": "boundary", "displacement": ["0.11 * x + 0.07 * y", "0.13 * z - 0.03 * y", "0.17 * x"]}
    assert lobatto.solve(body(box(2, 2, 2), NEO, [given], degree=1))["solver"]["steps"] == 1


@pytest.mark.parametrize("material, plane", [(MOONEY, None), (MOONEY, "strain"), (MOONEY, "stress"), (NEO, "stress")])
def test_stress_is_the_derivative_of_the_energy(lobatto, material, plane):
    check_uniform_state(lobatto, block(plane), material, plane)


@pytest.mark.parametrize("material", [YEOH, SAINT_VENANT], ids=["yeoh", "saint-venant"])
@pytest.mark.parametrize("plane", [None, "stress"])
def test_the_other_models_have_their_stress_and_its_exact_tangent(lobatto, material, plane):
    check_uniform_state(lobatto, block(plane), material, plane, 0.1)  # Saint Venant's gives way if squeezed further
    bent = body(block(plane), material, [clamp(plane), {"groups": "ymax", "pressure": "0.08 * (1 + x)"}], plane)
    assert_quadratic(lobatto.solve(bent))


@MATERIALS
@SPACES
def test_tiny_strains_give_linear_elasticity(lobatto, material, plane):
    loads = {"groups": "ymax", "pressure": "1e-14 * (1 + x)"}
    heated = {"expansion": 1e-14, "temperature": "y"}
    report = {"tip": {"max": "displacement_magnitude"}, "stress": {"max": "von_mises"}}
    case = body(block(plane), material | heated, [clamp(plane), loads], plane, **report)
    linear = lobatto.solve(case | {"physics": "elasticity", "materials": [NEO | heated]})["report"]
    assert lobatto.solve(case)["report"] == pytest.approx(linear, rel=1e-10, abs=0)


@MATERIALS
@SPACES
def test_newton_converges_quadratically(lobatto, material, plane):
    boundaries = [clamp(plane), {"groups": "ymax", "pressure": "0.08 * (1 + x)"}, {"groups": "xmax", "spring": 0.1}]

    def tail_of(heating):
        summary = lobatto.solve(body(block(plane), material | heating, boundaries, plane))
        return [residual for residual in summary["solver"]["newton_residuals"] if residual < 1e-2]

    tail = tail_of({})
    assert 2 <= len(tail) <= 4
    for before, after in zip(tail, tail[1:]):
        assert after <= max(30 * before**2, 1e-12)

    # Heating makes the first residual far larger than the reactions, which may ask for one more iteration.
    tail = tail_of({"expansion": 0.1, "temperature": "x"})
    assert 2 <= sum(residual > 1e-12 for residual in tail) <= 4
    for before, after in zip(tail, tail[1:]):
        assert after <= 30 * before**2 + 1e-12


@SPACES
def test_pressure_acts_on_the_deformed_area(lobatto, plane):
    pressed = {"groups": "xmax", "pressure": 0.8}
    report = {"stress": {"mean": "stress_xx"}, "side": {"max": "displacement_y"}, "force": {"reaction": "xmin"}}
    found = lobatto.solve(body(block(plane), NEO, [rollers(plane), pressed], plane, **report))["report"]
    assert found["stress"] == pytest.approx(-0.8, rel=1e-10)
    assert found["force"][0] == pytest.approx(0.8 * (1 + found["side"]) ** (1 if plane == "strain" else 2), rel=1e-10)


@pytest.mark.parametrize("kind, ranks", [("quad", 1), ("tri", 3)])
def test_pressure_on_every_edge_follows_the_thickness(lobatto, kind, ranks):
    heated = MOONEY | {"expansion": 0.1, "temperature": 1}
    boundaries = [rollers("stress"), {"groups": "boundary", "pressure": -0.5}]
    case = body(unit_mesh(lobatto.folder, kind, 3, 0.1), heated, boundaries, "stress")
    case["report"] = {"least": {"min": "stress_xx"}, "most": {"max": "stress_yy"}}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx({"least": 0.5, "most": 0.5}, rel=1e-9)


@MATERIALS
@pytest.mark.parametrize("plane", [None, "stress"])
def test_free_expansion_leaves_no_stress(lobatto, material, plane):
    heated = material | {"expansion": 0.01, "temperature": 70, "reference_temperature": 20}
    report = {"length": {"max": "displacement_x"}, "stress": {"max": "principal_1"}, "zz": {"mean": "strain_zz"}}
    found = lobatto.solve(body(block(plane), heated, [rollers(plane)], plane, **report))["report"]
    assert found == pytest.approx({"length": 0.5, "stress": 0, "energy": 0, "zz": (1.5**2 - 1) / 2}, abs=1e-10)


def test_a_property_is_that_of_the_full_temperature(lobatto):
    def answers(properties):
        material = MOONEY | properties | {"temperature": "2 * x", "reference_temperature": 0}
        return lobatto.solve(body(block("strain"), material, [clamp("strain")], "strain"))["report"]

    in_space = answers({"c10": "0.3 + 0.2 * x", "bulk": "5 - 2 * x", "expansion": "0.1 + 0.2 * x"})
    assert answers({"c10": "0.3 + 0.1 * T", "bulk": "5 - T", "expansion": "0.1 + 0.1 * T"}) == pytest.approx(in_space)


@pytest.mark.parametrize("plane", ["stress", "axisymmetric"])
def test_the_fields_of_an_earlier_stage_act_like_their_formulas(lobatto, plane):
    def stage(temperature, flux):
        material = NEO | {"expansion": 0.1, "temperature": temperature, "reference_temperature": 0}
        boundaries = [{"groups": "ymin", "displacement": 0}, {"groups": "ymax", "pressure": f"0.1 * {flux}"}]
        return body(block(plane), material, boundaries, plane)

    expected = lobatto.solve(stage("y * y", "(-2 * y)"), output="alone")["report"]
    warm = {"name": "warm", "physics": "heat", "materials": [{"conductivity": 1, "source": -2}], "report": {}}
    warm["boundaries"] = [{"groups": "boundary", "temperature": "y * y"}]
    case = stage("T", "heat_flux_y")
    case["stages"] = [warm, {"name": "strain"} | {key: case.pop(key) for key in ("physics", "report")}]
    assert lobatto.solve(case)["report"] == pytest.approx(expected, rel=1e-9)


def test_a_bearing_keeps_its_total_and_a_moment_is_refused(lobatto):
    boundaries = [{"groups": "planes", "displacement": 0}, {"groups": "inner", "bearing": [0.4, 0.4]}]
    case = body({"file": str(CONFIGS / "lame-cylinder.msh")}, NEO, boundaries, "strain", held={"reaction": "planes"})
    assert lobatto.solve(case)["report"]["held"] == pytest.approx([-0.4, -0.4], rel=1e-8)
    boundaries[1] = {"groups": "inner", "moment": [0, 0, 0.1]}
    assert "a moment on a boundary does not work with hyperelasticity" in only_error(lobatto.run(case), 2)


def test_a_moment_has_the_deformed_lever(lobatto):
    boundaries = [clamp("stress"), {"groups": "xmax", "force": [0, -0.02]}]
    report = {"moment": {"moment": "xmin", "about": [0, 0]}, "tip": {"mean": "displacement_x", "groups": "xmax"}}
    found = lobatto.solve(body(block("stress", 5), NEO, boundaries, "stress", 3, **report))["report"]
    assert found["tip"] < -0.5
    assert found["moment"] == pytest.approx(0.02 * (5 + found["tip"]), rel=1e-9)


def strip(force):
    """A cantilever with E I = L = 1."""
    boundaries = [clamp("stress"), {"groups": "xmax", "force": force}]
    report = {"tip": {"probe": "displacement", "at": [1, 0.01]}, "held": {"reaction": "xmin"}}
    case = body(box(12, 1, upper=[1, 0.02]), {"young": 1.5e6, "poisson": 0}, boundaries, "stress", 3, **report)
    return case | {"solver": {}}


def test_a_step_that_fails_is_cut_back_and_all_are_recorded(lobatto):
    summary = lobatto.solve(strip([0, -10]) | {"output": {"fields": ["displacement"]}})
    assert summary["report"]["tip"] == pytest.approx([-0.55500, -0.81061], abs=1e-3)  # the elastica
    rows = csv_rows(lobatto.output / "history.csv")
    factors = [row["time"] for row in rows]
    assert len(rows) == summary["solver"]["steps"] + 1 > 2
    assert factors == sorted(set(factors)) and (factors[0], factors[-1]) == (0, 1)
    assert [row["held_y"] for row in rows] == pytest.approx([10 * factor for factor in factors], rel=1e-6)
    frames = xml.parse(lobatto.output / "solution.pvd").findall(".//DataSet")
    assert [float(frame.get("timestep")) for frame in frames] == pytest.approx(factors)


def test_a_linear_solve_that_stalls_ends_its_step_at_once(lobatto):
    case = {
        "mesh": {"box": {"cells": [5, 3, 2], "warp": 0.1}},
        "physics": "hyperelasticity",
        "degree": 3,
        "materials": [{"young": 2.8, "poisson": 0.4, "expansion": 0.05, "temperature": "x"}],
        "boundaries": [{"groups": "xmin", "displacement": 0}, {"groups": "ymax", "pressure": 0.1}],
        "output": {"fields": []},
    }
    assert lobatto.solve(case, backend="cpu/ref")["solver"]["iterations"] < 1000  # one solve may take 10,000


def test_an_imperfect_column_buckles_even_in_one_step(lobatto):
    # At 1.152 times Euler's load the elastica's end has turned by 60 degrees.
    tip = lobatto.solve(strip([-1.1517 * math.pi**2 / 4, 1e-3]))["report"]["tip"]
    assert tip == pytest.approx([0.741 - 1, 0.593], abs=5e-3)


def test_a_strip_that_is_heated_on_one_side_curls_in_few_steps(lobatto):
    """A stretch of exp(2 y) is that of a conformal map, which makes the strip an arc of 2 radians."""
    root = {"groups": "xmin", "displacement": [0, "(exp(2 * y) - 1) / 2 - y"]}
    case = strip(None) | {"boundaries": [root], "report": {"tip": {"probe": "displacement", "at": [1, 0]}}}
    case["materials"][0] |= {"expansion": 1, "temperature": "exp(2 * y) - 1"}
    summary = lobatto.solve(case)
    assert summary["report"]["tip"] == pytest.approx([math.sin(2) / 2 - 1, (math.cos(2) - 1) / 2], abs=1e-4)
    assert summary["solver"]["steps"] <= 16


def test_a_given_deflection_has_the_reaction_of_beam_theory(lobatto):
    """Holding the rest of the strip still would take a million times that force."""
    case = strip(None) | {"mesh": box(20, 1, upper=[1, 0.005]), "materials": [{"young": 9.6e7, "poisson": 0}]}
    case["boundaries"] = [clamp("stress"), {"groups": "xmax", "displacement": {"y": 1e-4}}]
    case["report"] = {"root": {"reaction": "xmin"}, "tip": {"reaction": "xmax"}}
    found = lobatto.solve(case)["report"]
    assert [-found["root"][1], found["tip"][1]] == pytest.approx([3e-4, 3e-4], rel=5e-5)


@pytest.mark.parametrize("seed, load", enumerate([1e-9, 1e-3, 1, 1e-6]))
def test_a_rigid_shift_of_the_supports_changes_nothing_else(lobatto, seed, load):
    def answers(shift):
        root, tip = {"groups": "xmin", "displacement": shift}, {"x": shift[0] - load**2}
        case = strip(None) | {"boundaries": [root, {"groups": "xmax", "force": [0, load]}]}
        if seed % 2:
            case["boundaries"].append({"groups": "xmax", "displacement": tip})
        case["report"]["stress"] = {"probe": "stress_xx", "at": [0.3, 0]}
        summary = lobatto.solve(case, ranks=1 + seed % 2)
        found = summary["report"]
        return [found["tip"][1] - shift[1], found["held"][1], found["stress"], summary["solver"]["steps"]]

    draw = numpy.random.default_rng(seed)
    shift = load * draw.uniform(-1, 1, 2) * 10 ** (3 + seed)
    assert answers(shift.tolist()) == pytest.approx(answers([0, 0]), rel=1e-5, abs=0)


def test_stress_keeps_its_digits_where_the_displacement_cannot(lobatto):
    boundaries = [{"groups": "xmin", "displacement": [100, -30, 0]}, {"groups": "xmax", "force": [1, 0, 0]}]
    report = {"least": {"min": "von_mises"}, "most": {"max": "von_mises"}}
    case = body(block(None), {"young": 210e9, "poisson": 0}, boundaries) | {"report": report, "solver": {}}
    assert lobatto.solve(case)["report"] == pytest.approx({"least": 1, "most": 1}, rel=1e-6)


@pytest.mark.parametrize("spring", [1e-7, 1, 1e12])
def test_a_spring_pulls_against_the_whole_displacement(lobatto, spring):
    pull = 1e-7 / (1 / spring + 1 / 2.8)
    boundaries = [{"groups": "xmin", "displacement": [-1e-7, 0]}, {"groups": "xmax", "spring": spring}]
    case = body(block("stress"), {"young": 2.8, "poisson": 0}, boundaries, "stress")
    case["report"] = {"stress": {"mean": "stress_xx"}, "held": {"reaction": "xmin"}}
    found = lobatto.solve(case | {"solver": {}})["report"]
    assert [found["stress"], -found["held"][0]] == pytest.approx([pull, pull], rel=1e-6, abs=0)


def test_a_support_that_turns_the_body_leaves_only_the_stress_of_its_load(lobatto):
    turned = ["(cos(0.01) - 1) * x - sin(0.01) * y", "sin(0.01) * x + (cos(0.01) - 1) * y"]
    traction = [1e-8 * math.cos(0.01), 1e-8 * math.sin(0.01)]
    boundaries = [{"groups": "xmin", "displacement": turned}, {"groups": "xmax", "traction": traction}]
    case = body(block("stress"), {"young": 1, "poisson": 0}, boundaries, "stress", stress={"max": "von_mises"})
    assert lobatto.solve(case | {"solver": {}})["report"]["stress"] == pytest.approx(1e-8, rel=1e-5, abs=0)


def test_pressure_on_all_sides_does_not_buckle_a_strip(lobatto):
    case = strip(None) | {"plane": "strain", "report": {"stress": {"mean": "stress_xx"}}}
    held = [{"groups": "xmin", "displacement": {"x": 0}}, {"groups": "xmin", "spring": 1}]
    summary = lobatto.solve(case | {"boundaries": [*held, {"groups": "boundary", "pressure": 1000}]})
    assert summary["report"]["stress"] == pytest.approx(-1000, rel=1e-6)
    assert summary["solver"]["steps"] == 1


def test_a_stopped_run_goes_on_bit_for_bit(lobatto):
    case = strip([0, -3]) | {"solver": {"load_steps": 12, "deterministic": True}}
    case["boundaries"][0]["displacement"] = [0.1, 70]
    whole = lobatto.solve(case, output="whole")
    with lobatto.start(case) as process:
        next(line for line in process.stdout if "3 at load" in line)
        process.terminate()
        process.communicate()
    assert process.returncode == 5
    assert 3 <= lobatto.summary()["solver"]["steps"] < whole["solver"]["steps"]
    assert lobatto.solve(case, "--restart")["solver"] == whole["solver"]
    assert (lobatto.output / "history.csv").read_text() == (lobatto.folder / "whole" / "history.csv").read_text()


def test_a_load_beyond_the_limit_ends_at_the_limit(lobatto):
    # Pulled on all sides, the stress (s^2 - 1 + 12 ln s) / s^3 has a peak.
    peak = max((s * s - 1 + 12 * math.log(s)) / s**3 for s in numpy.linspace(1, 2, 10001))
    pulled = {"groups": ["xmax", "ymax", "zmax"], "pressure": -2}
    message = only_error(lobatto.run(body(box(1, 1, 1), NEO, [rollers(None), pulled], degree=1)), 3)
    assert lobatto.summary()["status"] == "diverged"
    assert float(re.search(r"beyond (\S+) times", message)[1]) == pytest.approx(peak / 2, abs=2e-4)


@pytest.mark.parametrize(
    "material, words",
    [
        (MOONEY | {"c01": -0.3}, "c10 + c01 is 0"),
        (MOONEY | {"c10": "0.5 - x"}, "c10 + c01 is -"),
        (MOONEY | {"bulk": "0.5 - x"}, "bulk is -"),
        (NEO | {"poisson": "0.3 + x"}, "poisson is"),
        (NEO | {"expansion": 1, "temperature": "-2 * x"}, "thermal strain"),
    ],
)
def test_a_material_out_of_range_is_named(lobatto, material, words):
    assert words in only_error(lobatto.run(body(block(None), material, [clamp(None)]), ranks=2), 2)


def two_rubbers(folder):
    boundaries = [{"groups": "boundary", "displacement": ["0.3 * y * z", "0.2 * x^2", "-0.1 * z"]}]
    case = body(unit_mesh(folder, "mixed", 2, 0.05), NEO, boundaries, at={"probe": "stress_xy", "at": [0.3, 0.4, 0.7]})
    return case | {"materials": [NEO | {"groups": 1, "body_force": [0, 1, 0]}, MOONEY]}


def test_the_answer_does_not_depend_on_the_ranks(lobatto):
    case = two_rubbers(lobatto.folder)
    assert lobatto.solve(case, ranks=3)["report"] == pytest.approx(lobatto.solve(case)["report"], rel=1e-9)


@pytest.mark.parametrize("backend", ["cpu", "hip/gen"])
@pytest.mark.parametrize("plane", [None, "stress"])
def test_fused_kernels_agree_with_the_reference(standin, backend, plane):
    case = body(box(3, 2, 1, warp=0.1), NEO, [clamp(None), {"groups": "ymax", "traction": [0, -0.2, 0.1]}], degree=1)
    if plane:
        case = body(box(3, 2, warp=0.1), NEO, [clamp(plane), {"groups": "ymax", "pressure": 0.1}], plane, 1)
    expected = standin.solve(case, backend="cpu/ref")
    found = standin.solve(case, backend=backend)
    assert found["report"] == pytest.approx(expected["report"], rel=1e-10)
    assert found["solver"]["newton_iterations"] == expected["solver"]["newton_iterations"]
