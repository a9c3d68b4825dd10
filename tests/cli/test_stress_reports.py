"""Tresca's stress, cylindrical components and stress linearisation, against closed forms."""

import math

import numpy as np
import pytest
from cases import box, unit_mesh
from runner import CONFIGS, csv_rows, only_error
from solids import STEEL, YOUNG, hooke, in_vtk_order, linear, mesh_with_gmsh, rotation, solid

ABOUT_Z = {"axes": {"cylindrical": {"axis": [0, 0, 1], "through": [0, 0, 0]}}}


def von_mises(stress):
    deviator = stress - np.trace(stress) / 3 * np.eye(3)
    return math.sqrt(1.5 * np.sum(deviator**2))


def lame(report):
    """Radii 1 and 2, pressure 1: the radial and hoop stresses are (1 -+ 4 / r^2) / 3, and the axial one is 0.2."""
    boundaries = [{"groups": "planes", "symmetry": True}, {"groups": "inner", "pressure": 1}]
    return solid({"file": str(CONFIGS / "lame-cylinder.msh")}, boundaries, report, plane="strain", degree=5)


def uniformly_strained(mesh, gradient, report):
    return solid(mesh, [{"groups": "boundary", "displacement": [linear(row) for row in gradient]}], report, degree=1)


@pytest.mark.parametrize("seed, physics", enumerate(["elasticity", "hyperelasticity"]))
def test_tresca_is_the_range_of_the_principal_stresses(lobatto, seed, physics):
    gradient = 1e-9 * np.random.default_rng(seed).uniform(-1, 1, (3, 3))
    report = {kind: {kind: "tresca"} for kind in ("max", "min", "mean")}
    found = lobatto.solve(uniformly_strained(box(3, 2, 2), gradient, report) | {"physics": physics})["report"]
    assert list(found.values()) == pytest.approx(3 * [np.ptp(np.linalg.eigvalsh(hooke(gradient)))], rel=1e-7, abs=0)


def test_lames_cylinder_in_cylindrical_components(lobatto):
    at = [1.5 * math.cos(0.7), 1.5 * math.sin(0.7)]
    report = {
        "stress": {"probe": "stress", "at": at},
        "moved": {"probe": "displacement", "at": at},
        "hoop": {"max": "stress_yy"},
        "radial": {"min": "stress_xx"},
        "bore": {"mean": "displacement_x", "groups": "inner"},
        "hoop_integral": {"integral": "stress_yy"},
        "tresca": {"max": "tresca"},
    }
    found = lobatto.solve(lame({name: entry | ABOUT_Z for name, entry in report.items()}), ranks=2)["report"]
    assert found.pop("stress") == pytest.approx([(1 - 4 / 2.25) / 3, (1 + 4 / 2.25) / 3, 0.2, 0], abs=2e-4)
    assert found.pop("moved") == pytest.approx([1.3 / 3 / YOUNG * (0.6 + 4 / 1.5), 0], abs=1e-7)
    exact = [5 / 3, -1, 1.3 / 3 / YOUNG * 4.4, math.pi / 6 * (1.5 + 4 * math.log(2)), 8 / 3]
    assert list(found.values()) == pytest.approx(exact, rel=2e-3)


def test_components_about_a_slanted_axis(lobatto):
    draw = np.random.default_rng(5)
    gradient, axis, through, at = draw.uniform(-1, 1, (3, 3)), draw.uniform(-1, 1, 3), *draw.uniform(0, 1, (2, 3))
    axes = {"axes": {"cylindrical": {"axis": axis.tolist(), "through": through.tolist()}}}
    report = {name: {"probe": name, "at": at.tolist()} | axes for name in ("displacement", "stress", "stress_yz")}
    report["on_axis"] = {"probe": "stress", "at": through.tolist()} | axes
    found = lobatto.solve(uniformly_strained(unit_mesh(lobatto.folder, "mixed", 2), gradient, report))["report"]
    axis /= np.linalg.norm(axis)
    hoop = np.cross(axis, at - through) / np.linalg.norm(np.cross(axis, at - through))
    turn = np.array([np.cross(hoop, axis), hoop, axis])
    stress = in_vtk_order(turn @ hooke(gradient) @ turn.T)
    assert found["displacement"] == pytest.approx(turn @ gradient @ at, abs=1e-10)
    assert [*found["stress"], found["stress_yz"]] == pytest.approx([*stress, stress[4]], abs=1e-8)
    assert [sum(found["on_axis"][:2]), found["on_axis"][2]] == pytest.approx([sum(stress[:2]), stress[2]], abs=1e-8)


