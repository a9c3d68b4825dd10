"""Modal analysis, against spectra that are known exactly."""

import itertools
import math
import xml.etree.ElementTree as xml

import numpy
import pytest
from cases import DIMENSIONS, box, unit_mesh, write_gmsh
from runner import CONFIGS, csv_rows, only_error, settings

ESTIMATES = False

PI2 = math.pi**2
HELD = [{"groups": "boundary", "temperature": 0}]


def heat(mesh, degree, count, boundaries=(), **material):
    return {
        "mesh": mesh,
        "analysis": "modal",
        "degree": degree,
        "modes": {"count": count},
        "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1} | material],
        "boundaries": list(boundaries),
        "output": {"fields": []},
    }


def solid(mesh, degree, count, boundaries=(), **material):
    return heat(mesh, degree, count, boundaries) | {
        "physics": "elasticity",
        "materials": [{"young": 1, "poisson": 0.25, "density": 1} | material],
    }


def laplace_spectrum(dimension, first, count):
    """Of the unit cube: held if the wave numbers start at 1, and insulated if at 0."""
    waves = itertools.product(range(first, 8), repeat=dimension)
    return sorted(PI2 * sum(n * n for n in wave) for wave in waves)[:count]


def write_squares(path, count):
    """Unit squares that do not touch, of four cells each."""
    grid = itertools.product(range(count), range(3), range(3))
    nodes = [f"{n + 1} {2 * k + i / 2} {j / 2} 0" for n, (k, j, i) in enumerate(grid)]
    firsts = [9 * k + corner for k in range(count) for corner in (1, 2, 4, 5)]
    cells = [f"{n + 1} 3 2 1 1 {a} {a + 1} {a + 4} {a + 3}" for n, a in enumerate(firsts)]
    return write_gmsh(path, Nodes=nodes, Elements=cells)


@pytest.mark.parametrize("kind", DIMENSIONS)
def test_every_shape_finds_each_copy_of_a_repeated_eigenvalue(lobatto, kind):
    degree, tolerance = (3, 5e-3) if DIMENSIONS[kind] == 3 else (8, 1e-4)
    summary = lobatto.solve(heat(unit_mesh(lobatto.folder, kind, 2), degree, 5))
    assert summary["eigenvalues"] == pytest.approx(laplace_spectrum(DIMENSIONS[kind], 0, 5), rel=tolerance, abs=0)
    assert summary["solver"]["iterations"] <= 30


def test_eigenvalues_converge_at_twice_the_degree(lobatto):
    errors = [lobatto.solve(heat(box(n, n), 2, 1, HELD))["eigenvalues"][0] - 2 * PI2 for n in (4, 8)]
    assert math.log2(errors[0] / errors[1]) == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("solver", [{"preconditioner": name} for name in ("amg", "jacobi", "none")] + [{}])
def test_a_count_may_split_a_cluster_whatever_the_preconditioner(lobatto, solver):
    summary = lobatto.solve(heat(box(3, 3, 3), 1, 3) | {"solver": solver})
    assert summary["eigenvalues"] == pytest.approx([0, 10.8, 10.8], rel=1e-12, abs=0)


@pytest.mark.parametrize("cells, ranks", [(2, 1), (3, 4), (12, 2)])
def test_more_modes_than_unknowns_gives_all_that_there_are(lobatto, cells, ranks):
    process = lobatto.run(heat(box(cells), 1, 50, HELD), ranks=ranks)
    assert process.returncode == 0, process.stderr
    assert f"only {cells - 1} mode" in process.stderr
    cosines = [math.cos(math.pi * k / cells) for k in range(1, cells)]
    assert lobatto.summary()["eigenvalues"] == pytest.approx([6 * cells**2 * (1 - c) / (2 + c) for c in cosines], 1e-12)


def test_convection_reaction_and_capacity_enter_the_operator(lobatto):
    # cos(x) has -T' = tan(1) T at x = 1.
    cooled = [{"groups": "xmax", "convection": {"coefficient": 2 * math.tan(1), "ambient": 0}}]
    summary = lobatto.solve(heat(box(3), 6, 1, cooled, conductivity=2, reaction=5, density=4, specific_heat=0.5))
    assert summary["eigenvalues"] == pytest.approx([(2 + 5) / 2], rel=1e-10)


