"""The direct solver, and how `auto` chooses between it and multigrid."""

import json

import pytest
from cases import box, cube, poisson, unit_mesh
from mesh_files import run_gmsh
from runner import needs_plain_memory, only_error, settings
from solids import solid, turned_block
from thermal import everything

ESTIMATES = False

SIDES = ["xmin", "xmax", "ymin", "ymax"]


def using(case, preconditioner, **others):
    return case | {"solver": case.get("solver", {}) | {"preconditioner": preconditioner} | others}


def assert_agree(lobatto, case, *arguments, ranks=1, rel=1e-8):
    """The direct solver's summary, once its answers have been compared with multigrid's."""
    found = lobatto.solve(using(case, "direct"), *arguments, ranks=ranks)
    expected = lobatto.solve(using(case, "multigrid"))
    assert [each["solver"]["preconditioner"] for each in (found, expected)] == ["direct", "multigrid"]
    assert found["report"] or found["eigenvalues"]
    assert found["report"] == pytest.approx(expected["report"], rel=rel)
    assert found["eigenvalues"] == pytest.approx(expected["eigenvalues"], rel=rel, abs=0)
    return found


def heated(mesh, degree):
    return poisson(mesh, degree, "1 + x") | {"report": {"mean": {"mean": "temperature"}}, "solver": {"rtol": 1e-11}}


def plate(thickness, cells, degree=2, **mesh):
    """Clamped all round. By Kirchhoff's theory its centre sinks by 1."""
    pressure = 1e9 * thickness**3 / 12 / 0.91 / 0.00126532
    boundaries = [{"groups": SIDES, "displacement": [0, 0, 0]}, {"groups": "zmax", "pressure": pressure}]
    report = {"w": {"probe": "displacement_z", "at": [0.5, 0.5, thickness / 2]}, "held": {"reaction": SIDES}}
    material = {"young": 1e9, "poisson": 0.3}
    case = solid(box(*cells, upper=[1, 1, thickness], **mesh), boundaries, report, material, degree=degree, solver={})
    return case, pressure


def modes(case, count):
    materials = [case["materials"][0] | {"density": 1}]
    return case | {"analysis": "modal", "modes": {"count": count}, "materials": materials, "report": {}, "solver": {}}


@pytest.mark.parametrize("kind, degree, ranks", [("line", 5, 4), ("tri", 1, 1), ("mixed", 3, 3), ("pyramid", 2, 2)])
def test_one_step_solves_heat(lobatto, kind, degree, ranks):
    case = heated(unit_mesh(lobatto.folder, kind, 3, 0.05), degree)
    assert assert_agree(lobatto, case, ranks=ranks)["solver"]["iterations"] == 1


def test_a_solid_on_slanted_planes(lobatto):
    boundaries = [{"groups": ["x0", "y0"], "symmetry": True}, {"groups": "z1", "pressure": "1 + y", "spring": 5}]
    case = solid(turned_block(lobatto.folder, 0.5, n=2)[0], boundaries, {"energy": {"energy": "all"}})
    assert assert_agree(lobatto, case, ranks=3)["solver"]["iterations"] <= 2


def test_rubber_in_load_steps(lobatto):
    boundaries = [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "ymax", "pressure": 0.02}]
    case = solid(box(4, 2, upper=[2, 1]), boundaries, {"sag": {"min": "displacement_y"}}, {"young": 1, "poisson": 0.45})
    case |= {"physics": "hyperelasticity", "plane": "strain", "solver": {"load_steps": 2}}
    assert_agree(lobatto, case, rel=1e-6)


@pytest.mark.parametrize("reaction", [0, 2])
def test_edge_elements(lobatto, reaction):
    case = {
        "mesh": box(2, 2, 3, shape="tet"),
        "physics": "maxwell",
        "degree": 2,
        "materials": [{"permeability": "1 + x", "reaction": reaction, "current_density": ["y - 0.5", "0.5 - x", 1]}],
        "boundaries": [{"groups": "boundary", "tangential": [0, 0, 0]}],
        "report": {"energy": {"energy": "all"}},
        "output": {"fields": []},
    }
    assert assert_agree(lobatto, case, ranks=2, rel=1e-7)["solver"]["iterations"] <= 6


def test_the_modes_of_a_free_body(lobatto):
    assert assert_agree(lobatto, modes(solid(box(3, 2, 1), []), 9), ranks=2)["eigenvalues"][:6] == [0] * 6


