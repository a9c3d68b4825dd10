"""A quadrature that leaves a spurious mode is refused, and any other gives the right answer."""

import math

import pytest
from cases import DIMENSIONS, unit_mesh
from runner import only_error
from solids import solid

ESTIMATES = False

SIMPLICES = ["tri", "tet"]


def conduction(mesh, degree, quadrature, **others):
    return {
        "mesh": mesh,
        "physics": "heat",
        "degree": degree,
        "quadrature": quadrature,
        "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1}],
        "boundaries": [{"groups": "boundary", "temperature": "1 + x"}],
        "report": {"mean": {"mean": "temperature"}, "peak": {"max": "temperature"}},
        "output": {"fields": []},
    } | others


def stretching(mesh, dimension, degree, quadrature, **others):
    given = [{"groups": "boundary", "displacement": ["1e-3 * x", 0, 0][:dimension]}]
    case = solid(mesh, given, {"peak": {"max": "strain_xx"}}, {"density": 1}, degree=degree, quadrature=quadrature)
    return case | ({"plane": "strain"} if dimension == 2 else {}) | others


def check_refused(lobatto, case, least, words="hourglass", **options):
    message = only_error(lobatto.run(case, "--dry-run", output=None, **options), 2)
    assert f"quadrature {case['quadrature']} is too few" in message and words in message
    assert f"quadrature: {least} " in message


@pytest.mark.parametrize("kind", [kind for kind in DIMENSIONS if kind != "line"])
def test_as_many_points_as_the_degree_leave_hourglass_modes(lobatto, kind):
    mesh = unit_mesh(lobatto.folder, kind, 2)
    for degree in [1, 2, 3][kind in SIMPLICES:]:
        check_refused(lobatto, stretching(mesh, DIMENSIONS[kind], degree, degree), degree + 1)
    check_refused(lobatto, conduction(mesh, 2, 2), 3)
    assert lobatto.solve(conduction(mesh, 2, 3))["report"] == pytest.approx({"mean": 1.5, "peak": 2})
    assert lobatto.solve(stretching(mesh, DIMENSIONS[kind], 2, 3))["report"]["peak"] == pytest.approx(1e-3)


@pytest.mark.parametrize(("kind", "degree"), [("line", 1), ("line", 4), ("tri", 1), ("tet", 1)])
def test_a_reduced_rule_that_is_exact_runs_without_a_notice(lobatto, kind, degree):
    process = lobatto.run(conduction(unit_mesh(lobatto.folder, kind, 3), degree, degree))
    assert (process.returncode, process.stderr) == (0, "")
    assert lobatto.summary()["report"] == pytest.approx({"mean": 1.5, "peak": 2})


def test_a_run_is_refused_alike_on_any_ranks(lobatto):
    case = stretching(unit_mesh(lobatto.folder, "tet", 2), 3, 2, 2, physics="hyperelasticity")
    assert "quadrature: 3 " in only_error(lobatto.run(case), 2) == only_error(lobatto.run(case, ranks=3), 2)


@pytest.mark.parametrize("kind, degree, points", [("line", 12, 11), ("hex", 12, 12), ("tet", 8, 6), ("pyramid", 8, 8)])
def test_the_highest_degrees(lobatto, kind, degree, points):
    check_refused(lobatto, conduction(unit_mesh(lobatto.folder, kind, 1), degree, points), degree + 1, ranks=2)


@pytest.mark.parametrize(("kind", "quadrature"), [("line", 2), ("tri", 3), ("tet", 3)])
def test_a_mass_matrix_needs_more_points(lobatto, kind, quadrature):
    mesh, modal = unit_mesh(lobatto.folder, kind, 4), {"analysis": "modal", "modes": {"count": 1}, "report": {}}
    transient = {"analysis": "transient", "time": {"end": 1, "step": 0.5, "initial": 0}}
    for analysis in modal, transient:
        check_refused(lobatto, conduction(mesh, 2, quadrature, **analysis), quadrature + 1, "mass matrix")
    if kind != "line":
        case = stretching(mesh, DIMENSIONS[kind], 2, quadrature, **modal)
        check_refused(lobatto, case, quadrature + 1, "mass matrix")
    lowest = lobatto.solve(conduction(mesh, 2, quadrature + 1, **modal))["eigenvalues"]
    assert lowest == pytest.approx([DIMENSIONS[kind] * math.pi**2], rel=0.02)


def test_the_smoothing_of_a_fit(lobatto):
    (lobatto.folder / "data.csv").write_text("x,y,v\n0.1,0.1,1\n0.8,0.3,2\n")
    fit = {"file": "data.csv", "column": "v", "smoothing": 0.1}
    case = {"mesh": unit_mesh(lobatto.folder, "quad", 2), "physics": "heat", "analysis": "fit", "fit": fit}
    check_refused(lobatto, case | {"degree": 2, "quadrature": 2}, 3)
