"""Axisymmetric linear elasticity, against exact solutions and the revolved body."""

import math

import numpy as np
import pytest
from cases import box
from runner import only_error
from solids import LAMBDA, MU, POISSON, YOUNG, mesh_with_gmsh, solid

FLOOR = {"groups": "ymin", "displacement": {"y": 0}}
BESSEL_ROOT = 3.8317059702075123  # the first of J1


def revolved(*arguments, **others):
    return solid(*arguments, plane="axisymmetric", **others)


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-8)


@pytest.mark.parametrize(("shape", "degree", "ranks"), [("quad", 1, 1), ("tri", 3, 3)])
def test_a_rod_that_is_squeezed_pulled_and_heated(lobatto, shape, degree, ranks):
    pressure, force, free = 2, 30, 0.01
    stress = np.array([-pressure, force / (4 * math.pi), -pressure])
    elastic = ((1 + POISSON) * stress - POISSON * stress.sum()) / YOUNG
    loads = [FLOOR, {"groups": "xmax", "pressure": pressure}, {"groups": "ymax", "force": [0, force]}]
    report = {
        "on_axis": {"probe": "stress", "at": [0, 0.4]},
        "strain": {"probe": "strain", "at": [1.3, 0.4]},
        "least_hoop": {"min": "stress_zz"},
        "energy": {"energy": "all"},
        "support": {"reaction": "ymin"},
    }
    mesh = box(3, 2, upper=[2, 1], shape=shape, warp=0.1)
    case = revolved(mesh, loads, report, {"expansion": free, "temperature": 1}, degree=degree)
    found = lobatto.solve(case, ranks=ranks)["report"]
    assert found["on_axis"] == close([*stress, 0])
    assert found["strain"] == close([*(elastic + free), 0])
    assert found["least_hoop"] == close(-pressure)
    assert found["energy"] == close(stress @ elastic / 2 * 4 * math.pi)
    assert found["support"] == close([0, -force])


def test_lames_cylinder_converges(lobatto):
    supports = [{"groups": ["ymin", "ymax"], "symmetry": True}, {"groups": "xmin", "pressure": 1}]
    exact = [f"1.3 / {3 * YOUNG} * (0.4 * x + 4 / x)", 0]
    report = {"hoop": {"probe": "stress_zz", "at": [1, 0.5]}, "end": {"reaction": "ymax"}}
    meshes = (box(n, 2, lower=[1, 0], upper=[2, 1]) for n in (4, 8))
    coarse, fine = (lobatto.solve(revolved(mesh, supports, report, degree=3, exact=exact)) for mesh in meshes)
    assert math.log2(coarse["errors"]["l2"] / fine["errors"]["l2"]) == pytest.approx(4, abs=0.2)
    assert fine["report"]["hoop"] == pytest.approx(5 / 3, rel=1e-3)
    assert fine["report"]["end"][1] == pytest.approx(0.2 * 3 * math.pi, rel=1e-7)


def test_modes_of_a_cylinder_between_smooth_walls(lobatto):
    """Pressure waves have the potential J0(k r) cos(m pi y), and shear waves J1(k r) sin(m pi y)."""
    walls = [{"groups": ["xmax", "ymin", "ymax"], "symmetry": True}]
    roots = [BESSEL_ROOT, 7.015586669815619]
    pressure = [(LAMBDA + 2 * MU) * (k**2 + (m * math.pi) ** 2) for k in [0, *roots] for m in range(4) if k or m]
    shear = [MU * (k**2 + (m * math.pi) ** 2) for k in roots for m in range(1, 4)]
    case = revolved(box(3, 3), walls, material={"density": 2}, degree=6, analysis="modal", modes={"count": 5})
    found = lobatto.solve(case | {"solver": {}})["eigenvalues"]
    assert found == pytest.approx(np.sort(pressure + shear)[:5] / 2, rel=1e-6)


def test_a_free_ring_has_one_rigid_mode(lobatto):
    ring = box(2, 2, lower=[0.995, 0], upper=[1.005, 0.01], shape="tri")
    case = revolved(ring, [], material={"density": 1}, analysis="modal", modes={"count": 3}, solver={})
    rolling, breathing = YOUNG / 2, YOUNG
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx([0, rolling, breathing], rel=1e-3)


def cup(folder, dimension):
    """A cup's section, or a wedge of 10 degrees."""
    section = """
        Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1.3, 1, 0}; Point(4) = {0, 0.6, 0};
        Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
        Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
        Transfinite Curve{1:4} = 3; Transfinite Surface{1}; Recombine Surface{1};
        Mesh.ElementOrder = 2;
    """
    flat = 'Physical Surface("cup") = {1}; Physical Curve("floor") = {1}; Physical Curve("inside") = {3};'
    wedge = """
        s[] = Extrude {{0, 1, 0}, {0, 0, 0}, Pi / 18} { Surface{1}; Layers{2}; Recombine; };
        Physical Volume("cup") = {s[1]}; Physical Surface("cuts") = {1, s[0]};
        Physical Surface("floor") = {s[2]}; Physical Surface("inside") = {s[4]};
    """
    return mesh_with_gmsh(folder, dimension, section + (flat if dimension == 2 else wedge) + "\n")


