"""Heat in materials that move."""

import math
import random

import pytest
from cases import DIMENSIONS, box, unit_mesh, with_solution
from mesh_files import run_gmsh
from runner import CONFIGS, history, only_error, settings
from thermal import bar, ends, everything

ESTIMATES = False

UNIT = {"density": 1, "specific_heat": 1}


def moving(case, velocity, **material):
    case["materials"][0] |= UNIT | {"velocity": velocity} | material
    return case | {"output": {"fields": []}}


@pytest.mark.parametrize("peclet, rate, ranks", [(10, 0.6744049, 1), (100, 0.0730691, 2)])
def test_graetz(lobatto, peclet, rate, ranks):
    report = lobatto.solve(CONFIGS / "graetz.yaml", *settings(parameters__peclet=peclet), ranks=ranks)["report"]
    assert report["rate"] == pytest.approx(rate, rel=1e-5)


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("peclet", [1, 30, 1e3, 1e6])
def test_a_boundary_layer_does_not_oscillate(lobatto, degree, peclet):
    case = bar(10, degree, {"conductivity": 1 / peclet, "velocity": [1]} | UNIT, ends(0, 1))
    case["report"] = {f"at_{i}": {"probe": "temperature", "at": [i / 10]} for i in range(1, 9)}
    case["report"] |= {"least": {"min": "temperature"}, "in": {"heat_flow": "xmax"}, "back": {"heat_flow": "xmin"}}
    report = lobatto.solve(case)["report"]
    for i in range(1, 9):
        exact = math.exp(peclet * (i / 10 - 1)) * math.expm1(-peclet * i / 10) / math.expm1(-peclet)
        assert report[f"at_{i}"] == pytest.approx(exact, abs=0.01)
    assert report["least"] > -0.1
    # What is conducted in is what the flow carries away.
    assert -report["in"] - report["back"] == pytest.approx(1, rel=1e-7)


@pytest.mark.parametrize("kind, degree, k", [("quad", 3, 1), ("quad", 3, 3e-3), ("tri", 2, 3e-3), ("quad", 4, 1e-6)])
def test_errors_fall_at_the_full_rate(lobatto, kind, degree, k):
    exact = "sin(2 * x + y)"
    source = f"(2 * (1 + y) + x) * cos(2 * x + y) + 5 * {k} * {exact}"
    errors = []
    for n in (4, 8):
        case = with_solution(unit_mesh(lobatto.folder, kind, n, 0.05), degree, exact, source, k)
        errors.append(lobatto.solve(moving(case, ["1 + y", "x"]))["errors"]["l2"])
    # Where convection dominates, theory promises half an order less.
    assert math.log2(errors[0] / errors[1]) > degree + (0.85 if k == 1 else 0.5)


@pytest.mark.parametrize(
    "kind, ranks", [("line", 1), ("tri", 2), ("quad", 1), ("tet", 1), ("hex", 3), ("prism", 1), ("mixed", 2)]
)
def test_upwinding_leaves_an_exact_solution_alone(lobatto, kind, ranks):
    """With random flows, on cells that are not affine, and a conductivity that changes with T and in space."""
    rng, dimension = random.Random(kind), DIMENSIONS[kind]
    axes = "xyz"[:dimension]
    slopes, speeds = ([rng.uniform(0.5, 1) * rng.choice([-1, 1]) for _ in axes] for _ in range(2))
    exact = " + ".join(f"({slope}) * {axis}" for slope, axis in zip(slopes, axes))
    carried = sum(slope * speed for slope, speed in zip(slopes, speeds))
    conducted = 1e-3 * (sum(slope**2 for slope in slopes) + 2 * slopes[0])
    source = f"2 * (1 + 0.1 * T) * (1 + x) * ({carried}) - ({conducted})"
    case = with_solution(unit_mesh(lobatto.folder, kind, 2, 0.06), 2, exact, source, "1e-3 * (4 + T + 2 * x)")
    case = moving(case, [f"({speed}) * (1 + x)" for speed in speeds], density=2, specific_heat="1 + 0.1 * T")
    assert lobatto.solve(case, ranks=ranks)["errors"]["l2"] < 1e-9


def test_upwinding_knows_the_radius_and_anisotropy(lobatto):
    exact = "x^2 + x * y - y^2"
    conducted = "0.004 * (4 + y / x) + 0.001 * (1 - 2 * y / x + 2) - 0.002 * 2"
    source = f"(2 * x + y) + 3 * (x - 2 * y) - ({conducted})"
    mesh = box(2, 3, lower=[0.5, 0], upper=[1, 1], shape="tri")
    case = with_solution(mesh, 2, exact, source, [[0.004, 0.001], [0.001, 0.002]]) | {"plane": "axisymmetric"}
    assert lobatto.solve(moving(case, [1, 3]))["errors"]["l2"] < 1e-10


