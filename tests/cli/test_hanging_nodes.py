"""Meshes that mesh.refine_to refines locally, on which nodes hang."""

import functools
import math
import random

import numpy as np
import pytest
from cases import DIMENSIONS, box, unit_mesh, with_solution
from runner import only_error, settings
from scrambled_cube import scrambled_cube
from solids import MU, YOUNG, hooke, linear, mesh_with_gmsh, ring, solid, turned_block
from thermal import jointed_mesh

PLAIN = {"estimate": "none", "output": {"fields": []}}
MULTIGRID = {"solver": {"preconditioner": "multigrid", "rtol": 1e-12}}


def towards(points, least, slope=1.5):
    """Sizes that fall to `least` at each of the points."""
    squares = (" + ".join(f"({name} - ({value!r}))^2" for name, value in zip("xyz", point)) for point in points)
    nearest = functools.reduce(lambda a, b: f"min({a}, {b})", squares)
    return {"refine_to": f"max({least}, {slope} * sqrt({nearest}))"}


def at_random(seed, dimension, least, count=2):
    """Towards points of the unit cube, of which the first is on the side y = 0."""
    draw = random.Random(seed)
    points = [[draw.random() for _ in range(dimension)] for _ in range(count)]
    points[0][1] = 0
    return towards(points, least)


def solved(lobatto, case, **options):
    """The summary. Uniform refinement would pass most tests too, so this checks that it was not that."""
    summary = lobatto.solve(PLAIN | case, **options)
    assert summary["mesh"]["cells"] not in [2**power for power in range(20)]
    return summary


@pytest.mark.parametrize(
    ("kind", "degree", "ranks"),
    [("quad", 1, 1), ("quad", 5, 3), ("hex", 1, 2), ("hex", 3, 3), ("prism", 2, 1), ("pyramid", 2, 1), ("mixed", 3, 2)],
)
def test_polynomials_are_reproduced(lobatto, kind, degree, ranks):
    dimension = DIMENSIONS[kind]
    mesh = scrambled_cube(lobatto.folder, kind, 2) if kind == "hex" else unit_mesh(lobatto.folder, kind, 2)
    slope = [1, -0.5, 0.7][:dimension]
    source = f"{-degree * (degree - 1) * np.dot(slope, slope)} * ({linear(slope)})^{max(degree - 2, 0)}"
    case = with_solution(mesh | at_random(degree, dimension, 0.15), degree, f"({linear(slope)})^{degree}", source)
    assert solved(lobatto, case | MULTIGRID, ranks=ranks)["errors"]["h1"] < 1e-9


def test_curved_cells_pass_the_patch_test_alike_on_any_ranks_and_backend(lobatto, fast_lobatto):
    mesh = scrambled_cube(lobatto.folder, "hex", 2, 0.08, curved=True) | at_random(7, 3, 0.1)
    case = with_solution(mesh, 2, "x - 2 * y + 3 * z") | {"quadrature": 4} | MULTIGRID
    assert solved(lobatto, case)["errors"]["h1"] < 1e-9
    case["materials"][0]["source"] = "1 + x"
    case["report"] = {"peak": {"max": "heat_flux_x"}, "energy": {"energy": "all"}, "out": {"heat_flow": "boundary"}}
    alone, *others = (solved(lobatto, case, ranks=ranks) for ranks in (1, 2, 3))
    assert alone["report"]["out"] == pytest.approx(1.5, rel=1e-9)
    for summary in [*others, solved(fast_lobatto, case)]:
        assert (summary["dofs"], summary["mesh"]["cells"]) == (alone["dofs"], alone["mesh"]["cells"])
        assert summary["report"] == pytest.approx(alone["report"], rel=1e-8)


@pytest.mark.parametrize(("dimension", "degree", "sizes"), [(2, 3, (4, 8)), (3, 1, (4, 8))])
def test_the_rates_are_those_of_a_conforming_mesh(lobatto, dimension, degree, sizes):
    exact = "sin(2 * x + y) * exp(z)"

    def errors(n):
        mesh = box(*[n] * dimension) | {"refine_to": f"(1 - 0.5 * (max(x, max(y, z)) < 0.49)) / {n}"}
        return solved(lobatto, with_solution(mesh, degree, exact, f"{7 - dimension} * {exact}"))["errors"]

    coarse, fine = map(errors, sizes)
    assert math.log2(coarse["l2"] / fine["l2"]) == pytest.approx(degree + 1, abs=0.3)
    assert math.log2(coarse["h1"] / fine["h1"]) == pytest.approx(degree, abs=0.3)