def test_it_equals_the_revolved_body(lobatto):
    def solve(dimension, radius, **others):
        def vector(x, y):
            return [x, y, 0][:dimension]

        material = {"density": 2, "young": f"{YOUNG} - T", "expansion": 1e-3, "temperature": f"10 * {radius}^2 + y"}
        loads = [{"groups": "floor", "spring": 500}, {"groups": "inside", "pressure": "1 + y"}]
        loads += [{"groups": "cuts", "symmetry": True}] * (dimension == 3)
        report = {
            "moved": {"probe": "displacement", "at": vector(1.1, 0.8)},
            "stress": {"probe": "stress", "at": vector(0.8, 0.2)},
            "energy": {"energy": "all"},
            "floor": {"reaction": "floor"},
        }
        case = solid(cup(lobatto.folder, dimension), loads, report, material, degree=4, gravity=vector(0, -1), **others)
        return lobatto.solve(case)["report"]

    flat = solve(2, "x", plane="axisymmetric", spin={"rate": 2})
    wedge = solve(3, "sqrt(x^2 + z^2)", spin={"rate": 2, "axis": [0, 1, 0]})
    assert flat["moved"] == pytest.approx(wedge["moved"][:2], rel=1e-3)
    assert flat["stress"] == pytest.approx(wedge["stress"][:4], abs=2e-3)
    assert flat["energy"] == pytest.approx(36 * wedge["energy"], rel=1e-3)
    assert flat["floor"][1] == pytest.approx(36 * wedge["floor"][1], rel=1e-4)


def test_loads_on_points_are_totals_of_their_rings(lobatto):
    text = """
        Point(1) = {0, 0, 0, 0.5}; Point(2) = {1, 0, 0, 0.5}; Point(3) = {0, 1, 0, 0.5};
        Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 1}; Curve Loop(1) = {1:3}; Plane Surface(1) = {1};
        Physical Surface("cone") = {1}; Physical Curve("axis") = {3};
        Physical Point("centre") = {1}; Physical Point("tips") = {2, 3};
    """
    loads = [
        {"groups": "centre", "displacement": {"y": 0}},
        {"groups": "axis", "symmetry": True},
        {"groups": "tips", "force": [0, 4]},
    ]
    points = [{"at": [0.3, 0.3], "force": [5, 3]}, {"at": [0, 0.4], "mass": 2}]
    report = {"centre": {"reaction": "centre"}, "axis": {"reaction": "axis"}}
    mesh = mesh_with_gmsh(lobatto.folder, 2, text)
    case = revolved(mesh, loads, report, {"density": 3}, points=points, gravity=[0, -10])
    found = lobatto.solve(case, ranks=2)["report"]
    assert found["centre"] == close([0, 10 * (math.pi + 2) - 7])
    assert found["axis"] == close([0, 0])


def test_multigrid_converges(fast_lobatto):
    loads = [{"groups": "ymin", "displacement": [0, 0]}, {"groups": "ymax", "traction": ["x", "sin(5 * x)"]}]
    case = revolved(box(32, 32, shape="tri"), loads, {"energy": {"energy": "all"}}, degree=2)
    summary = fast_lobatto.solve(case | {"solver": {"preconditioner": "multigrid"}}, ranks=2)
    plain = fast_lobatto.solve(case | {"solver": {"preconditioner": "direct"}}, backend="cpu/ref")
    assert summary["solver"]["iterations"] <= 15
    assert summary["report"] == pytest.approx(plain["report"], rel=1e-7)


@pytest.mark.parametrize(
    ("supports", "others", "message"),
    [
        ([{"groups": "xmax", "displacement": {"x": 0}}], {}, "is free to move: translation along y\n"),
        ([{"groups": "xmin", "spring": 1}], {}, "is free to move: translation along y\n"),
        ([{"groups": "ymin", "displacement": [0.1, 0]}], {}, "moves points of the axis radially"),
        ([FLOOR], {"gravity": [1, 0]}, "gravity across the axis"),
        ([FLOOR], {"spin": {"rate": 1, "axis": [0, 0, 1]}}, "spins about y"),
        ([FLOOR, {"groups": "ymax", "moment": 1}], {}, "moment is not an axisymmetric load"),
        ([FLOOR, {"groups": "xmax", "bearing": [1, 0]}], {}, "bearing is not an axisymmetric load"),
    ],
)
def test_what_is_refused(lobatto, supports, others, message):
    assert message in only_error(lobatto.run(revolved(box(2, 2), supports, {}, {"density": 1}, **others)), 2)


@pytest.mark.parametrize("poisson", [0.3, 0.5])
def test_a_large_shift_along_the_axis_changes_no_strain(lobatto, poisson):
    def bore_after(shift):
        boundaries = [{"groups": "ymin", "displacement": {"y": shift}}, {"groups": "xmin", "pressure": 0.001}]
        report = {"u": {"probe": "displacement_x", "at": [1, 0]}}
        case = solid(box(4, 2, lower=[1, 0], upper=[2, 1]), boundaries, report, {"poisson": poisson})
        return lobatto.solve(case | {"plane": "axisymmetric"})["report"]["u"]

    assert bore_after(1e9) == pytest.approx(bore_after(0), rel=1e-6)