def test_the_extremes_of_a_turned_flux_are_those_of_the_body(lobatto):
    """The flux is (1, 0) in a square that has the axis at a corner, and lies where x is negative."""
    report = {"most": {"max": "heat_flux_x"} | ABOUT_Z, "least": {"min": "heat_flux_x"} | ABOUT_Z}
    report["between_nodes"] = {"max": "heat_flux_x", "axes": {"cylindrical": {"through": [-2, 0.3]}}}
    case = {"mesh": box(2, 2, lower=[-1, 0], upper=[0, 1]), "materials": [{"conductivity": 1}], "report": report}
    case |= {"boundaries": [{"groups": "boundary", "temperature": "-x"}], "solver": {"rtol": 1e-12}}
    assert lobatto.solve(case)["report"] == pytest.approx({"most": 0, "least": -1, "between_nodes": 1}, abs=1e-8)


@pytest.mark.parametrize("angle, ranks", [(0, 1), (0.7, 3)])
def test_lames_cylinder_linearised(lobatto, angle, ranks):
    line = {end: [r * math.cos(angle), r * math.sin(angle)] for end, r in (("from", 2), ("to", 1))}
    report = {name: {"linearize": name} | line | ABOUT_Z for name in ("stress", "tresca", "stress_yy")}
    report = {"stress": report["stress"], "held": {"reaction": "planes"}} | report
    found = lobatto.solve(lame(report), ranks=ranks)["report"]
    bending = 6 - 8 * math.log(2)
    membrane, total = np.diag([-1 / 3, 1, 0.2]), np.diag([-1 / 3, 1 + bending, 0.2])
    assert found["stress"] == pytest.approx([von_mises(membrane), bending, von_mises(total)], abs=1e-4)
    assert found["tresca"] == pytest.approx([4 / 3, bending, 4 / 3 + bending], abs=1e-4)
    assert found["stress_yy"] == pytest.approx([1, bending, 1 + bending], abs=1e-4)
    assert found["held"] == pytest.approx([-1, -1])
    row = csv_rows(lobatto.output / "history.csv")[0]
    assert [row[f"stress_{part}"] for part in ("membrane", "bending", "membrane_plus_bending")] == found["stress"]


@pytest.mark.parametrize("kind", ["hex", "tet", "mixed"])
def test_tension_and_pure_bending(lobatto, kind):
    """The stress along x is 3 + 10 (y - 0.5)."""
    given = [f"x * (10 * y - 2) / {YOUNG}", f"-5 * x^2 / {YOUNG}", 0]
    report = {
        "inside": {"linearize": "stress", "from": [0.37, 0, 0.1], "to": [0.37, 1, 0.85]},
        "on_edges": {"linearize": "stress", "from": [0.5, 1, 0], "to": [0.5, 0, 0]},
    }
    case = solid(unit_mesh(lobatto.folder, kind, 2), [{"groups": "boundary", "displacement": given}], report)
    found = lobatto.solve(case | {"materials": [STEEL | {"poisson": 0}]})["report"]
    assert found == {name: pytest.approx([3, 5, 8], rel=1e-8) for name in report}


def test_a_jump_in_the_stress_is_integrated_exactly(lobatto):
    """A skin that is a thousandth of the wall carries as much as all the rest. Each side of its bond can be chosen."""
    text = """
        Point(1) = {0, 0, 0};
        e[] = Extrude {1, 0, 0} { Point{1}; Layers{2}; };
        a[] = Extrude {0, 0.999, 0} { Curve{e[1]}; Layers{3}; };
        b[] = Extrude {0, 0.001, 0} { Curve{a[0]}; Layers{1}; Recombine; };
        Physical Surface("core") = {a[1]};
        Physical Surface("skin") = {b[1]};
    """
    bond = {"linearize": "stress", "from": [0, 0.999], "to": [1, 0.999]}
    report = {"wall": {"linearize": "stress", "from": [0.3, 0], "to": [0.3, 1]}}
    report |= {side: bond | {"groups": side} for side in ("core", "skin")}
    case = uniformly_strained(mesh_with_gmsh(lobatto.folder, 2, text), [[1, 0], [0, 0]], report) | {"plane": "stress"}
    case["materials"] = [{"groups": "core", "young": 1, "poisson": 0}, {"young": 1000, "poisson": 0}]
    found = lobatto.solve(case, ranks=2)["report"]
    bending = 6 * 0.999 * 0.4995
    assert found["wall"] == pytest.approx([1.999, bending, 1.999 + bending], rel=1e-7)
    assert [found["core"][0], found["skin"][0]] == pytest.approx([1, 1000], rel=1e-9)


