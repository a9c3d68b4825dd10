"""Vibration about a loaded state, and effective masses."""

import math

import numpy as np
import pytest
from cases import DIMENSIONS, box, unit_mesh
from runner import only_error, settings
from sheets import Sheet
from solids import YOUNG, solid

THICKNESS = 0.005
EULER = math.pi**2 * YOUNG * THICKNESS**3 / 12
AT_REST = math.pi**4 * YOUNG * THICKNESS**2 / 12  # the first eigenvalue of a pinned strip of length 1
PRESTRESS = {"count": 2, "prestress": True}


def modal(mesh, boundaries, material=None, **others):
    material = {"poisson": 0, "density": 1} | (material or {})
    defaults = {"analysis": "modal", "modes": PRESTRESS, "degree": 4, "plane": "stress", "solver": {}}
    return solid(mesh, boundaries, material=material) | defaults | others


def pinned(end, material=None, **others):
    """Half of the strip."""
    ends = [{"groups": "xmin", "symmetry": True}, {"groups": "xmax", "displacement": {"y": 0}} | end]
    return modal(box(6, 1, upper=[0.5, THICKNESS]), ends, material, **others)


@pytest.mark.parametrize("fraction", [-100, 0, 0.99])
def test_an_axial_load_tunes_a_strip(lobatto, fraction):
    summary = lobatto.solve(pinned({"force": [-fraction * EULER, 0]}))
    expected = [AT_REST * (n**4 - fraction * n**2) for n in (1, 3)]
    assert summary["eigenvalues"] == pytest.approx(expected, rel=2e-3, abs=1e-4 * AT_REST)


def test_a_state_that_has_buckled_ends_clearly(lobatto):
    case = pinned({"force": [-1.001 * EULER, 0]})
    assert "has buckled" in only_error(lobatto.run(case), 3)
    assert lobatto.summary()["solver"]["reason"] == "unstable"
    assert lobatto.solve(case, *settings(modes__prestress=False))["eigenvalues"][0] == pytest.approx(AT_REST, rel=1e-3)


def test_the_temperature_of_an_earlier_stage_tunes_a_strip(lobatto):
    case = pinned({"displacement": [0, 0]}, {"expansion": THICKNESS**2, "reference_temperature": 0})
    mesh, warm = case.pop("mesh"), [{"groups": "boundary", "temperature": 1}]
    heat = {"name": "heat", "physics": "heat", "materials": [{"conductivity": 1}], "boundaries": warm}
    summary = lobatto.solve({"mesh": mesh, "stages": [heat, case | {"name": "modes"}]}, ranks=2)
    # The lowest root of the frequency equation of a clamped beam under a compression of 12 E I / L^2.
    x = np.linspace(1, 500, 500000)
    a, b = np.sqrt(np.sqrt(36 + x) + 6), np.sqrt(np.sqrt(36 + x) - 6)
    root = x[np.argmax(a * np.sin(a / 2) + b * np.tanh(b / 2) * np.cos(a / 2) < 0)]
    assert summary["stages"][1]["eigenvalues"][0] == pytest.approx(root * YOUNG * THICKNESS**2 / 12, rel=1e-3)


@pytest.mark.parametrize("preconditioner", ["direct", "multigrid"])
def test_random_loads_and_a_spin_give_the_modes_of_dense_matrices(lobatto, preconditioner):
    sheet, force, rate = Sheet([10, 2], [1, 0.2]), np.random.default_rng(1).normal(size=(2, 3)), 2
    centrifugal = rate**2 * np.array([[0, 1, 0], [0, 0, 1]])
    loaded = sheet.stiffness + sheet.geometric_stiffness(force + centrifugal) - rate**2 * sheet.mass
    values, vectors = sheet.eigenpairs(loaded, sheet.mass)
    shares = vectors[:, :2].T @ (sheet.mass @ np.tile(np.eye(2), (len(sheet.nodes), 1)))[sheet.free]
    solver = {"preconditioner": preconditioner, "rtol": 1e-12}
    summary = lobatto.solve(sheet.case(force, analysis="modal", modes=PRESTRESS, spin={"rate": rate}, solver=solver))
    assert summary["eigenvalues"] == pytest.approx(values[:2], rel=1e-9)
    assert np.array(summary["effective_masses"]) == pytest.approx(shares**2, abs=1e-6)


def test_a_spinning_disc_of_no_bending_stiffness_has_lambs_frequency(lobatto):
    """Lamb and Southwell: the mode with one nodal circle has omega^2 = (3 + poisson) rate^2."""
    rate, on_springs = 0.5, [{"groups": "ymin", "spring": 1e-12}]
    case = modal(box(6, 1, upper=[1, 2e-4]), on_springs, {"poisson": 0.3}, plane="axisymmetric", spin={"rate": rate})
    at_rest = 9.003**2 * YOUNG * 2e-4**2 / 12 / 0.91
    assert lobatto.solve(case)["eigenvalues"][1] == pytest.approx(3.3 * rate**2 + at_rest, rel=1e-3)


@pytest.mark.parametrize("kind", [kind for kind in DIMENSIONS if kind != "line"])
def test_a_pressure_all_round_does_not_resist_a_rotation(lobatto, kind):
    """The stiffness of the stress and that of the turning pressure cancel, and leave that of the far weaker springs."""
    rigid = [4, 4, 8] if DIMENSIONS[kind] == 2 else [6, 6, 6, 10, 10, 10]
    around = [{"groups": "boundary", "pressure": 0.02, "spring": 1e-4}]
    case = modal(unit_mesh(lobatto.folder, kind, 2, 0.05), around, degree=2, modes=PRESTRESS | {"count": len(rigid)})
    if DIMENSIONS[kind] == 3:
        del case["plane"]
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx(np.multiply(rigid, 1e-4), rel=1e-3)


def test_a_pressure_that_may_cause_flutter_is_refused(lobatto):
    ends = [{"groups": "xmin", "displacement": 0}, {"groups": "xmax", "pressure": 0.2 * EULER / THICKNESS}]
    assert "not conservative" in only_error(lobatto.run(modal(box(6, 1, upper=[1, THICKNESS]), ends)), 3)


def test_heat_has_no_prestress(lobatto):
    material = {"conductivity": 1, "density": 1, "specific_heat": 1}
    case = {"mesh": box(4), "analysis": "modal", "modes": PRESTRESS, "materials": [material]}
    assert "prestress" in only_error(lobatto.run(case), 2)


def test_the_effective_masses_of_a_bar(lobatto):
    holds = [{"groups": "ymin", "displacement": {"y": 0}}]
    case = modal(box(1, 6, upper=[0.01, 1]), holds, {"density": 3}, plane="axisymmetric", modes={"count": 3})
    expected = [[0, 3 * math.pi * 1e-4 * 8 / (n * math.pi) ** 2] for n in (1, 3, 5)]
    assert np.array(lobatto.solve(case, ranks=2)["effective_masses"]) == pytest.approx(np.array(expected), rel=1e-4)


def test_the_rigid_modes_of_a_free_body_have_all_its_mass(lobatto):
    case = modal(box(2, 1, 1, upper=[2, 1, 1]), [], degree=2, modes={"count": 8}, points=[{"at": [0, 1, 0], "mass": 5}])
    del case["plane"]
    masses = np.array(lobatto.solve(case)["effective_masses"])
    assert masses[:6].sum(axis=0) == pytest.approx([7, 7, 7], rel=1e-6) and masses[6:].max() < 1e-6
