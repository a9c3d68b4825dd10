"""Linear buckling, against classical loads and against dense matrices."""

import math

import numpy as np
import pytest
from cases import box
from runner import history, only_error
from sheets import Sheet
from solids import POISSON, YOUNG, mesh_with_gmsh, ring, solid

ESTIMATES = False

THICKNESS = 0.005
EULER = math.pi**2 * YOUNG * THICKNESS**3 / 12  # of a pinned strip of length 1
CLAMPED = {"groups": "xmin", "displacement": 0}


def buckling(mesh, boundaries, count=3, degree=4, **others):
    return solid(mesh, boundaries, analysis="buckling", modes={"count": count}, degree=degree, solver={}, **others)


def strip(boundaries, material=None, cells=8, **others):
    mesh = box(cells, 1, upper=[1, THICKNESS])
    return buckling(mesh, boundaries, plane="stress", material={"poisson": 0} | (material or {}), **others)


def cantilever(force, **others):
    return strip([CLAMPED, {"groups": "xmax", "force": [-force, 0]}], **others)


def thin_arc(folder, order=4):
    """A quarter of a ring whose middle has the radius 1, from the x axis to the y axis."""
    inner, outer = 1 - THICKNESS / 2, 1 + THICKNESS / 2
    text = f"""
        Point(1) = {{{inner}, 0, 0}}; Point(2) = {{{outer}, 0, 0}}; Line(1) = {{1, 2}}; Transfinite Curve{{1}} = 2;
        q[] = Extrude {{{{0, 0, 1}}, {{0, 0, 0}}, Pi / 2}} {{ Curve{{1}}; Layers{{12}}; Recombine; }};
        Physical Surface("ring") = {{q[1]}}; Physical Curve("outer") = {{Abs(q[2])}};
        Physical Curve("start") = {{1}}; Physical Curve("end") = {{q[0]}}; Mesh.ElementOrder = {order};
    """
    return mesh_with_gmsh(folder, 2, text)


@pytest.mark.parametrize("force", [1e-30, 1, 1e12])
def test_the_size_of_the_load_makes_no_difference(lobatto, force):
    summary = lobatto.solve(cantilever(force) | {"solver": {"preconditioner": "direct"}})
    assert np.multiply(summary["eigenvalues"], force) == pytest.approx(EULER / 4 * np.array([1, 9, 25]), rel=1e-3)
    assert summary["frequencies"] == [] and summary["solver"]["iterations"] <= 12


def compare_with_dense_matrices(lobatto, sheet, force, preconditioner, count=3):
    """Gives the lowest factor of the reversed load over that of the load."""
    values, _ = sheet.eigenpairs(-sheet.geometric_stiffness(force), sheet.stiffness)
    case = sheet.case(force, analysis="buckling", modes={"count": count}, solver={"preconditioner": preconditioner})
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx(1 / values[::-1][:count], rel=1e-5)
    return values[-1] / -values[0]


@pytest.mark.parametrize("seed", range(4))
def test_random_loads_give_the_factors_of_dense_matrices(lobatto, seed):
    force = np.random.default_rng(seed).normal(size=(2, 3)) * [[0.2], [0.003]] + [[2, -3, 0], [0, 0, 0]]
    compare_with_dense_matrices(lobatto, Sheet([60, 1], [1, 0.01]), force, ["direct", "multigrid"][seed % 2])


@pytest.mark.parametrize("preconditioner", ["direct", "multigrid"])
def test_a_short_compressed_end_is_found_beside_far_greater_tension(lobatto, preconditioner):
    force = np.array([[9, -10, 0], [0, 0, 0]])
    assert compare_with_dense_matrices(lobatto, Sheet([120, 1], [1, 0.0005]), force, preconditioner, 2) < 1e-2


@pytest.mark.parametrize(
    "material, end",
    [
        ({"expansion": 1e-3, "temperature": 1}, 0),
        ({"young": [YOUNG, 50, 50], "shear": 80, "expansion": [1e-3, 0, 0], "temperature": 1}, 0),
        ({}, -1e-3),
    ],
    ids=["thermal", "orthotropic", "given"],
)
def test_a_strain_buckles_a_strip_between_walls(lobatto, material, end):
    walls = [CLAMPED | {"displacement": {"x": 0}}, {"groups": "xmax", "displacement": {"x": end}}]
    walls.append({"groups": "xmin", "spring": 1})
    report = {"top": {"max": "displacement_y"}, "axial": {"mean": "stress_xx"}}
    summary = lobatto.solve(strip(walls, material, count=2, report=report))
    assert summary["eigenvalues"] == pytest.approx(EULER / (YOUNG * THICKNESS * 1e-3) * np.array([1, 4]), rel=1e-3)
    # A mode has a largest component of 1, and none of the thermal stress.
    assert summary["report"]["top"][0] == pytest.approx(1, abs=1e-4)
    assert summary["report"]["axial"] == pytest.approx([0, 0], abs=1e-6)


