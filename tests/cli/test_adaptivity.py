"""`accuracy`: the passes, their error bars, their limits, and the features that they meet."""

import math
import random
import shutil

import pytest
from runner import CONFIGS, csv_rows, history, only_error, settings

L_SHAPE = 9.6397238440219


def assert_holds(value, error, exact, accuracy):
    """The bar covers the true error, and is within the accuracy."""
    assert abs(value - exact) <= error <= accuracy * abs(value)


def assert_report(summary, name, exact, accuracy):
    assert_holds(summary["report"][name], summary["report_error"][name], exact, accuracy)


def assert_eigenvalues(summary, exact, accuracy):
    for value, error, reference in zip(summary["eigenvalues"], summary["eigenvalue_errors"], exact, strict=True):
        assert_holds(value, error, reference, accuracy)


def falls_short(lobatto, case, *arguments, **options):
    """The message and the summary of a run that ends with its best result."""
    message = only_error(lobatto.run(case, *arguments, **options), 3)
    summary = lobatto.summary()
    assert summary["status"] == "inaccurate"
    assert summary["adaptation"][-1]["report"] == pytest.approx(summary["report"], rel=1e-7)
    return message, summary


def corner(shape="tri", **keys):
    """T = r^(1/2) sin(theta / 2) in a half plane. A fixed temperature meets an insulated side at the origin."""
    field = "sqrt(max(0, sqrt(x^2 + y^2) - x) / 2)"
    return {
        "mesh": {
            "box": {"cells": [2, 1], "lower": [-1, 0], "upper": [1, 1], "shape": shape},
            "groups": {"held": {"faces": "(y < 1e-9) * (x > -1e-9)"}},
        },
        "physics": "heat",
        "accuracy": 1e-4,
        "materials": [{"conductivity": 1}],
        "boundaries": [{"groups": ["xmin", "xmax", "ymax", "held"], "temperature": field}],
        "report": {"probe": {"probe": "temperature", "at": [-0.3, 0.4]}},
    } | keys


CORNER_PROBE = math.sqrt(0.4)


def bar(**keys):
    """T = sin(3 x), on two cells."""
    return {
        "mesh": {"box": {"cells": [2]}},
        "physics": "heat",
        "accuracy": 1e-6,
        "materials": [{"conductivity": 1, "source": "9 * sin(3 * x)"}],
        "boundaries": [{"groups": "boundary", "temperature": "sin(3 * x)"}],
        "report": {"probe": {"probe": "temperature", "at": [0.3]}},
    } | keys


# ---- The references


@pytest.mark.parametrize("cells, ranks", [("triangles", 2), ("quadrilaterals", 3)])
def test_l_shape(lobatto, cells, ranks):
    mesh = settings(mesh__file=f"l-shape-{cells}.msh")
    summary = lobatto.solve(CONFIGS / "l-shape-adapted.yaml", *mesh, ranks=ranks)
    assert_eigenvalues(summary, [L_SHAPE], 1e-8)
    passes = summary["adaptation"]
    assert passes[0]["dofs"] == 21 and len(passes) <= 10 and summary["dofs"] < 20_000
    assert [passes[-1][key] for key in ("degree", "cells", "dofs")] == [
        summary["degree"], summary["mesh"]["cells"], summary["dofs"]]
    assert (lobatto.output / "solution-000001.pvtu").exists()


def test_a_tenth_of_the_unknowns_of_uniform_refinement(lobatto):
    adapted = lobatto.solve(CONFIGS / "l-shape-adapted.yaml", *settings(accuracy=1e-5, output__fields=[]))
    plain = settings(accuracy=None, estimate="none", degree=adapted["degree"], output__fields=[])
    coarse, fine = (lobatto.solve(CONFIGS / "l-shape-adapted.yaml", *plain, *settings(mesh__refine=n)) for n in (2, 3))
    errors = [summary["eigenvalues"][0] - L_SHAPE for summary in (coarse, fine)]
    assert errors[0] / errors[1] == pytest.approx(2 ** (4 / 3), rel=0.01)
    assert fine["dofs"] * (errors[1] / (1e-5 * L_SHAPE)) ** 1.5 > 10 * adapted["dofs"]


def test_l_shaped_prism(lobatto):
    changes = settings(mesh__file="l-shape-tetrahedra.msh", accuracy=0.03, output__fields=[])
    assert_eigenvalues(lobatto.solve(CONFIGS / "l-shape-adapted.yaml", *changes), [L_SHAPE + math.pi**2], 0.03)


def test_l_shaped_cavity(lobatto):
    changes = settings(accuracy=0.1, modes__count=1, solver__preconditioner="direct", output__fields=[])
    assert_eigenvalues(lobatto.solve(CONFIGS / "l-shape-cavity.yaml", *changes, ranks=2), [L_SHAPE], 0.1)


