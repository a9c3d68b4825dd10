"""Faces that slide: `displacement: {normal: 0}`."""

import math

import numpy as np
import pytest
from cases import box
from runner import only_error
from solids import LAMBDA, MU, mesh_with_gmsh, ring, solid, turned_block

ESTIMATES = False

BALL = """
    SetFactory("OpenCASCADE"); Sphere(1) = {0, 0, 0, 1, 0, Pi / 2, Pi / 2};
    Physical Volume("octant") = {1}; Mesh.ElementOrder = 2; Mesh.MeshSizeMin = SIZE; Mesh.MeshSizeMax = SIZE;
"""


def sliding(groups, by=0):
    return {"groups": groups, "displacement": {"normal": by}}


def twisted(mesh, dimension, supports, **others):
    """The ring's bore is turned by 1 radian. If its outside slides, the whole ring follows without any strain."""
    turn = {"groups": "inner", "displacement": ["-y", "x", 0][:dimension]}
    plane = {"plane": "strain"} if dimension == 2 else {}
    return solid(mesh, [turn, *supports], {"energy": {"energy": "all"}}, **plane, **others)


@pytest.mark.parametrize(
    ("dimension", "order", "degree", "size", "ranks", "most"),
    [(2, 1, 4, None, 1, 1e-14), (2, 2, 3, 0.6, 3, 1e-14), (3, 1, 3, None, 2, 1e-14), (3, 2, 2, 0.6, 1, 1e-5)],
)
def test_a_ring_turns_freely_even_on_facets(lobatto, dimension, order, degree, size, ranks, most):
    mesh = ring(lobatto.folder, dimension, order, along=3, layers=1, size=size)
    energy = lobatto.solve(twisted(mesh, dimension, [sliding("outer")], degree=degree), ranks=ranks)["report"]["energy"]
    locked = 8 * math.pi * MU / 3 * (1 if dimension == 2 else 0.5)
    assert energy < most * locked


def test_an_octagon_holds_the_ring_with_a_notice(lobatto):
    process = lobatto.run(twisted(ring(lobatto.folder, 2, 1, along=2), 2, [sliding("outer")]))
    assert "count as meeting at an edge" in process.stderr
    assert lobatto.summary()["report"]["energy"] > MU


def test_entries_that_share_a_surface_do_not_lock_where_they_meet(lobatto):
    halves = [sliding(["outer0", "outer1"]), sliding(["outer2", "outer3"])]
    energy = lobatto.solve(twisted(ring(lobatto.folder, 2, 2), 2, halves), ranks=2)["report"]["energy"]
    assert energy < 1e-5 * 8 * math.pi * MU / 3


@pytest.mark.parametrize(("dimension", "size", "ranks"), [(2, 0.15, 1), (3, None, 3)])
def test_a_pressed_ring_in_a_rigid_sleeve_and_its_reactions(lobatto, dimension, size, ranks):
    """One entry holds the sleeve and all the planes, which meet it at edges and corners. u = a (r - 4 / r)."""
    a = -1 / (2 * LAMBDA + 10 * MU)
    sleeve, axial = -a * (2 * LAMBDA + 4 * MU), 2 * LAMBDA * a
    sides = ["outer", "start", "end", "bottom", "top"][: 2 * dimension - 1]
    report = {side: {"reaction": side} for side in sides}
    report["moved"] = {"probe": "displacement", "at": [0.6, 0.8, 0.1][:dimension]}
    mesh = ring(lobatto.folder, dimension, 3, across=3, quarters=1, layers=1, size=size)
    case = solid(mesh, [sliding(sides), {"groups": "inner", "pressure": 1}], report, degree=3)
    found = lobatto.solve(case | ({"plane": "strain"} if dimension == 2 else {}), ranks=ranks)["report"]
    height = 1 if dimension == 2 else 0.5
    assert found["moved"][:2] == pytest.approx([-1.8 * a, -2.4 * a], rel=1e-4)
    assert found["outer"] == pytest.approx([-2 * sleeve * height] * 2 + [0] * (dimension - 2), abs=1e-4)
    assert found["start"][:2] == pytest.approx([0, (2 * sleeve - 1) * height], abs=1e-4)
    assert np.sum([found[side] for side in sides], axis=0)[:2] == pytest.approx([-height, -height], rel=1e-9)
    if dimension == 3:
        assert found["top"] == pytest.approx([0, 0, axial * 0.75 * math.pi], abs=1e-4)


def test_a_heated_body_that_cannot_move_at_all(lobatto):
    """The supports take all of the load, so that only rounding is left for the solver."""
    walls = [sliding(["outer", "inner", "start", "end", "top", "bottom"])]
    report = {"least": {"min": "principal_3"}, "most": {"max": "principal_1"}}
    heated = {"expansion": 0.01, "temperature": 1}
    case = solid(ring(lobatto.folder, 3, 2, quarters=1), walls, report, heated, solver={})
    assert lobatto.solve(case)["report"] == pytest.approx(dict.fromkeys(report, -0.01 * (3 * LAMBDA + 2 * MU)))