@pytest.mark.parametrize("package, ranks", [("mumps", 1), ("mumps", 3), ("petsc", 2)])
def test_every_package_gives_the_answer(lobatto, package, ranks):
    case = heated(box(5, 3, 4), 2)
    process = lobatto.run(using(case, "direct"), "--", "-direct_mat_solver_type", package, ranks=ranks)
    assert process.returncode == 0, process.stderr
    found = lobatto.summary()
    assert found["solver"]["iterations"] == 1
    assert ["slow" in line for line in found["fallbacks"]] == [True] * (package == "petsc")
    assert ("on all ranks" in process.stdout) == (ranks == 3)
    assert found["report"] == pytest.approx(lobatto.solve(case)["report"], rel=1e-10)


def test_what_cannot_be_factorised_is_one_error(lobatto):
    case = using(heated(cube(2), 2), "direct")
    assert "cholmod" in only_error(lobatto.run(case, "--", "-direct_mat_solver_type", "pardiso", ranks=2), 2)
    assert "multigrid" in only_error(lobatto.run(using(heated(cube(24), 8), "direct")), 4)


def test_the_gpu_hands_its_vectors_over(standin):
    assert_agree(standin, heated(box(5, 3), 2), ranks=2)


@pytest.mark.parametrize("thickness, shape, ranks", [(1e-2, "hex", 1), (1e-3, "tet", 2), (1e-4, "hex", 3)])
def test_thin_plates_bend_as_kirchhoff_says(lobatto, thickness, shape, ranks):
    case, pressure = plate(thickness, (6, 6, 1), 4, shape=shape)
    summary = lobatto.solve(case, ranks=ranks)
    assert summary["report"]["w"] == pytest.approx(-1, abs=0.025)
    assert summary["report"]["held"] == pytest.approx([0, 0, pressure], rel=1e-6, abs=1e-5 * pressure)
    assert summary["solver"]["iterations"] <= 60


@pytest.mark.parametrize("thickness, cells", [(2e-3, 8), (1e-4, 8), (1e-4, 14)])
def test_a_free_thin_plate_has_six_rigid_modes_and_then_twists(lobatto, thickness, cells):
    """Leissa gives 13.47 and 19.60 for the first frequencies of a square plate of unit stiffness and mass."""
    material = {"young": 12 * 0.91 / thickness**2, "poisson": 0.3}
    summary = lobatto.solve(modes(solid(box(cells, cells, 1, upper=[1, 1, thickness]), [], {}, material), 8))
    assert summary["eigenvalues"] == pytest.approx([0] * 6 + [13.468**2, 19.596**2], rel=0.02, abs=0)
    assert summary["solver"]["preconditioner"] == "direct" and summary["solver"]["iterations"] <= 30


def test_a_compact_body_is_left_to_multigrid(fast_lobatto):
    solver = fast_lobatto.solve(poisson(cube(10), 3))["solver"]
    assert solver["preconditioner"] == "multigrid" and "factorised_degree" not in solver


def test_a_slow_iteration_changes_over(lobatto):
    """Multigrid starts, since a smoother is named. By itself it needs thousands of iterations."""
    case, _ = plate(2e-3, (8, 8, 2))
    process = lobatto.run(using(case, "auto", smoother="jacobi"), ranks=2)
    assert "takes over" in process.stdout
    found = lobatto.summary()
    assert found["solver"]["preconditioner"] == "direct" and found["solver"]["iterations"] <= 40
    assert found["report"]["w"] == pytest.approx(lobatto.solve(using(case, "direct"))["report"]["w"], rel=1e-7)


def test_a_low_degree_is_factorised_below_a_high_one(lobatto):
    summary = lobatto.solve(plate(1e-2, (8, 8, 1), 4)[0], ranks=2)
    assert (summary["solver"]["preconditioner"], summary["solver"]["factorised_degree"]) == ("multigrid", 2)
    assert summary["solver"]["iterations"] <= 50
    assert summary["report"]["w"] == pytest.approx(-1, abs=0.01)