def test_plate_with_a_hole(lobatto):
    summary = lobatto.solve(CONFIGS / "plate-with-hole.yaml", ranks=3)
    # The references have been rounded at these digits.
    for name, exact, rounding in ("stress", 1388.738, 5e-4), ("lift", 0.209514, 5e-7), ("energy", 4590.773146, 5e-7):
        assert abs(summary["report"][name] - exact) - rounding <= summary["report_error"][name] <= 1e-4 * exact


def test_a_crack_has_an_energy_and_no_peak(lobatto):
    summary = lobatto.solve(CONFIGS / "crack.yaml")
    assert_report(summary, "energy", 0.21125, 1e-5)
    assert summary["report_error"]["peak"] == "singular"
    assert summary["dofs"] < 20_000


@pytest.mark.parametrize("seed", range(4))
def test_bars_hold_for_random_bumps(lobatto, seed):
    draw = random.Random(seed)
    a, b, x, y = (draw.uniform(0.2, 0.8) for _ in range(4))
    sharpness, accuracy = draw.uniform(10, 100), 10 ** draw.uniform(-5, -2)
    square = f"((x - {a})^2 + (y - {b})^2)"
    bump = f"1 + exp(-{sharpness} * {square})"
    case = {
        "mesh": {"box": {"cells": [2, 2], "shape": ["tri", "quad"][seed % 2]}},
        "physics": "heat",
        "accuracy": accuracy,
        "materials": [{"conductivity": 1,
                       "source": f"4 * {sharpness} * (1 - {sharpness} * {square}) * exp(-{sharpness} * {square})"}],
        "boundaries": [{"groups": "boundary", "temperature": bump}],
        "report": {"probe": {"probe": "temperature", "at": [x, y]}, "peak": {"max": "temperature"}},
        "output": {"fields": []},
    }
    summary = lobatto.solve(case)
    assert_report(summary, "probe", 1 + math.exp(-sharpness * ((x - a) ** 2 + (y - b) ** 2)), accuracy)
    assert_report(summary, "peak", 2, accuracy)


# ---- What it may change


@pytest.mark.parametrize("shape", ["tri", "quad"])
def test_a_named_degree_is_kept(lobatto, shape):
    summary = lobatto.solve(corner(shape, degree=3))
    assert_report(summary, "probe", CORNER_PROBE, 1e-4)
    assert {entry["degree"] for entry in summary["adaptation"]} == {3}


def test_the_default_tolerance_gives_way_but_a_named_one_does_not(lobatto):
    assert_report(lobatto.solve(bar(accuracy=1e-10)), "probe", math.sin(0.9), 1e-10)
    message, _ = falls_short(lobatto, bar(accuracy=1e-10, solver={"rtol": 1e-6}))
    assert "solver.rtol" in message


@pytest.mark.parametrize("conductivity", [1, "1 + (T - 300)^2"])
def test_a_pass_starts_from_the_last(lobatto, conductivity):
    case = {
        "mesh": {"box": {"cells": [6, 6]}},
        "physics": "heat",
        "materials": [{"conductivity": conductivity}],
        "boundaries": [{"groups": "boundary", "temperature": "300 + exp(x) * sin(y)"}],
        "solver": {"preconditioner": "jacobi"},
        "report": {"mean": {"mean": "temperature"}},
    }
    warm = lobatto.solve(case | {"accuracy": 1e-6})
    assert warm["mesh"]["cells"] == 36
    cold = lobatto.solve(case | {"degree": warm["degree"], "estimate": "none"})
    assert warm["report"]["mean"] == pytest.approx(cold["report"]["mean"], rel=1e-9)
    assert warm["solver"]["iterations"] < 0.7 * cold["solver"]["iterations"]


def test_a_transient_gets_shorter_steps_and_a_uniform_mesh(lobatto):
    case = bar(analysis="transient", accuracy=1e-4, time={"end": 0.1, "step": 0.05, "initial": "sin(pi * x)"},
               materials=[{"conductivity": 1, "density": 1, "specific_heat": 1}],
               boundaries=[{"groups": "boundary", "temperature": 0}])
    process = lobatto.run(case)
    assert process.returncode == 0, process.stderr
    assert "refined uniformly" in process.stdout
    assert_report(lobatto.summary(), "probe", math.sin(0.3 * math.pi) * math.exp(-0.1 * math.pi**2), 1e-4)
    assert len(history(lobatto)["time"]) > 3
    assert len(list(lobatto.output.glob("solution-*.pvtu"))) == 3  # at the times that the case has asked for