def test_modes_have_unit_mass_and_their_own_reports_and_files(lobatto):
    case = heat(box(4), 8, 3, HELD, density=8) | {"output": {"fields": ["temperature"]}}
    case["report"] = {"at": {"probe": "temperature", "at": [0.1]}, "e": {"energy": "all"}, "q": {"heat_flow": "xmin"}}
    summary = lobatto.solve(case, ranks=2)
    rows = csv_rows(lobatto.output / "history.csv")
    assert [row["step"] for row in rows] == [1, 2, 3]
    for n, row in enumerate(rows, 1):
        assert abs(row["at"]) == pytest.approx(math.sin(0.1 * n * math.pi) / 2, rel=1e-6)
        assert row["q"] == pytest.approx(math.copysign(n * math.pi / 2, row["at"]), rel=1e-6)
        assert row["e"] == pytest.approx(summary["eigenvalues"][n - 1] / 2, rel=1e-10)
    assert rows[0]["at"] > 0
    assert summary["report_per"] == "mode"
    assert summary["report"] == {name: [row[name] for row in rows] for name in case["report"]}
    frames = xml.parse(lobatto.output / "solution.pvd").findall(".//DataSet")
    assert [float(frame.get("timestep")) for frame in frames] == [1, 2, 3]
    assert all((lobatto.output / frame.get("file")).exists() for frame in frames)


@pytest.mark.parametrize("length, young, density", [(1, 1, 1), (1e-9, 2e11, 8e3), (1e6, 1e-20, 1e30)])
def test_a_free_cube_has_six_rigid_modes_in_any_units(lobatto, length, young, density):
    case = solid(box(2, 2, 2, upper=[length] * 3), 3, 19, young=young, density=density)
    summary = lobatto.solve(case)
    values = numpy.array(summary["eigenvalues"]) * density * length**2 / young
    assert summary["frequencies"][:6] == [0] * 6
    assert values[6] == pytest.approx(values[7], rel=1e-10) and values[6] > 3
    # Lame's pair of modes is pure shear, at a frequency that is known exactly.
    assert sum(abs(values / (2 * PI2 * 0.4) - 1) < 4e-4) == 2
    assert summary["solver"]["iterations"] <= 50


@pytest.mark.parametrize("count", [2, 12])
def test_each_free_part_has_its_own_rigid_modes(lobatto, count):
    one = lobatto.solve(solid(write_squares(lobatto.folder / "one.msh", 1), 3, 4) | {"plane": "stress"})["eigenvalues"]
    three = solid(write_squares(lobatto.folder / "three.msh", 3), 3, count) | {"plane": "stress"}
    assert lobatto.solve(three, ranks=3)["eigenvalues"] == pytest.approx(([0] * 9 + one[3:] * 3)[:count], 1e-10, 0)


def test_a_slender_free_strip_bends_as_a_beam(lobatto):
    summary = lobatto.solve(solid(box(100, 1, upper=[1, 5e-3]), 2, 4) | {"plane": "stress"})
    assert summary["eigenvalues"] == pytest.approx([0, 0, 0, 4.730040745**4 * 25e-6 / 12], rel=1e-3, abs=0)
    assert summary["solver"]["iterations"] <= 100


def test_a_support_bears_the_inertia_of_a_mode(lobatto):
    case = solid(box(3, 1), 6, 1, [{"groups": ["xmin", "ymin", "ymax"], "symmetry": True}], poisson=0, young=4)
    lobatto.solve(case | {"plane": "strain", "report": {"pull": {"reaction": "xmin"}}})
    assert lobatto.summary()["frequencies"] == pytest.approx([0.5], rel=1e-9)
    assert lobatto.summary()["report"]["pull"] == [pytest.approx([-2 * math.pi * math.sqrt(2), 0], rel=1e-7)]


