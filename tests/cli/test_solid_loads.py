"""Gravity, spin, moments and bearings."""

import math

import numpy as np
import pytest
from cases import box
from runner import only_error
from solids import MU, YOUNG, ring, solid, turned_block

ESTIMATES = False

CLAMP = {"groups": "xmin", "displacement": 0}


def close(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-8)


def resultant(groups, dimension=3):
    return {"force": {"reaction": groups}, "moment": {"moment": groups, "about": [0] * dimension}}


@pytest.mark.parametrize(("seed", "shape", "ranks"), [(1, "hex", 1), (2, "tet", 3)])
def test_the_support_balances_gravity_and_spin(lobatto, seed, shape, ranks):
    random = np.random.default_rng(seed)
    gravity, axis, through = random.normal(size=(3, 3))
    masses = [(5, random.uniform(size=3))]
    # Eight equal masses at Gauss's points stand for the unit cube.
    masses += [(3 / 8, 0.5 + (np.array(corner) - 0.5) / math.sqrt(3)) for corner in np.ndindex(2, 2, 2)]
    unit = axis / np.linalg.norm(axis)
    forces = [mass * (gravity - 4 * np.cross(unit, np.cross(unit, at - through))) for mass, at in masses]
    case = solid(box(2, 2, 2, shape=shape), [CLAMP], resultant("xmin"), {"density": 3}, gravity=gravity.tolist())
    case["spin"] = {"rate": -2, "axis": axis.tolist(), "through": through.tolist()}
    case["points"] = [{"at": masses[0][1].tolist(), "mass": 5}]
    found = lobatto.solve(case, ranks=ranks)["report"]
    assert found["force"] == close(-np.sum(forces, axis=0))
    assert found["moment"] == close(-np.cross([at for _, at in masses], forces).sum(axis=0))


def test_a_blade_that_spins_about_an_axis_in_its_plane(lobatto):
    report = {"tip": {"probe": "displacement", "at": [1, 0.7]}}
    material = {"poisson": 0, "density": 2}
    case = solid(box(2, 2), [CLAMP], report, material, plane="stress", degree=3, spin={"rate": 3, "axis": [0, 1]})
    assert lobatto.solve(case)["report"]["tip"] == close([2 * 9 / (3 * YOUNG), 0])


def test_a_moment_bends_a_beam_purely(lobatto):
    report = {"tip": {"probe": "displacement_y", "at": [4, 0.5]}, "edge": {"probe": "stress_xx", "at": [4, 0]}}
    loads = [CLAMP, {"groups": "xmax", "moment": 2}]
    found = lobatto.solve(solid(box(2, 2, upper=[4, 1]), loads, report, {"poisson": 0}, plane="stress"))["report"]
    assert found == close({"tip": 2 * 12 / YOUNG * 8, "edge": 12})


def test_a_moment_twists_a_tube(lobatto):
    loads = [{"groups": "bottom", "displacement": 0}, {"groups": "top", "moment": [0, 0, 3]}]
    report = {
        "turned": {"probe": "displacement_y", "at": [2, 0, 0.5]},
        "shear": {"probe": "stress_yz", "at": [1, 0, 0.5]},
    }
    found = lobatto.solve(solid(ring(lobatto.folder, 3, 3, along=3, layers=1), loads, report, degree=3))["report"]
    polar = math.pi * 15 / 2
    assert found == pytest.approx({"turned": 3 / (MU * polar), "shear": 3 / polar}, rel=1e-3)


@pytest.mark.parametrize(("size", "ranks"), [(None, 3), (1.2, 1)])
def test_moments_and_bearings_have_exact_resultants_on_any_faces(lobatto, size, ranks):
    mesh, held = ring(lobatto.folder, 3, 2, along=2, size=size), {"groups": "outer2", "displacement": 0}
    twist = {"groups": ["inner0", "outer1", "top"], "moment": [1, -2, 3]}
    found = lobatto.solve(solid(mesh, [held, twist], resultant("outer2")), ranks=ranks)["report"]
    assert found == {"force": close([0, 0, 0]), "moment": close([-1, 2, -3])}
    pin = {"groups": "inner", "bearing": [3, -1.7, 0]}
    found = lobatto.solve(solid(mesh, [held, pin], resultant("outer2")), ranks=ranks)["report"]
    assert found["force"] == close([-3, 1.7, 0])
    assert found["moment"] == pytest.approx([-0.425, -0.75, 0], abs=0.01)