def test_buckling_refines_uniformly_at_a_named_degree(lobatto):
    case = {
        "mesh": {"box": {"cells": [4, 1], "upper": [1, 0.01]}},
        "physics": "elasticity",
        "plane": "stress",
        "analysis": "buckling",
        "degree": 2,
        "accuracy": 2e-3,
        "modes": {"count": 1},
        "materials": [{"young": 12e6, "poisson": 0}],
        "boundaries": [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "traction": [-100, 0]}],
    }
    summary = lobatto.solve(case)
    assert summary["eigenvalues"][0] == pytest.approx(math.pi**2 / 4, rel=2e-3)  # Euler's load
    assert [entry["cells"] for entry in summary["adaptation"]][:2] == [4, 16]


# ---- Where it stops


@pytest.mark.parametrize("shape, ranks", [("quad", 1), ("tri", 2)])
def test_max_dofs_leaves_the_best_result(lobatto, shape, ranks):
    samples = {"line": {"from": [-1, 0.5], "to": [1, 0.5], "count": 5}}
    case = corner(shape, accuracy=1e-9, max_dofs=1500, output={"samples": samples})
    message, summary = falls_short(lobatto, case, ranks=ranks)
    assert "1,500 DoFs of `max_dofs`" in message
    assert 700 < summary["dofs"] <= 1500
    assert abs(summary["report"]["probe"] - CORNER_PROBE) <= summary["report_error"]["probe"]
    assert (lobatto.output / "solution.pvtu").exists()
    assert csv_rows(lobatto.output / "line.csv")[2]["temperature"] == pytest.approx(0.5, abs=0.01)


def test_straight_cells_on_a_round_wall_end_the_passes(lobatto):
    geometry = (CONFIGS / "plate-with-hole.geo").read_text().replace("ElementOrder = 6", "ElementOrder = 1")
    (lobatto.folder / "plate.geo").write_text(geometry.replace("MeshSize{2, 6} = 6", "MeshSize{2, 6} = 2"))
    lobatto.execute(["gmsh", "-2", "plate.geo"])
    changes = settings(mesh__file=str(lobatto.folder / "plate.msh"), accuracy=1e-7, report__stress=None)
    message, summary = falls_short(lobatto, CONFIGS / "plate-with-hole.yaml", *changes)
    assert "curved walls" in message
    assert summary["dofs"] < 50_000


def test_a_geometry_is_meshed_as_closely_as_the_accuracy_needs(lobatto):
    geometry = (CONFIGS / "plate-with-hole.geo").read_text()
    (lobatto.folder / "plate.geo").write_text(geometry[: geometry.index("Mesh.ElementOrder")])
    summary = lobatto.solve(CONFIGS / "plate-with-hole.yaml", *settings(mesh__file=str(lobatto.folder / "plate.geo")))
    assert summary["report"]["stress"] == pytest.approx(1388.738, rel=1e-4)


def wire_in_a_tube(folder):
    """The case, and the peak of its field by the method of images."""
    tube, wire, offset = 50, 0.5, 30
    (folder / "tube.geo").write_text(
        f'SetFactory("OpenCASCADE");\nDisk(1) = {{0, 0, 0, {tube}}};\nDisk(2) = {{{offset}, 0, 0, {wire}}};\n'
        "BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;};\n")
    groups = {"tube": {"faces": "x^2 + y^2 > 49^2"}, "wire": {"faces": "x^2 + y^2 < 40^2"}}
    centre = (tube**2 - wire**2 - offset**2) / (2 * offset)
    charge = 1 / math.acosh((tube**2 + wire**2 - offset**2) / (2 * tube * wire))
    return {
        "mesh": {"file": "tube.geo", "groups": groups},
        "physics": "electrostatic",
        "accuracy": 1e-6,
        "materials": [{"permittivity": 1}],
        "boundaries": [{"groups": "tube", "voltage": 0}, {"groups": "wire", "voltage": 1}],
        "report": {"peak": {"max": "electric_field_magnitude"}},
        "output": {"fields": []},
    }, charge / wire * math.sqrt((centre + wire) / (centre - wire))


def test_the_solver_does_not_blur_a_peak_in_tiny_cells(lobatto):
    case, exact = wire_in_a_tube(lobatto.folder)
    summary = lobatto.solve(case)
    assert_report(summary, "peak", exact, 1e-6)
    assert len(summary["adaptation"]) <= 10


@pytest.mark.parametrize("start", [1e5, 1e6])
def test_passes_that_get_worse_end_with_the_best(lobatto, start):
    """So far from the origin, round-off grows with each halving of a cell."""
    mesh = {"box": {"cells": [3], "lower": [start], "upper": [start + 1]}}
    _, summary = falls_short(lobatto, bar(accuracy=1e-12, mesh=mesh, report={"peak": {"max": "heat_flux_magnitude"}}))
    assert_report(summary, "peak", 3, 3e-10)


def test_a_case_with_no_answer_fails_as_any_other(lobatto):
    process = lobatto.run(corner(solver={"max_iterations": 1, "preconditioner": "none"}))
    assert "max_iterations" in only_error(process, 3)
    assert lobatto.summary()["status"] == "diverged"