def test_a_pressure_follows_a_ring(lobatto):
    mesh, cuts = thin_arc(lobatto.folder), {"groups": ["start", "end"], "symmetry": True}
    dead = {"traction": ["-x / sqrt(x^2 + y^2)", "-y / sqrt(x^2 + y^2)"]}
    for load, factors in [({"pressure": 1}, [3, 15]), (dead, [4, 16])]:
        summary = lobatto.solve(buckling(mesh, [cuts, {"groups": "outer"} | load], 2, plane="stress"))
        expected = np.multiply(factors, YOUNG * THICKNESS**3 / 12)
        assert summary["eigenvalues"] == pytest.approx(expected, rel=2 * THICKNESS)


def test_a_pressure_on_a_pinned_end_is_conservative_in_3d(lobatto):
    ends = [{"groups": "xmin", "symmetry": True}, {"groups": "xmax", "displacement": {"y": 0, "z": 0}, "pressure": 1}]
    mesh = box(3, 1, 1, upper=[0.5, THICKNESS, THICKNESS])
    summary = lobatto.solve(buckling(mesh, ends, 2, material={"poisson": 0}))
    assert summary["eigenvalues"] == pytest.approx([EULER / THICKNESS] * 2, rel=1e-3)


def test_a_pressure_on_a_free_end_is_refused(lobatto):
    """Beck's column flutters, and has no load at which it buckles."""
    message = only_error(lobatto.run(strip([CLAMPED, {"groups": "xmax", "pressure": 1}])), 3)
    assert "not conservative" in message and "`force`" in message


def test_a_clamped_disc_buckles_under_a_radial_pressure(fast_lobatto):
    rim = [{"groups": "xmax", "displacement": {"x": -1e-3, "y": 0}}]
    case = buckling(box(6, 1, upper=[1, THICKNESS]), rim, 2, plane="axisymmetric", material={"poisson": 0})
    zeros_of_j1 = np.array([3.831706, 7.015587])
    expected = zeros_of_j1**2 * THICKNESS**2 / 12 / 1e-3
    assert fast_lobatto.solve(case)["eigenvalues"] == pytest.approx(expected, rel=1e-3)


def test_a_sphere_buckles_at_the_classical_pressure(lobatto):
    """Its factors lie very close together."""
    holds = [{"groups": "start", "symmetry": True}, {"groups": "outer", "pressure": 1}]
    case = buckling(thin_arc(lobatto.folder), holds, 2, degree=6, plane="axisymmetric")
    classical = 2 * YOUNG * THICKNESS**2 / math.sqrt(3 * (1 - POISSON**2))
    assert lobatto.solve(case)["eigenvalues"][0] == pytest.approx(classical, rel=1e-2)


def test_a_plate_buckles_in_shear(lobatto):
    sides = [{"groups": ["xmin", "xmax", "ymin", "ymax"], "displacement": ["1e-3 * y", "1e-3 * x", 0]}]
    case = buckling(box(3, 3, 1, upper=[1, 1, THICKNESS]), sides, 1, material={"poisson": 0})
    summary = lobatto.solve(case | {"solver": {"preconditioner": "direct"}})
    assert summary["eigenvalues"] == pytest.approx([14.64 * math.pi**2 * THICKNESS**2 / 12 / 1e-3], rel=1e-2)