def test_each_mode_has_its_own_peak_in_the_log_and_the_summary(lobatto):
    """The rod's modes are sqrt(2) sin(k x), with k = (n - 1/2) pi, so their strain is largest at the support."""
    walls = [{"groups": ["xmin", "ymin", "ymax"], "symmetry": True}]
    case = solid(box(4, 1, upper=[1, 0.01]), 8, 3, walls, poisson=0, young=4, density=100) | {"plane": "strain"}
    process = lobatto.run(case | {"report": {"peak": {"max": "von_mises"}}}, ranks=2)
    peaks = [4 * math.sqrt(2) * (n - 0.5) * math.pi for n in (1, 2, 3)]
    assert lobatto.summary()["report"]["peak"] == pytest.approx(peaks, rel=1e-5)
    for n, (x, _) in enumerate(lobatto.summary()["report_at"]["peak"], 1):
        assert abs(math.cos((n - 0.5) * math.pi * x)) == pytest.approx(1, abs=1e-5)
    assert "unit mass" in process.stdout
    rows = [line.split() for line in process.stdout.splitlines() if line.startswith("  peak")]
    assert [row[1:3] for row in rows] == [["mode", "1"], ["mode", "2"], ["mode", "3"]]
    assert [float(row[3]) for row in rows] == pytest.approx(peaks, rel=1e-5)


def test_loads_are_announced_and_change_nothing(lobatto):
    file = CONFIGS / "nafems-fv32.yaml"
    small = settings(degree=2, modes__count=1)
    plain = lobatto.solve(file, *small)
    loads = settings(materials__0__body_force=[0, 9], boundaries__0__displacement=[1, 0])
    process = lobatto.run(file, *small, *loads)
    assert "body_force" in process.stderr and "displacement" in process.stderr
    assert lobatto.summary()["eigenvalues"] == pytest.approx(plain["eigenvalues"], rel=1e-12)


@pytest.mark.parametrize(
    "case, status, words",
    [
        (heat(box(1), 1, 1, HELD), 2, "no modes"),
        (heat(box(2), 2, 1, conductivity="1 + T"), 2, "cannot depend on the temperature"),
        (heat(box(2), 2, 1, density="x - 0.5"), 2, "density"),
        (solid(box(1, 1, 1), 2, 1, density="x - 0.5"), 2, "density"),
        (heat(box(2), 2, 1) | {"solver": {"krylov": "petsc"}}, 2, "LOBPCG"),
        (heat(box(8, 8), 2, 3) | {"solver": {"max_iterations": 2}}, 3, "max_iterations"),
    ],
)
def test_what_cannot_be_done_is_one_error(lobatto, case, status, words):
    assert words in only_error(lobatto.run(case, ranks=2), status)
    assert not (lobatto.output / "history.csv").exists()


def test_the_gpu_loops_agree_with_the_reference(standin):
    case = heat(box(5, 3), 1, 7, [{"groups": "xmin", "temperature": 0}], density="1 + x")
    expected = standin.solve(case, backend="cpu/ref")["eigenvalues"]
    assert standin.solve(case)["eigenvalues"] == pytest.approx(expected, rel=1e-11)


def test_a_mass_on_a_nearly_massless_bar(lobatto):
    """Its modes are those of a mass on a spring. The bar's own are beyond double precision beside them."""
    case = solid(box(4, 2, upper=[2, 1]), 2, 2, [{"groups": "xmin", "displacement": [0, 0]}], density=1e-9)
    case |= {"plane": "stress", "points": [{"at": [2, 0.5], "mass": 100}], "solver": {"max_iterations": 50}}
    static = case | {"analysis": "steady", "points": [{"at": [2, 0.5], "force": [1, 1]}], "solver": {}}
    del static["modes"]
    along, across = lobatto.solve(static | {"report": {"u": {"probe": "displacement", "at": [2, 0.5]}}})["report"]["u"]
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx([0.01 / across, 0.01 / along], rel=1e-6)
    assert "Set modes.count to 2." in only_error(lobatto.run(case | {"modes": {"count": 6}}), 3)