def test_a_finer_pass_that_fails_leaves_the_one_before(lobatto):
    case = corner(accuracy=1e-8, solver={"max_iterations": 30, "preconditioner": "none"})
    message, summary = falls_short(lobatto, case)
    assert "a finer pass has failed" in message
    assert summary["report"]["probe"] == pytest.approx(CORNER_PROBE, rel=0.1)


# ---- Other features


def test_a_report_that_is_zero(lobatto):
    case = bar(report={"zero": {"probe": "temperature", "at": [math.pi / 6]}, "gap": {"value": "zero - 1"}})
    summary = lobatto.solve(case)
    assert abs(summary["report"]["gap"]) <= summary["report_error"]["gap"] < 1e-5


def test_without_reports_it_is_the_energy_norm(lobatto):
    summary = lobatto.solve(bar(report={}, exact="sin(3 * x)", accuracy=1e-4))
    assert summary["errors"]["h1"] < 1e-4 * 2.1  # the norm of the slope
    case = bar(report={}, analysis="transient", time={"end": 1, "step": 1, "initial": 0},
               materials=[{"conductivity": 1, "density": 1, "specific_heat": 1}])
    assert "the case has none" in only_error(lobatto.run(case), 2)


def staged(**keys):
    """The second stage integrates the first one's temperature: -u'' = sin(3 x), where u = sin(3 x) / 9."""
    first = bar(name="first", report={})
    second = {
        "name": "second",
        "physics": "electrostatic",
        "materials": [{"permittivity": 1, "charge_density": "temperature"}],
        "boundaries": [{"groups": "boundary", "voltage": "sin(3 * x) / 9"}],
        "report": {"middle": {"probe": "voltage", "at": [0.4]}},
    }
    return {"mesh": first.pop("mesh"), "accuracy": first.pop("accuracy"), "stages": [first, second]} | keys


@pytest.mark.parametrize("degree, ranks", [({}, 1), ({"degree": 2}, 3)])
def test_stages_share_one_mesh(lobatto, degree, ranks):
    summary = lobatto.solve(staged(**degree), ranks=ranks)
    assert_report(summary, "middle", math.sin(1.2) / 9, 1e-6)
    assert summary["adaptation"][-1]["report"] == summary["report"]
    assert {stage["mesh"]["cells"] for stage in summary["stages"]} == {summary["mesh"]["cells"]}
    assert (lobatto.output / "first" / "solution.pvtu").exists()


def test_later_stages_are_solved_after_one_that_falls_short(lobatto):
    case = staged(max_dofs=8)
    case["stages"][0]["report"] = bar()["report"]
    message, summary = falls_short(lobatto, case)
    assert "first" in message and set(summary["report"]) == {"probe", "middle"}


def test_each_point_of_a_sweep_starts_from_the_mesh_of_the_case(lobatto):
    case = corner(parameters={"k": 1}, materials=[{"conductivity": "k"}], sweep={"parameters.k": [1, 2]})
    assert lobatto.run(case).returncode == 0
    for row in csv_rows(lobatto.output / "sweep.csv", str):
        assert float(row["probe"]) == pytest.approx(CORNER_PROBE, rel=1e-4)
    first, second = (lobatto.summary(folder.parent) for folder in sorted(lobatto.output.glob("*/summary.json")))
    assert [entry["dofs"] for entry in first["adaptation"]] == [entry["dofs"] for entry in second["adaptation"]]


@pytest.mark.parametrize("shape", ["tri", "quad"])
def test_another_run_takes_the_adapted_field(lobatto, shape):
    lobatto.solve(corner(shape))
    shutil.move(lobatto.output, lobatto.folder / "adapted")
    case = corner(shape, degree=4)
    del case["accuracy"]
    case["mesh"]["refine"] = 2
    case["materials"] = [{"conductivity": 1e-6, "reaction": 1, "source": {"from": "adapted", "field": "temperature"}}]
    assert lobatto.solve(case)["report"]["probe"] == pytest.approx(CORNER_PROBE, rel=1e-3)


def test_a_restart_makes_the_passes_again(lobatto):
    case = bar(analysis="transient", accuracy=1e-3, time={"end": 0.1, "step": 0.02, "initial": 0},
               materials=[{"conductivity": 1, "density": 1, "specific_heat": 1}], checkpoint={"every": 2})
    whole = lobatto.solve(case)
    process = lobatto.run(case, "--restart")
    assert "from the checkpoint" in process.stdout, process.stderr
    assert [lobatto.summary()[key] for key in ("report", "report_error")] == [whole["report"], whole["report_error"]]


def test_the_dry_run_says_what_it_plans(lobatto):
    assert "of the first pass" in lobatto.run(corner(), "--dry-run").stdout