def test_a_tie_between_unlike_meshes_carries_the_modes(lobatto):
    text = f"""
        For k In {{0:1}}
          Rectangle(k + 1) = {{k / 2, 0, 0, 0.5, {THICKNESS}}}; Physical Surface(k + 10) = {{k + 1}};
          Transfinite Curve{{4 * k + 1, 4 * k + 3}} = 4; Transfinite Curve{{4 * k + 2, 4 * k + 4}} = 3 + k;
          Transfinite Surface{{k + 1}}; Recombine Surface{{k + 1}};
          Physical Curve(Sprintf("start%g", k)) = {{4 * k + 4}}; Physical Curve(Sprintf("end%g", k)) = {{4 * k + 2}};
        EndFor
    """
    mesh = mesh_with_gmsh(lobatto.folder, 2, 'SetFactory("OpenCASCADE");' + text)
    ends = [{"groups": "start0", "displacement": 0}, {"groups": "end1", "force": [-1, 0]}]
    case = strip(ends, {"density": 1}, count=2, contacts=[{"groups": "start1", "with": "end0", "tied": True}])
    case["mesh"] = mesh
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx([EULER / 4, 9 * EULER / 4], rel=1e-3)

    case["boundaries"][1]["force"] = [-1e-12, 0]
    vibration = lobatto.solve(case | {"analysis": "modal", "modes": {"count": 1, "prestress": True}}, ranks=2)
    assert vibration["effective_masses"][0] == pytest.approx([0, 0.6131 * THICKNESS], rel=1e-3, abs=1e-12)
    report = {"tip": {"mean": "displacement_x", "groups": "end1"}}
    driven = {"analysis": "harmonic", "frequencies": [1], "report": report}
    k = 2 * math.pi / math.sqrt(YOUNG)
    tip = lobatto.solve(case | driven)["report"]["tip"]
    assert tip == pytest.approx([1e-12 * math.tan(k) / (k * YOUNG * THICKNESS)], rel=1e-6, abs=0)


def test_ranks_and_backends_agree(lobatto, standin):
    case = cantilever(1, report={"root": {"reaction": "xmin"}, "turn": {"moment": "xmin", "about": [0, 0]}})
    case |= {"output": {"fields": ["displacement"]}, "solver": {"preconditioner": "direct"}}
    summaries = [lobatto.solve(case, ranks=3), standin.solve(case), lobatto.solve(case)]
    for summary in summaries[:2]:
        assert summary["eigenvalues"] == pytest.approx(summaries[2]["eigenvalues"], rel=1e-9)
    assert history(lobatto)["step"] == [1, 2, 3] and (lobatto.output / "solution-000003.pvtu").exists()
    # The clamp holds the moment of the load about the tip's sway of 1, and no shear force.
    assert summaries[0]["report"]["turn"][0] == pytest.approx(-EULER / 4, rel=1e-3)
    assert summaries[0]["report"]["root"][0] == pytest.approx([0, 0], abs=1e-3 * EULER)


@pytest.mark.parametrize(
    "case, words",
    [
        (cantilever(-1), "stable up to"),
        (cantilever(-1, material={"poisson": 0.3}), "stable up to"),
        (strip([CLAMPED | {"displacement": [1, 2]}]), "stable up to"),
        (strip([CLAMPED | {"displacement": [0, "1e-3 * y"]}], {"expansion": 1e-3, "temperature": 1}), "stable up to"),
        (strip([CLAMPED]), "carries no load"),
    ],
    ids=["tension", "clamped tension", "rigid motion", "free expansion", "no load"],
)
def test_a_load_that_buckles_nothing_ends_clearly(lobatto, case, words):
    message = only_error(lobatto.run(case), 3)
    assert "nothing buckles" in message and words in message
    assert lobatto.summary()["eigenvalues"] == [] and lobatto.summary()["solver"]["reason"] == "no_buckling"


def test_a_small_mesh_gives_all_the_factors_that_it_has(lobatto):
    sheet, force = Sheet([3, 1], [1, 0.1]), np.array([[-1.0, 0, 0], [0, 0, 0]])
    values, _ = sheet.eigenpairs(-sheet.geometric_stiffness(force), sheet.stiffness)
    process = lobatto.run(sheet.case(force, analysis="buckling", modes={"count": 40}))
    found = lobatto.summary()["eigenvalues"]
    assert process.returncode == 0 and "modes.count is 40, but only" in process.stderr
    assert found and found == pytest.approx(1 / values[::-1][: len(found)], rel=1e-8)


def test_what_is_not_built_is_refused(lobatto):
    assert "free to move" in only_error(lobatto.run(strip([{"groups": "xmax", "force": [-1, 0]}])), 2)
    rubber = cantilever(1, material={"poisson": 0.499}) | {"plane": "strain"}
    assert "nearly incompressible" in only_error(lobatto.run(rubber), 2)
    holds = [{"groups": "inner", "displacement": {"normal": 0}}, {"groups": "start", "displacement": 0}]
    case = buckling(ring(lobatto.folder, 2, 2, quarters=1), holds, plane="stress")
    assert "sliding on curved faces" in only_error(lobatto.run(case), 2)