def test_the_stress_in_a_ball_that_its_socket_squeezes_converges(lobatto):
    def solve(size):
        mesh = mesh_with_gmsh(lobatto.folder, 3, BALL.replace("SIZE", str(size)))
        mesh["groups"] = {"socket": {"faces": "x^2 + y^2 + z^2 > 0.999"}, "cuts": {"faces": "abs(x * y * z) < 1e-12"}}
        supports = [sliding("socket", -0.01), {"groups": "cuts", "symmetry": True}]
        report = {"ripple": {"mean": "von_mises", "groups": "socket"}, "socket": {"reaction": "socket"}}
        return lobatto.solve(solid(mesh, supports, report), ranks=2)["report"]

    coarse, fine, pressure = solve(0.4), solve(0.2), 0.01 * (3 * LAMBDA + 2 * MU)
    assert fine["ripple"] < coarse["ripple"] / 2 < 0.01 * pressure
    assert fine["socket"] == pytest.approx([-pressure * math.pi / 4] * 3, rel=1e-3)


def test_an_axisymmetric_ball_in_its_socket(lobatto):
    text = """
        Point(1) = {0, 0, 0}; Point(2) = {0, -1, 0}; Point(3) = {1, 0, 0}; Point(4) = {0, 1, 0};
        Circle(1) = {2, 1, 3}; Circle(2) = {3, 1, 4}; Line(3) = {4, 2}; Curve Loop(1) = {1:3}; Plane Surface(1) = {1};
        Physical Surface("ball") = {1}; Physical Curve("socket") = {1, 2};
        Mesh.ElementOrder = 3; Mesh.MeshSizeMax = 0.3;
    """
    report = {"stress": {"probe": "stress", "at": [0, 1]}}
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), [sliding("socket", 0.01)], report, plane="axisymmetric")
    found = lobatto.solve(case | {"degree": 3})["report"]["stress"]
    assert found == pytest.approx([0.01 * (3 * LAMBDA + 2 * MU)] * 3 + [0], abs=5e-3)


@pytest.mark.parametrize("physics", ["elasticity", "hyperelasticity"])
def test_flat_faces_slide_as_planes_of_symmetry_do(lobatto, physics):
    mesh, _ = turned_block(lobatto.folder, 0.7, n=1)
    sides, report = ["x0", "y0", "z0"], {"energy": {"energy": "all"}, "held": {"reaction": "y0"}}
    slid, mirrored = (
        lobatto.solve(solid(mesh, [support, {"groups": "x1", "force": [5, 3, 1]}], report, physics=physics))["report"]
        for support in (sliding(sides), {"groups": sides, "symmetry": True})
    )
    assert slid == mirrored


def test_a_disc_in_its_bore_has_a_mode_that_turns_it(lobatto):
    """The next mode that keeps its symmetry is a twist, at the first root of J2."""
    text = 'SetFactory("OpenCASCADE"); Disk(1) = {0, 0, 0, 1}; Mesh.ElementOrder = 2; Mesh.MeshSizeMax = 0.4;\n'
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), [sliding("boundary")], {}, {"density": 1}, plane="strain")
    case |= {"analysis": "modal", "modes": {"count": 12}, "degree": 3, "solver": {}}
    found = lobatto.solve(case)["eigenvalues"]
    assert found[0] < 1e-8 * found[1]
    assert pytest.approx(MU * 5.135622301840683**2, rel=1e-3) in found


def test_multigrid_converges(fast_lobatto):
    loads = [sliding(["outer", "bottom"]), {"groups": "inner0", "displacement": 0}]
    loads.append({"groups": "top", "force": [1, 2, 3]})
    case = solid(ring(fast_lobatto.folder, 3, 2, across=2), loads, {"energy": {"energy": "all"}}, degree=2)
    fast = fast_lobatto.solve(case | {"solver": {"preconditioner": "multigrid"}}, ranks=2)
    plain = fast_lobatto.solve(case | {"solver": {"preconditioner": "direct"}}, backend="cpu/ref")
    assert fast["solver"]["iterations"] <= 20
    assert fast["report"] == pytest.approx(plain["report"], rel=1e-7)


@pytest.mark.parametrize(
    ("order", "size", "groups", "motions"),
    [
        (1, 0.6, ["outer"], "translation along z; rotation about z through (0, 0, 0.25)\n"),
        (2, 0.6, ["inner", "bottom"], "rotation about z through (0, 0, 0.25)\n"),
        (2, None, ["outer0", "top"], "rotation about z through (0, 0, 0.25)\n"),
    ],
)
def test_the_motions_that_a_bore_leaves_free(lobatto, order, size, groups, motions):
    case = solid(ring(lobatto.folder, 3, order, size=size), [sliding(groups)])
    assert f"the body is free to move: {motions}" in only_error(lobatto.run(case, ranks=2), 2)


def test_an_oval_bore_holds(lobatto):
    text = 'SetFactory("OpenCASCADE"); Disk(1) = {0, 0, 0, 1.2, 1}; Mesh.ElementOrder = 2; Mesh.MeshSizeMax = 0.4;\n'
    report = {"held": {"moment": "boundary", "about": [0, 0]}}
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), [sliding("boundary")], report, {"body_force": ["-y", "x"]})
    found = lobatto.solve(case | {"plane": "stress"})["report"]["held"]
    assert found == pytest.approx(-math.pi * 1.2 * (1 + 1.2**2) / 4, rel=1e-3)


def test_what_is_refused(lobatto):
    case = twisted(ring(lobatto.folder, 2, 2), 2, [sliding("outer")], physics="hyperelasticity")
    assert "a hyperelastic body cannot slide on curved faces" in only_error(lobatto.run(case), 2)
    case = solid(box(2, 2), [{"groups": "xmin", "displacement": {"normal": "1 / x"}}, sliding("ymin")], plane="stress")
    assert "finite" in only_error(lobatto.run(case), 2)