@pytest.mark.parametrize("peclet", [1e-3, 100, 1e6])
def test_multigrid_and_the_direct_solver_agree(fast_lobatto, peclet):
    """A warm stream turns a corner. What the source puts in is conducted out or carried off."""
    case = {
        "mesh": box(12, 12),
        "degree": 2,
        "materials": [{"conductivity": 1 / peclet, "source": 1, "velocity": ["x", "-y"]} | UNIT],
        "boundaries": [{"groups": ["ymax", "xmin"], "temperature": "x"}],
        "solver": {"rtol": 1e-11},
        "report": {"out": {"heat_flow": ["ymax", "xmin"]}, "outlet": {"mean": "temperature", "groups": "xmax"}},
        "output": {"fields": []},
    }
    direct = fast_lobatto.solve(case, *settings(solver__preconditioner="direct"), ranks=2)
    assert direct["solver"]["iterations"] <= 2
    assert direct["report"]["out"] + direct["report"]["outlet"] - 0.5 == pytest.approx(1, rel=1e-7)
    iterated = fast_lobatto.solve(case, *settings(solver__preconditioner="multigrid"), ranks=2)
    assert iterated["solver"]["iterations"] < 40
    assert iterated["report"] == pytest.approx(direct["report"], rel=1e-6)


def test_a_wave_in_a_flow_that_changes_is_followed_at_second_order(lobatto):
    exact = "sin(3 * (x - t - t^2)) * exp(-0.018 * t)"
    material = {"conductivity": 0.002, "velocity": ["1 + 2 * t"]} | UNIT
    errors = []
    for step in (0.02, 0.01):
        case = bar(6, 5, material, ends(exact, exact), analysis="transient", exact=exact)
        errors.append(lobatto.solve(case | {"time": {"end": 0.4, "step": step, "initial": exact}})["errors"]["l2"])
    assert errors[1] < 2e-4 and math.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.15)


def test_flows_balance_what_is_stored_and_carried(lobatto):
    """T = x + t, from the first row on."""
    material = {"conductivity": 0.01, "source": 8, "velocity": [3], "density": 2, "specific_heat": 1}
    case = bar(4, 3, material, ends("t", "1 + t"), analysis="transient", time={"end": 1, "step": 0.5, "initial": "x"})
    lobatto.solve(case | {"report": {"back": {"heat_flow": "xmin"}, "on": {"heat_flow": "xmax"}}})
    rows = history(lobatto)
    assert rows["back"] == pytest.approx([0.01] * 3, abs=1e-7) and rows["on"] == pytest.approx([-0.01] * 3, abs=1e-7)


@pytest.mark.parametrize("speed", [3, 300])
def test_properties_may_jump_with_the_temperature(lobatto, speed):
    """The flow takes up the source: 2 * 40 + 4 * (T - 40) = 200 at the outlet, less what is conducted back."""
    material = {"conductivity": "T < 40 ? 0.02 : 0.06", "density": 1, "specific_heat": "T < 40 ? 2 : 4"}
    material |= {"velocity": [speed, 0], "source": f"{speed} * 200 * (0.8 + 0.4 * y)"}
    case = bar(0, 2, material, [{"groups": "xmin", "temperature": 0}], mesh=box(12, 6))
    case["report"] = {"outlet": {"mean": "temperature", "groups": "xmax"}, "back": {"heat_flow": "xmin"}}
    report = lobatto.solve(case)["report"]
    assert report["outlet"] + report["back"] / speed / 4 == pytest.approx(70, rel=2e-3)


def test_a_reacting_stream_runs_away_only_if_it_stays_long_enough(lobatto):
    """Along the stream, exp(-T) falls by the source's factor."""
    material = {"conductivity": 1e-6, "velocity": [1], "source": "0.8 * exp(T)"} | UNIT
    case = bar(10, 3, material, ends(0, 0)[:1], report={"outlet": {"probe": "temperature", "at": [1]}})
    assert lobatto.solve(case)["report"]["outlet"] == pytest.approx(math.log(5), rel=1e-4)
    material["source"] = "1.3 * exp(T)"
    assert "stability is lost at 0.7" in only_error(lobatto.run(case), 3)