def test_a_curved_shell_conducts_exactly(lobatto):
    """Half a cylinder, along which the temperature is linear."""
    text = """Point(1) = {1, 0, 0}; e[] = Extrude {0, 0, 1} { Point{1}; Layers{2}; };
        s[] = Extrude {{0, 0, 1}, {0, 0, 0}, 2} { Curve{e[1]}; Layers{3}; Recombine; }; Mesh.ElementOrder = 2;"""
    mesh = mesh_with_gmsh(lobatto.folder, 2, text + "Physical Surface(1) = {s[1]};\n")
    mesh |= towards([[0.6, 0.8, 0.4]], 0.02)
    assert solved(lobatto, with_solution(mesh, 2, "z") | {"quadrature": 8}, ranks=2)["errors"]["l2"] < 1e-9


@pytest.mark.parametrize("ranks", [1, 3])
def test_sides_that_meet_share_their_flows_exactly(lobatto, ranks):
    mesh = box(2, 2, 2) | towards([[0.3, 0, 0], [0, 0.6, 1]], 0.07)
    mesh["groups"] = {"pad": {"faces": "(y == 0) * (x <= 0.5) * (z <= 0.5)"}}
    case = with_solution(mesh, 2, "x^2 + y * z + 2 * x", -2)
    expected = {"xmin": 2, "xmax": -4, "ymin": 0.5, "zmin": 0.5, "zmax": -0.5, "pad": 1 / 16, "boundary": -2}
    case["report"] = {name: {"heat_flow": name} for name in expected}
    assert solved(lobatto, case, ranks=ranks)["report"] == pytest.approx(expected, abs=1e-9)


def test_a_conductivity_that_follows_the_temperature(lobatto):
    """With k = 1 + T, T + T^2 / 2 has the Laplacian 5."""
    case = with_solution(box(2, 2, 2) | at_random(3, 3, 0.1), 2, "x + 2 * y", -5, "1 + T")
    summary = solved(lobatto, case | {"report": {"out": {"heat_flow": "boundary"}}}, ranks=2)
    assert summary["errors"]["h1"] < 1e-8 and summary["report"]["out"] == pytest.approx(-5, rel=1e-9)


@pytest.mark.parametrize(("kind", "ranks"), [("quad", 1), ("hex", 3), ("mixed", 2)])
def test_a_current_through_layers_and_a_joint_obeys_ohms_law(lobatto, kind, ranks):
    places = [[0.47, 0.3, 0.6], [1, 0.8, 0.1]]
    ends = [{"groups": "xmin", "voltage": 12}, {"groups": "xmax", "current": 8}]
    case = {
        "mesh": jointed_mesh(lobatto.folder, kind, 2) | towards([at[: DIMENSIONS[kind]] for at in places], 0.12),
        "physics": "electric",
        "degree": 2,
        "materials": [{"groups": "left", "electrical_conductivity": 1}, {"electrical_conductivity": 10}],
        "boundaries": [*ends, {"groups": "joint", "resistance": 0.25}],
        "report": {
            "terminal": {"mean": "voltage", "groups": "xmax"},
            "out": {"current": "xmin"},
            "across": {"integral": "current_density_x", "groups": "joint"},
            "most": {"max": "current_density_x"},
        },
    }
    expected = {"terminal": 12 + 8 * 0.8, "out": 8, "across": -8, "most": -8}
    assert solved(lobatto, case | MULTIGRID, ranks=ranks)["report"] == pytest.approx(expected, rel=1e-8)


def test_supports_that_meet_bear_their_own_tractions(lobatto):
    gradient = np.array([[1, 2, -1], [0.5, -3, 1], [2, 0, 1.5]]) * 1e-3
    exact = [linear(row) for row in gradient]
    report = {name: {"reaction": name} for name in ("xmin", "ymin", "zmax")}
    report["m"] = {"moment": "ymin", "about": [0, 0, 0]}
    case = solid(box(2, 2, 2) | at_random(5, 3, 0.1), [{"groups": "boundary", "displacement": exact}], report)
    found, stress = solved(lobatto, case | {"degree": 2} | MULTIGRID, ranks=2)["report"], hooke(gradient)
    for name, force in [("xmin", -stress[0]), ("ymin", -stress[1]), ("zmax", stress[2])]:
        assert found[name] == pytest.approx(force, abs=1e-9)
    assert found["m"] == pytest.approx(np.cross([0.5, 0, 0.5], -stress[1]), abs=1e-9)