def test_the_line_turns_with_a_body_at_large_deformation(lobatto):
    def linearised(angle):
        turn, bent = rotation([0, 0, 1], angle)[:2, :2], ["x * (1 + 0.2 * y)", "y - 0.1 * x^2"]
        given = [f"{a} * {bent[0]} + {b} * ({bent[1]}) - {x}" for (a, b), x in zip(turn.tolist(), "xy")]
        report = {"wall": {"linearize": "stress", "from": [0.4, 0], "to": [0.4, 1]}}
        case = solid(box(2, 2), [{"groups": "boundary", "displacement": given}], report, plane="strain")
        return lobatto.solve(case | {"physics": "hyperelasticity"})["report"]["wall"]

    upright = linearised(0)
    assert upright[1] > 10
    assert linearised(1.2) == pytest.approx(upright, rel=1e-8)


@pytest.mark.parametrize(
    "entry, words",
    [
        ({"linearize": "stress", "from": [1, 0], "to": [2.5, 0]}, "the line of 'a' is outside the body at (2.0"),
        ({"linearize": "stress", "from": [1.1, 0], "to": [0, 1.1]}, "is outside the body"),
        ({"linearize": "stress", "from": [1, 0], "to": [1, 0]}, "has no length"),
        ({"linearize": "strain_xx", "from": [1, 0], "to": [2, 0]}, "strain_xx is no stress"),
        ({"max": "stress_xx", "axes": {"cylindrical": {"axis": [0, 0, 0]}}}, "has no direction"),
        ({"max": "stress_xx", "axes": {"cylindrical": {"axis": [0, 1, 0]}}}, "must be along z"),
        ({"reaction": "planes"} | ABOUT_Z, "axes goes only with"),
    ],
)
def test_a_bad_report_is_refused_before_the_solve(lobatto, entry, words):
    process = lobatto.run(lame({"a": entry}), ranks=2 if "body" in words else 1)
    assert words in only_error(process, 2)
    assert "iteration" not in process.stdout


def test_a_line_across_a_thin_slot_is_refused(lobatto):
    text = """
        SetFactory("OpenCASCADE");
        Rectangle(1) = {0, 0, 0, 1, 1};
        Rectangle(2) = {0.3, 0.5, 0, 1e-4, 1};
        BooleanDifference(3) = { Surface{1}; Delete; }{ Surface{2}; Delete; };
        Physical Surface("plate") = {3};
        Mesh.MeshSizeMin = 0.2;
    """
    report = {"a": {"linearize": "stress", "from": [0, 0.8], "to": [1, 0.8]}}
    mesh = mesh_with_gmsh(lobatto.folder, 2, text) | {"seams": "apart"}
    case = uniformly_strained(mesh, np.eye(2), report) | {"plane": "stress"}
    assert "outside the body at (0.3000" in only_error(lobatto.run(case), 2)


def test_an_axisymmetric_line_weighs_the_stresses_on_its_cone(lobatto):
    """With Poisson's ratio 0 the axial stress is the radius, the shear is y / 2, and the hoop stress is r^2."""
    given = {"groups": "all", "displacement": ["x^3", "x * y"]}
    mesh = box(2, 1, upper=[2, 1]) | {"groups": {"all": {"cells": "x > -1"}}}
    report = {name: {"linearize": f"stress_{name}", "from": [1, 0.5], "to": [2, 0.5]} for name in ("yy", "zz", "xx")}
    report["on_axis"] = {"linearize": "stress_xy", "from": [0, 0], "to": [0, 1]}
    case = solid(mesh, [given], report, {"young": 1, "poisson": 0}, plane="axisymmetric", degree=3)
    found = lobatto.solve(case)["report"]
    assert found["yy"] == pytest.approx([14 / 9, 4 / 9, 2], rel=1e-9)
    assert found["zz"] == pytest.approx([7 / 3, 1.5, 23 / 6], rel=1e-9)
    assert found["xx"] == pytest.approx([7, 0, 7], abs=1e-9)
    assert found["on_axis"] == pytest.approx([0.25, 0, 0.25], abs=1e-9)