def test_the_velocity_may_be_an_earlier_field(lobatto):
    """A potential flow is a current."""
    flow = {"name": "flow", "physics": "electric", "materials": [{"electrical_conductivity": 1}]}
    flow["boundaries"] = [{"groups": "xmin", "voltage": 2}, {"groups": "xmax", "voltage": 0}]
    material = {"conductivity": 1e-4, "source": 1, "velocity": ["current_density_x", "current_density_y"]} | UNIT
    heat = {"name": "heat", "physics": "heat", "materials": [material], "boundaries": ends(0, 0)[:1]}
    heat["report"] = {"middle": {"probe": "temperature", "at": [0.5, 0.5]}}
    report = lobatto.solve({"mesh": box(6, 2), "degree": 2, "stages": [flow, heat]})["report"]
    assert report["middle"] == pytest.approx(0.25, rel=1e-5)


def test_a_wave_comes_round_a_periodic_mesh(lobatto):
    sides = "Periodic Curve{2} = {4} Translate {1, 0, 0}; Transfinite Curve{1, 3} = 7; Transfinite Curve{2, 4} = 2;"
    square = 'SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 0.2}; Transfinite Surface{1};'
    run_gmsh(lobatto.folder, f'{square} {sides} Mesh 2; Save "strip.msh";')
    material = {"conductivity": 1e-9, "velocity": [1, 0]} | UNIT
    case = bar(0, 4, material, [], mesh={"file": "strip.msh", "periodic": True})
    case |= {"analysis": "transient", "exact": "sin(2 * pi * (x - t))"}
    case["time"] = {"end": 0.3, "step": 0.01, "initial": case["exact"]}
    assert lobatto.solve(case)["errors"]["l2"] < 2e-4


def flowing(folder, kind):
    """Every kind of term."""
    case = everything(folder, kind)
    velocity = ["40 + 10 * t", "5 * x", "y"][: DIMENSIONS[kind]]
    case["materials"][0] |= {"velocity": velocity, "latent_heat": {"energy": 0.5, "from": 1.1, "to": 1.4}}
    case["materials"][1]["latent_heat"] = {"energy": 0.5, "from": 1.001, "to": 1.002}
    return case | {"time": {"end": 0.02, "step": 0.01, "initial": 1}}


@pytest.mark.parametrize("kind", ["quad", "tri"])
def test_backends_and_ranks_agree(fast_lobatto, kind):
    case = flowing(fast_lobatto.folder, kind)
    expected = fast_lobatto.solve(case, backend="cpu/ref")["report"]
    assert fast_lobatto.solve(case, ranks=3)["report"] == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("preconditioner", ["direct", "multigrid"])
def test_a_restart_repeats_the_bits(lobatto, preconditioner):
    material = {"conductivity": "0.01 + 0.01 * T", "velocity": [2, "x"], "source": 3} | UNIT
    material["latent_heat"] = {"energy": 0.5, "from": 0.1, "to": 0.2}
    case = bar(0, 2, material, ends(0, 0), mesh=box(3, 2), analysis="transient", checkpoint={"minutes": 60})
    case |= {"time": {"end": 0.1, "step": 0.05}, "report": {"liquid": {"mean": "liquid_fraction"}}}
    case |= {"solver": {"deterministic": True, "preconditioner": preconditioner}}
    lobatto.solve(case, output="whole")
    lobatto.solve(case, *settings(time__end=0.05))
    assert "checkpoint of step 1" in lobatto.run(case, "--restart").stdout
    assert history(lobatto) == history(lobatto, "whole")


@pytest.mark.parametrize(
    "material, others, message",
    [
        ({"velocity": [1, 0]}, {}, "velocity is a list of 2, but the mesh lies in 1D space"),
        ({"velocity": ["T"]}, {}, "velocity"),
        ({"velocity": ["sqrt(x - 0.5)"]}, {}, "velocity"),
        ({"density": None}, {}, "has a velocity, but no density"),
        ({"specific_heat": "1 - 2 * x"}, {}, "specific_heat"),
        ({"specific_heat": "abs(T - 0.5) < 0.001 ? 500 : 1"}, {}, "Give that heat as `latent_heat"),
        ({}, {"analysis": "modal", "modes": {"count": 1}}, "a modal analysis cannot have a velocity"),
        ({}, {"boundaries": ends(0, 1)[1:]}, "nothing says how warm it arrives"),
        ({}, {"boundaries": []}, "nothing fixes the temperature"),
    ],
)
def test_bad_flows_are_refused(lobatto, material, others, message):
    material = {"conductivity": 0.01, "velocity": [1]} | UNIT | material
    case = bar(4, 2, {key: value for key, value in material.items() if value is not None}, ends(0, 1)) | others
    assert message in only_error(lobatto.run(case), 2)