@pytest.mark.parametrize(("poisson", "rigid"), [(0.3, False), (0.3, True), (0.5, False)])
def test_a_block_between_slanted_mirrors_is_stretched_evenly(lobatto, poisson, rigid):
    mesh, turn = turned_block(lobatto.folder, 0.7, n=2)
    mesh |= towards([(turn @ at).tolist() for at in ([0.3, 0, 0.1], [1, 0.7, 0.4])], 0.13)
    pull = {"groups": "x1", "force": list(turn @ [2, 0, 0])} | ({"rigid": True} if rigid else {})
    report = {"x0": {"reaction": "x0"}, "y0": {"reaction": "y0"}, "most": {"max": "von_mises"}}
    report["u"] = {"probe": "displacement", "at": list(turn @ [0.9, 0.7, 0.45])}
    case = solid(mesh, [{"groups": ["x0", "y0", "z0"], "symmetry": True}, pull], report, degree=2)
    case["materials"][0]["poisson"] = nu = 0 if rigid else poisson
    found = solved(lobatto, case, ranks=2)["report"]
    assert found["x0"] == pytest.approx(turn @ [-2, 0, 0], abs=1e-8) and found["y0"] == pytest.approx([0] * 3, abs=1e-8)
    assert found["most"] == pytest.approx(2, rel=1e-7)
    assert found["u"] == pytest.approx(turn @ [0.9, -0.7 * nu, -0.45 * nu] * 2 / YOUNG, abs=1e-9)


def test_a_ring_slides_on_its_curved_wall(lobatto):
    """Lamé's solution for a pressure of 1 at r = 1, with r = 2 held radially, and Poisson's ratio 0."""
    mesh = ring(lobatto.folder, 3, 2, quarters=1, across=2, layers=1) | towards([[1.6, 1.2, 0.2]], 0.1)
    held = [{"groups": ["start", "end", "bottom"], "symmetry": True}]
    held.append({"groups": "outer", "displacement": {"normal": 0}})
    report = {"u": {"probe": "displacement_x", "at": [1, 0, 0.1]}}
    case = solid(mesh, [*held, {"groups": "inner", "pressure": 1}], report, {"poisson": 0}, degree=2)
    assert solved(lobatto, case)["report"]["u"] == pytest.approx(0.6 / YOUNG, rel=2e-3)


def test_a_bolt_is_tightened_across_hanging_nodes(lobatto):
    mesh = jointed_mesh(lobatto.folder, "hex", 2) | towards([[0.5, 0.3, 0.6]], 0.07)
    boundaries = [{"groups": ["xmin", "xmax"], "displacement": 0}, {"groups": "joint", "preload": 2}]
    report = {"bolt": {"bolt_force": "joint"}, "least": {"min": "stress_xx"}, "most": {"max": "stress_xx"}}
    found = solved(lobatto, solid(mesh, boundaries, report, {"poisson": 0}, degree=2), ranks=2)["report"]
    assert found == pytest.approx(dict.fromkeys(report, 2), rel=1e-8)


def test_a_body_that_is_free_is_one_part(lobatto):
    case = solid(box(2, 2) | at_random(2, 2, 0.02), [{"groups": "xmin", "displacement": {"x": 0}}], plane="strain")
    assert "the body is free to move: translation along y" in only_error(lobatto.run(case, ranks=2), 2)


def test_the_lowest_mode_of_the_l_shape(lobatto):
    """Trefethen and Betcke's eigenvalue. The mode is singular at the inner corner."""
    text = """Point(1) = {0, 0, 0}; e[] = Extrude {1, 0, 0} { Point{1}; Layers{2}; };
        a[] = Extrude {0, 1, 0} { Curve{e[1]}; Layers{2}; Recombine; };
        b[] = Extrude {0, -1, 0} { Curve{e[1]}; Layers{2}; Recombine; };
        c[] = Extrude {-1, 0, 0} { Curve{Abs(a[3])}; Layers{2}; Recombine; };
        Physical Surface(1) = {a[1], b[1], c[1]};
    """
    case = {
        "mesh": mesh_with_gmsh(lobatto.folder, 2, text) | towards([[0, 0]], 1e-6),
        "degree": 6,
        "analysis": "modal",
        "modes": {"count": 1},
        "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
    }
    assert solved(lobatto, case, ranks=2)["eigenvalues"] == pytest.approx([9.639723844022], rel=1e-8)