@pytest.mark.parametrize("stop", [4, 56])
def test_a_restart_changes_over_at_the_same_step(lobatto, stop):
    case = poisson(box(30, 30), 2, "1 + x") | {"analysis": "transient", "checkpoint": {"every": 4}}
    case["materials"][0] |= {"density": 1, "specific_heat": 1, "source": "sin(20 * t * x)"}
    case |= {"time": {"end": 60 / 64, "step": 1 / 64}, "report": {"mean": {"mean": "temperature"}}}
    case = using(case, "auto", deterministic=True)
    whole = lobatto.solve(case, ranks=2, output="whole")
    first = lobatto.solve(case, *settings(time__end=stop / 64), ranks=2)
    assert first["solver"]["preconditioner"] == ("multigrid" if stop == 4 else "direct")
    restarted = lobatto.solve(case, "--restart", ranks=2)
    assert (restarted["report"], restarted["solver"]) == (whole["report"], whole["solver"])


def test_a_nonlinear_transient_keeps_its_factor_and_may_go_on_without_it(lobatto):
    case = everything(lobatto.folder, "quad") | {"checkpoint": {"every": 1}}
    expected = assert_agree(lobatto, case, rel=1e-6)["report"]
    lobatto.solve(using(case, "direct"), *settings(time__end=0.2), output="parts")
    process = lobatto.run(using(case, "multigrid"), "--restart", output="parts")
    assert process.returncode == 0, process.stderr
    assert lobatto.summary("parts")["solver"]["preconditioner"] == "multigrid"
    assert lobatto.summary("parts")["report"] == pytest.approx(expected, rel=1e-2)


def test_modes_stop_with_their_eigenvalues_unless_a_report_reads_them(lobatto):
    mesh = box(10, 4, 1, upper=[2, 1, 0.1], shape="tet")
    case = using(modes(solid(mesh, [{"groups": "xmin", "displacement": [0, 0, 0]}]), 5), "multigrid")
    values = lobatto.solve(case)
    shapes = lobatto.solve(case | {"report": {"energy": {"energy": "all"}}})
    assert values["eigenvalues"] == pytest.approx(shapes["eigenvalues"], rel=1e-8)
    assert values["solver"]["iterations"] <= 0.7 * shapes["solver"]["iterations"]


@needs_plain_memory
def test_the_dry_run_knows_the_memory_of_the_factor(fast_lobatto):
    case, _ = plate(1e-3, (36, 36, 2))
    fast_lobatto.backend = "cpu"  # a GPU would start with multigrid
    predicted = json.loads(fast_lobatto.run(case, "--dry-run", "--json").stdout)["memory"]["host_bytes"]
    summary = fast_lobatto.solve(case)
    assert summary["solver"]["preconditioner"] == "direct"
    assert predicted == pytest.approx(summary["memory"]["host_bytes"], rel=0.2)


SHELL = """
h = 1e-4; a = Pi / 6;
Point(1) = {0, 0, 0}; Point(2) = {1 - h / 2, 0, 0}; Point(3) = {1 + h / 2, 0, 0};
Point(4) = {(1 - h / 2) * Cos(a), (1 - h / 2) * Sin(a), 0}; Point(5) = {(1 + h / 2) * Cos(a), (1 + h / 2) * Sin(a), 0};
Line(1) = {2, 3}; Circle(2) = {3, 1, 5}; Line(3) = {5, 4}; Circle(4) = {4, 1, 2};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
Transfinite Curve{2, 4} = 5; Transfinite Curve{1, 3} = 2; Transfinite Surface{1}; Recombine Surface{1};
e[] = Extrude {0, 0, 0.3} {Surface{1}; Layers{2}; Recombine;};
Physical Volume("shell") = {e[1]}; Physical Surface("first") = {e[2]}; Physical Surface("last") = {e[4]};
Physical Surface("end") = {1};
Mesh.ElementOrder = 3; Mesh 3; Save "shell.msh";
"""


def test_a_thin_shells_lowest_mode_is_not_taken_for_a_rigid_one(lobatto):
    """A sector of a ring with six waves round it. These few cells are 6% too stiff."""
    run_gmsh(lobatto.folder, SHELL)
    planes = [{"groups": name, "symmetry": True} for name in ("first", "last", "end")]
    case = solid({"file": "shell.msh"}, planes, material={"young": 1, "poisson": 0.3}, degree=3)
    lowest = [lobatto.solve(modes(case, count))["eigenvalues"][0] for count in (1, 2, 3, 6)]
    assert lowest[0] == pytest.approx(1e-8 / 12 / 0.91 * 36 * 35**2 / 37, rel=0.07)
    assert lowest == pytest.approx([lowest[0]] * 4, rel=1e-4)