@pytest.mark.parametrize("quarters", [4, 2])
def test_a_bearing_is_a_cosine_of_pressure_on_the_pushed_half(lobatto, quarters):
    """Half of the ring, cut along the force, takes half of it."""
    mesh, report = ring(lobatto.folder, 2, 3, quarters=quarters), {"moved": {"probe": "displacement", "at": [0.6, 0.8]}}
    supports = [{"groups": "outer", "displacement": 0}]
    supports += [{"groups": ["start", "end"], "symmetry": True}] * (quarters < 4)
    pinned, pressed = (
        lobatto.solve(solid(mesh, [*supports, {"groups": "inner"} | load], report, plane="stress", degree=3))["report"]
        for load in ({"bearing": [math.pi * quarters / 8, 0]}, {"pressure": "max(x, 0)"})
    )
    assert pinned["moved"] == pytest.approx(pressed["moved"], rel=1e-4)


def test_small_loads_move_a_hyperelastic_body_alike(lobatto):
    loads = [{"groups": "outer", "displacement": 0}, {"groups": "inner", "bearing": [2e-4, 1e-4]}]
    report = {"moved": {"probe": "displacement", "at": [0.6, 0.8]}, "force": {"reaction": "outer"}}
    case = solid(ring(lobatto.folder, 2, 2), loads, report, {"density": 1e-5}, plane="strain", solver={})
    case |= {"gravity": [0, -3], "spin": {"rate": 2, "through": [1, 0]}}
    small, large = (lobatto.solve(case | {"physics": name})["report"] for name in ("elasticity", "hyperelasticity"))
    assert large == {name: pytest.approx(value, rel=1e-4) for name, value in small.items()}


def test_modes_ignore_them(lobatto):
    case = solid(box(2, 2), [CLAMP], {}, {"density": 1}, plane="stress", solver={})
    case |= {"analysis": "modal", "modes": {"count": 1}}
    unloaded = lobatto.solve(case)["eigenvalues"]
    case["boundaries"] = [CLAMP, {"groups": "xmax", "moment": 1, "bearing": [1, 0]}]
    process = lobatto.run(case | {"gravity": [0, -1], "spin": {"rate": 9}})
    assert all(key in process.stderr for key in ("bearing", "gravity", "moment", "rate"))
    assert lobatto.summary()["eigenvalues"] == unloaded


@pytest.mark.parametrize(
    ("others", "material", "message"),
    [
        ({"gravity": [0, 0, -1]}, {}, "needs density, for gravity"),
        ({"gravity": [0, -1]}, {"density": 1}, "gravity has 2 components"),
        ({"gravity": [0, 0, -1]}, {"density": "x - 0.5"}, "density is -"),
        ({"spin": {"rate": 1}}, {"density": 1}, "spin needs an axis"),
        ({"spin": {"rate": 1, "axis": [0, 0, 0]}}, {"density": 1}, "has no direction"),
        ({"mesh": box(2, 2), "plane": "strain", "spin": {"rate": 1, "axis": [0, 1, 1]}}, {"density": 1}, "its plane"),
    ],
)
def test_bad_gravity_and_spin(lobatto, others, material, message):
    assert message in only_error(lobatto.run(solid(box(1, 1, 1), [CLAMP], {}, material) | others), 2)


def test_bad_moments_and_bearings(lobatto):
    def error(mesh, held, load):
        return only_error(lobatto.run(solid(mesh, [{"groups": held, "displacement": 0}, load])), 2)

    mesh, _ = turned_block(lobatto.folder, 0, n=1)
    assert "give the moment no lever" in error(mesh, "y1", {"groups": "edge", "moment": [1, 0, 0]})
    assert "give the moment no lever" in error(mesh, "y1", {"groups": "corner", "moment": [0, 1, 0]})
    assert "moment has 1 component" in error(mesh, "y1", {"groups": "x1", "moment": 1})
    mesh = ring(lobatto.folder, 3, 1)
    assert "presses on none" in error(mesh, "outer", {"groups": "inner", "bearing": [0, 0, 1]})
    assert "cannot add up" in error(mesh, "outer", {"groups": "inner", "bearing": [1, 0, 1]})
    assert "cannot add up" in error(mesh, "outer", {"groups": "inner0", "bearing": [1, 0, 0]})
