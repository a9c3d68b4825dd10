"""Linear elasticity against exact solutions: fields, loads, supports, reactions and rates."""

import math

import numpy as np
import pytest
from cases import box, unit_mesh
from runner import settings
from solids import POISSON, STEEL, YOUNG, hooke, in_vtk_order, linear, mesh_with_gmsh, solid, turned_block, wave
from test_matrix import read_matrix
from test_vtk import positions, read, values

ESTIMATES = False

GRADIENT = np.random.default_rng(6).normal(size=(3, 3))


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-8)


def mirrors(names):
    return {"groups": names, "symmetry": True}


@pytest.mark.parametrize(("kind", "ranks"), [("hex", 1), ("tet", 1), ("prism", 1), ("pyramid", 1), ("mixed", 3)])
def test_a_uniform_strain_gives_every_field(lobatto, kind, ranks):
    stress, strain = hooke(GRADIENT), (GRADIENT + GRADIENT.T) / 2
    third, second, first = np.linalg.eigvalsh(stress)
    expected = {
        "displacement": list(GRADIENT @ [0.3, 0.6, 0.2]),
        "displacement_y": GRADIENT[1] @ [0.3, 0.6, 0.2],
        "displacement_magnitude": np.linalg.norm(GRADIENT @ [0.3, 0.6, 0.2]),
        "stress": in_vtk_order(stress),
        "strain": in_vtk_order(strain),
        "stress_xz": stress[0, 2],
        "strain_yz": strain[1, 2],
        "von_mises": math.sqrt(1.5) * np.linalg.norm(stress - np.trace(stress) / 3 * np.eye(3)),
        "principal_1": first,
        "principal_2": second,
        "principal_3": third,
    }
    report = {name: {"probe": name, "at": [0.3, 0.6, 0.2]} for name in expected} | {"energy": {"energy": "all"}}
    held = [{"groups": "boundary", "displacement": [linear(row) for row in GRADIENT]}]
    found = lobatto.solve(solid(unit_mesh(lobatto.folder, kind, 2, warp=0.1), held, report), ranks=ranks)["report"]
    for name, value in (expected | {"energy": np.sum(stress * strain) / 2}).items():
        assert found[name] == close(value), name
    assert "stress_xy" in (lobatto.output / "history.csv").read_text().splitlines()[0].split(",")


@pytest.mark.parametrize(
    ("kind", "degree", "n", "warp", "grading"),
    [("quad", 4, 3, 0.1, 0), ("tri", 3, 4, 0, 1), ("hex", 3, 2, 0.05, 0), ("tet", 2, 3, 0, 0), ("mixed", 2, 2, 0, 1)],
)
def test_rates(lobatto, kind, degree, n, warp, grading):
    coarse, fine = (lobatto.solve(wave(lobatto.folder, kind, m, degree, warp, grading))["errors"] for m in (n, 2 * n))
    assert math.log2(coarse["l2"] / fine["l2"]) == pytest.approx(degree + 1, abs=0.3)
    assert math.log2(coarse["h1"] / fine["h1"]) == pytest.approx(degree, abs=0.3)


@pytest.mark.parametrize(("plane", "shape"), [("stress", "quad"), ("strain", "tri")])
def test_a_plane_body_that_is_pulled_and_heated(lobatto, plane, shape):
    pull, free = 3, 0.02
    across = POISSON * pull - YOUNG * free if plane == "strain" else 0
    stress = np.array([pull, 0, across])
    elastic = ((1 + POISSON) * stress - POISSON * stress.sum()) / YOUNG
    loads = [mirrors(["xmin", "ymin"]), {"groups": "xmax", "force": [2 * pull, 0]}]
    report = {
        "stress": {"mean": "stress"},
        "strain": {"mean": "strain"},
        "energy": {"energy": "all"},
        "force": {"reaction": "xmin"},
        "moment": {"moment": "xmin", "about": [0, -1]},
    }
    heated = {"expansion": free / 10, "temperature": 30, "reference_temperature": 20}
    found = lobatto.solve(solid(box(2, 3, upper=[1, 2], shape=shape), loads, report, heated, plane=plane))["report"]
    assert found["stress"] == close([*stress, 0])
    assert found["strain"] == close([*(elastic + free), 0])
    assert found["energy"] == close(stress @ elastic)
    assert [*found["force"], found["moment"]] == close([-2 * pull, 0, 4 * pull])