def test_a_solid_has_its_shear_mode(lobatto):
    boundaries = [{"groups": "xmin", "displacement": 0}, {"groups": "boundary", "displacement": {"x": 0}}]
    case = solid(box(2, 2) | at_random(4, 2, 0.05), boundaries, material={"density": 1}, plane="strain", degree=4)
    summary = solved(lobatto, case | {"analysis": "modal", "modes": {"count": 1}, "solver": {}})
    assert summary["eigenvalues"] == pytest.approx([MU * math.pi**2 / 4], rel=1e-7)


@pytest.mark.parametrize(("degree", "reaction", "ranks"), [(1, 3, 1), (2, 0, 3), (3, 3, 2)])
def test_edge_elements_reproduce_polynomials(lobatto, degree, reaction, ranks):
    """The first two fields have no double curl, and the third has -2 along each axis."""
    exact = {1: ["1 - y", "x + z", "2 - y"], 2: ["y * z", "-x * z", "x + 2 * x * y"], 3: ["y^2", "z^2", "x^2"]}[degree]
    current = [f"{-2 * (degree == 3)} + {reaction} * ({entry})" for entry in exact]
    case = {
        "mesh": scrambled_cube(lobatto.folder, "hex", 2) | towards([[0.1, 0, 0.2]], 0.07),
        "physics": "maxwell",
        "degree": degree,
        "materials": [{"permeability": 1, "reaction": reaction, "current_density": current}],
        "boundaries": [{"groups": "boundary", "tangential": exact}],
        "exact": exact,
        "solver": {"preconditioner": "multigrid", "rtol": 1e-11},
    }
    summary = solved(lobatto, case, ranks=ranks)
    assert max(summary["errors"].values()) < 1e-7 and summary["solver"]["iterations"] < 45


@pytest.mark.parametrize(("walls", "ranks"), [("boundary", 1), (None, 2)])
def test_a_ring_has_no_mode_without_a_curl(lobatto, walls, ranks):
    """Its modes are those of the uniform mesh, as nearly as that has them."""
    mesh = scrambled_cube(lobatto.folder, "hex", 3, volume_of=lambda i, j, k: None if i == j == 1 else 1)
    case = {
        "physics": "maxwell",
        "degree": 1,
        "analysis": "modal",
        "modes": {"count": 2},
        "materials": [{"permeability": 1, "permittivity": 1}],
        "boundaries": [{"groups": walls, "tangential": [0, 0, 0]}] if walls else [],
    }
    uniform = lobatto.solve(PLAIN | case | {"mesh": mesh})["eigenvalues"]
    refined = solved(lobatto, case | {"mesh": mesh | at_random(9, 3, 0.1)}, ranks=ranks)["eigenvalues"]
    assert refined == pytest.approx(uniform, rel=0.15)


@pytest.mark.parametrize(("dimension", "degree", "smoother"), [(2, 4, "schwarz"), (2, 3, "lines"), (3, 2, "jacobi")])
def test_multigrid_keeps_its_pace_over_thirty_levels(lobatto, dimension, degree, smoother):
    def iterations(sizes):
        case = with_solution(box(*[2] * dimension) | sizes, degree, 0, 1) | PLAIN
        case["solver"] = {"preconditioner": "multigrid", "smoother": smoother}
        case["boundaries"] = [{"groups": "xmax", "temperature": 0}]
        return lobatto.solve(case)["solver"]["iterations"]

    assert iterations(towards([[0] * dimension], 0.5**31)) <= iterations({"refine": 2}) + 4


def test_another_run_reads_the_field_files(lobatto):
    first = with_solution(box(2, 2) | at_random(6, 2, 0.01), 2, "x^2 - y^2")
    solved(lobatto, first | {"output": {"fields": ["temperature"]}}, output="first", ranks=2)
    second = with_solution(box(3, 3) | at_random(8, 2, 0.05), 2, "x^2 - y^2")
    second["boundaries"][0]["temperature"] = {"from": "first", "field": "temperature"}
    assert solved(lobatto, second)["errors"]["h1"] < 1e-5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (settings(mesh__refine_to="abs(x)"), "mesh.refine_to is 0 at"),
        (settings(analysis="transient", time={"end": 1, "step": 1, "initial": 0}), "not built for a transient"),
        (["--dry-run"], "cannot be planned"),
    ],
)
def test_what_cannot_be_refined_is_refused(lobatto, arguments, words):
    case = with_solution(box(2, 2) | at_random(1, 2, 0.1), 1, 0)
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    error = only_error(lobatto.run(case, *arguments), 2)
    assert words in error and "refine" in error