def test_a_linear_temperature_bends_a_free_body_without_stress(lobatto):
    exact = ["(x^2 - y^2 - z^2) / 2", "x * y", "x * z"]
    supports = [mirrors(["ymin", "zmin"]), {"groups": "xmin", "displacement": {"x": exact[0]}}]
    heated = {"expansion": 1, "temperature": "x", "reference_temperature": 0}
    summary = lobatto.solve(solid(box(2, 2, 2), supports, {"peak": {"max": "von_mises"}}, heated, exact=exact))
    assert [summary["errors"]["h1"], summary["report"]["peak"]] == close([0, 0])


@pytest.mark.parametrize(("hexes", "ranks"), [(True, 1), (False, 3)])
def test_slanted_symmetry_planes_that_meet(lobatto, hexes, ranks):
    mesh, turn = turned_block(lobatto.folder, 0.7, hexes=hexes)
    pressures = np.array([1, 2, -3])
    strain = turn @ np.diag((POISSON * pressures.sum() - (1 + POISSON) * pressures) / YOUNG) @ turn.T
    loads = [{"groups": f"{axis}1", "pressure": int(p)} for axis, p in zip("xyz", pressures)]
    report = {axis: {"reaction": f"{axis}0"} for axis in "xyz"}
    case = solid(mesh, [mirrors(["x0", "y0"]), mirrors("z0"), *loads], report, exact=[linear(row) for row in strain])
    summary = lobatto.solve(case | {"degree": 3}, ranks=ranks)
    assert summary["errors"]["h1"] < 1e-11
    for i, axis in enumerate("xyz"):
        assert summary["report"][axis] == close(list(pressures[i] * turn[:, i]))


def bent_block(folder, angle, n):
    mesh, turn = turned_block(folder, angle, n)
    loads = [mirrors(["x0", "y0", "z0"]), {"groups": "x1", "traction": list(turn @ [1, 2, 3])}]
    return solid(mesh, loads, {"energy": {"energy": "all"}}, solver={})


def test_turning_a_body_changes_neither_its_energy_nor_its_iterations(lobatto):
    straight, turned = (lobatto.solve(bent_block(lobatto.folder, angle, 8), ranks=2) for angle in (0, 2))
    assert turned["report"] == close(straight["report"])
    assert turned["solver"]["iterations"] <= straight["solver"]["iterations"] + 2


def test_slanted_planes_reach_the_matrix_and_every_solver(lobatto):
    case = bent_block(lobatto.folder, 1, 2)
    energy = lobatto.solve(case, *settings(output__matrix=True), ranks=2)["report"]
    matrix = read_matrix(lobatto)
    assert np.abs(matrix - matrix.T).max() < 1e-12 * YOUNG and np.linalg.eigvalsh(matrix)[0] > 0
    assert lobatto.solve(case, *settings(solver__preconditioner="amg"))["solver"]["iterations"] == 1  # it is inverted
    for choice in ({"preconditioner": "jacobi"}, {"preconditioner": "none"}, {"krylov": "gmres"}, {"krylov": "petsc"}):
        assert lobatto.solve(case | {"solver": choice})["report"] == close(energy)
    direct = lobatto.solve(case | {"solver": {"krylov": "petsc"}}, "--", "-pc_type", "lu")
    assert (direct["report"], direct["solver"]["iterations"]) == (close(energy), 1)


def test_a_wedge_stands_for_a_ring(lobatto):
    text = """
        Point(1) = {1, 0, 0}; Point(2) = {2, 0, 0}; Line(1) = {1, 2}; Transfinite Curve{1} = 5;
        s[] = Extrude {{0, 0, 1}, {0, 0, 0}, 0.1} { Curve{1}; Layers{1}; Recombine; };
        Physical Curve("cuts") = {1, s[0]}; Physical Curve("inner") = {Abs(s[3])}; Physical Surface(1) = {s[1]};
        Mesh.ElementOrder = 4;
    """
    loads = [mirrors("cuts"), {"groups": "inner", "pressure": 1}]
    report = {"u": {"probe": "displacement_magnitude", "at": [math.cos(0.1), math.sin(0.1)]}}
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), loads, report, plane="strain", degree=4)
    assert lobatto.solve(case)["report"]["u"] == pytest.approx(1.3 * 4.4 / 3 / YOUNG, rel=1e-7)


@pytest.mark.parametrize("ranks", [1, 3])
def test_reactions_and_moments_balance_the_loads(lobatto, ranks):
    mesh, turn = turned_block(lobatto.folder, 0.4, hexes=False)
    weight, total, pinch, about = np.array([[1, -2, 0.5], [0.3, 1, 2], [2, 0, -1], [0.2, 0.1, -3]])
    supports = [
        {"groups": "x0", "displacement": {"y": "0.01 * z"}},
        mirrors("y0"),
        {"groups": "edge", "displacement": {"z": 0}},
        {"groups": "origin", "displacement": [0, 0.001, 0]},
        {"groups": "z1", "spring": "20 + x"},
    ]
    loads = [
        {"groups": "x1", "force": list(total)},
        {"groups": "y1", "pressure": 4},
        {"groups": "corner", "force": list(pinch)},
    ]
    names = [entry["groups"] for entry in supports]
    report = {f"f_{name}": {"reaction": name} for name in names} | {"f": {"reaction": names}}
    report |= {f"m_{name}": {"moment": name, "about": list(about)} for name in names}
    found = lobatto.solve(solid(mesh, supports + loads, report, {"body_force": list(weight)}), ranks=ranks)["report"]
    forces = np.array([weight, total, -4 * turn[:, 1], pinch])
    places = np.array([[0.5, 0.5, 0.5], [1, 0.5, 0.5], [0.5, 1, 0.5], [1, 0, 0]]) @ turn.T
    assert found["f"] == close(list(-forces.sum(axis=0)))
    assert sum(np.array(found[f"f_{name}"]) for name in names) == close(found["f"])
    assert sum(np.array(found[f"m_{name}"]) for name in names) == close(-np.cross(places - about, forces).sum(axis=0))


def test_a_part_of_a_support_takes_its_own_traction(lobatto):
    held = [{"groups": "boundary", "displacement": [linear(row) for row in GRADIENT]}]
    report = {"force": {"reaction": "ymax"}, "moment": {"moment": "ymax", "about": [0, 0, 0]}}
    found = lobatto.solve(solid(box(2, 3, 2), held, report), ranks=2)["report"]
    assert found["force"] == close(list(hooke(GRADIENT)[1]))
    assert found["moment"] == close(list(np.cross([0.5, 1, 0.5], hooke(GRADIENT)[1])))


def test_the_later_value_wins_by_component(lobatto):
    supports = [{"groups": "xmin", "displacement": [1, 2]}, {"groups": "ymin", "displacement": {"y": 5}}]
    case = solid(box(2, 2), supports, {"u": {"probe": "displacement", "at": [0, 0]}}, plane="stress")
    assert lobatto.solve(case)["report"]["u"] == close([1, 5])


def test_springs_alone_hold_a_body(lobatto):
    loads = [{"groups": "zmin", "spring": 50}, {"groups": "zmax", "traction": [0, 0, -2]}]
    exact = [0, 0, f"-2 / 50 - 2 * z / {YOUNG}"]
    case = solid(box(1, 1, 2, shape="tet"), loads, {"f": {"reaction": "zmin"}}, {"poisson": 0}, exact=exact)
    summary = lobatto.solve(case)
    assert [summary["errors"]["l2"], *summary["report"]["f"]] == close([0, 0, 0, 2])


def test_stress_stays_sharp_between_materials(lobatto):
    pytest.importorskip("vtkmodules")
    held = [{"groups": "boundary", "displacement": [0, "0.01 * y", 0]}]
    case = solid(unit_mesh(lobatto.folder, "mixed", 2), held, output={"fields": ["displacement", "stress"]})
    case["materials"] = [{"groups": 1, "young": 100, "poisson": 0}, STEEL | {"young": 700, "poisson": 0}]
    lobatto.solve(case, ranks=2)
    grid = read(lobatto)
    x, stress = positions(grid)[:, 0], values(grid, "stress")
    assert values(grid, "displacement") == close(positions(grid) * [0, 0.01, 0])
    assert set(stress[x < 0.499, 1].round(6)) == {1} and set(stress[x > 0.501, 1].round(6)) == {7}
    assert set(stress[np.isclose(x, 0.5), 1].round(6)) == {1, 7}
