"""A file that pairs its sides is periodic, or not, as the case says."""

import math
import re

import pytest
from assemblies import description_of
from runner import only_error
from solids import mesh_with_gmsh

ESTIMATES = False

WAVE = "sin(2 * pi * x)"
STRIP = """SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 0.5}; Periodic Curve{2} = {4} Translate {1, 0, 0};
    Physical Surface("all") = {1}; Physical Curve("left") = {4}; Physical Curve("right") = {2};
    Physical Curve("walls") = {1, 3}; Mesh.MeshSizeMax = 0.15;\n"""
CELL = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Physical Volume("all") = {1};
    Transfinite Curve{:} = 4; Transfinite Surface{:}; Recombine Surface{:}; Transfinite Volume{1};
    Periodic Surface{2} = {1} Translate {1, 0, 0}; Periodic Surface{4} = {3} Translate {0, 1, 0};
    Mesh.MshFileVersion = %s;\n"""


def wave(mesh, *boundaries, **keys):
    """If it is periodic along x, the solution is the wave."""
    return {
        "mesh": mesh | keys,
        "degree": 5,
        "materials": [{"conductivity": 1, "reaction": 1, "source": f"(1 + 4 * pi^2) * {WAVE}"}],
        "exact": WAVE,
        "output": {"fields": []},
    } | ({"boundaries": list(boundaries)} if boundaries else {})


def held(*groups):
    return {"groups": list(groups), "temperature": WAVE}


@pytest.mark.parametrize("version, ranks, arguments", [(4.1, 1, ()), (2.2, 3, ()), (4.1, 2, ("--dry-run",))])
def test_a_paired_side_with_no_condition_needs_the_key(lobatto, version, ranks, arguments):
    mesh = mesh_with_gmsh(lobatto.folder, 2, STRIP + f"Mesh.MshFileVersion = {version};\n")
    error = only_error(lobatto.run(wave(mesh, held("walls", "right")), *arguments, ranks=ranks), 2)
    assert "pairs curve 4 ('left') around (0, 0.25) with curve 2 ('right') around (1, 0.25)" in error
    assert "mesh.periodic" in error and "`periodic: true`" in error and "`periodic: false`" in error


def test_solids_need_it_too(lobatto):
    case = {
        "mesh": mesh_with_gmsh(lobatto.folder, 2, STRIP),
        "physics": "elasticity",
        "plane": "stress",
        "materials": [{"young": 1, "poisson": 0.3}],
        "boundaries": [{"groups": "walls", "displacement": [0, 0]}],
    }
    assert "mesh.periodic" in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize(
    "boundaries, keys, is_wave",
    [
        ([], {"periodic": True}, True),
        ([], {"periodic": False}, False),
        ([held("left"), {"groups": "right", "heat_flux": "2 * pi"}], {}, True),
        ([held("boundary")], {}, True),
    ],
)
def test_a_case_that_leaves_no_doubt_runs_with_no_notice(lobatto, boundaries, keys, is_wave):
    process = lobatto.run(wave(mesh_with_gmsh(lobatto.folder, 2, STRIP), *boundaries, **keys))
    assert (process.returncode, process.stderr) == (0, "")
    assert ("periodic curve 2 ('right')" in process.stdout) == keys.get("periodic", False)
    error = lobatto.summary()["errors"]["l2"]
    assert error < 1e-5 if is_wave else error > 0.1


def test_version_2_says_which_pairs_it_has(lobatto):
    mesh = mesh_with_gmsh(lobatto.folder, 3, CELL % 2.2 + 'Physical Surface("x") = {1, 2};\n')
    assert description_of(lobatto, mesh)["periodic"] == [[2, 1]]
    process = lobatto.run(wave(mesh, periodic=True), "--quiet", ranks=2)
    assert process.returncode == 0
    assert "pairs only surface 2 ('x') around (1, 0.5, 0.5) with surface 1 ('x')" in process.stderr
    assert "save it as version 4.1" in process.stderr
    mesh_with_gmsh(lobatto.folder, 3, CELL % 2.2)
    assert "Save it as version 4.1" in only_error(lobatto.run(wave(mesh, periodic=True)), 2)


@pytest.mark.parametrize("version, ranks", [(2.2, 1), (2.2, 3), (4.1, 2)])
def test_structured_sides_are_paired_by_their_transform(lobatto, version, ranks):
    mesh = mesh_with_gmsh(lobatto.folder, 3, CELL % version + 'Physical Surface("sides") = {1:6};\n')
    assert description_of(lobatto, mesh, ranks)["needs"] == ["mesh.periodic"]
    process = lobatto.run(wave(mesh, periodic=True), ranks=ranks)
    assert (process.returncode, process.stderr, process.stdout.count("periodic surface")) == (0, "", 2)
    assert lobatto.summary()["dofs"] == 15 * 15 * 16
    assert lobatto.summary()["errors"]["l2"] < 1e-3


def square(folder):
    """Periodic along x. Its base is `base`, and in halves `near` and `far`."""
    text = """Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1, 1, 0}; Point(4) = {0, 1, 0};
        Point(5) = {0.5, 0, 0}; Line(1) = {1, 5}; Line(5) = {5, 2};
        Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {1, 4}; Curve Loop(1) = {1, 5, 2, 3, -4};
        Plane Surface(1) = {1}; Periodic Curve{2} = {4} Translate {1, 0, 0}; Mesh.MeshSizeMax = 0.3;
        Physical Surface("all") = {1}; Physical Curve("left") = {4}; Physical Curve("right") = {2};
        Physical Curve("base") = {1, 5}; Physical Curve("near") = {1}; Physical Curve("far") = {5};
        Physical Curve("top") = {3}; Physical Point("origin") = {1}; Physical Point("partner") = {2};\n"""
    return mesh_with_gmsh(folder, 2, text) | {"periodic": True}


def fixed_square(folder, physics, values):
    case = {"mesh": square(folder), "output": {"fields": []}}
    if physics == "heat":
        boundaries = [{"groups": group, "temperature": value} for group, value in values.items()]
        return case | {"materials": [{"conductivity": 1}], "boundaries": boundaries}
    boundaries = [{"groups": group, "displacement": [value, 0]} for group, value in values.items()]
    materials = [{"young": 2, "poisson": 0}]
    return case | {"physics": physics, "plane": "stress", "materials": materials, "boundaries": boundaries}


@pytest.mark.parametrize(
    "physics, values, ranks",
    [
        ("elasticity", {"left": 0, "right": 0.01}, 3),
        ("hyperelasticity", {"base": "0.01 * x"}, 1),
        ("heat", {"left": 1e6, "right": 1e6 + 0.01}, 1),
        ("heat", {"base": "x", "left": 0}, 2),
        ("heat", {"origin": 0, "partner": 1}, 1),
        ("heat", {"right": 1, "origin": 0}, 1),
    ],
)
def test_paired_nodes_cannot_be_fixed_at_different_values(lobatto, physics, values, ranks):
    error = only_error(lobatto.run(fixed_square(lobatto.folder, physics, values), ranks=ranks), 2)
    assert re.search(r"yaml:\d+: error: (temperature|displacement) is .* periodic partner", error)


def test_nor_can_they_come_apart_in_time(lobatto):
    case = fixed_square(lobatto.folder, "heat", {"left": 0, "right": "sin(2 * pi * t)"})
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    case |= {"analysis": "transient", "time": {"end": 1, "step": 0.25, "initial": 0}}
    assert "when t = " in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize(
    "values, mean",
    [
        ({"left": 0, "right": WAVE}, 0),
        ({"base": "1e6 + sin(2 * 3.14159 * x)"}, 1e6),
        ({"base": "exp(-100 * (x - 0.4)^2)"}, math.sqrt(math.pi) / 10),
        ({"left": 1, "base": 0, "top": 0}, None),
        ({"near": 0, "far": 1}, None),
        ({"base": 0, "origin": 1}, None),
    ],
)
def test_values_that_agree_or_only_meet_are_taken(lobatto, values, mean):
    case = fixed_square(lobatto.folder, "heat", values) | {"degree": 6, "report": {"mean": {"mean": "temperature"}}}
    found = lobatto.solve(case)["report"]["mean"]
    assert 0 < found < 1 if mean is None else found == pytest.approx(mean, abs=1e-4)


@pytest.mark.parametrize("is_one_cell, ranks", [(False, 1), (False, 3), (True, 1)])
def test_a_paired_node_gives_each_side_its_share_of_a_moment(lobatto, is_one_cell, ranks):
    case = fixed_square(lobatto.folder, "elasticity", {"base": 0})
    if is_one_cell:
        shape = "Transfinite Curve{:} = 2; Transfinite Surface{1}; Recombine Surface{1};"
        groups = 'Physical Curve("base") = {1}; Physical Curve("top") = {3};\n'
        mesh_with_gmsh(lobatto.folder, 2, STRIP + shape + groups)
    case["boundaries"].append({"groups": "top", "pressure": 1})
    case["report"] = {"force": {"reaction": "base"}, "moment": {"moment": "base", "about": [0, 0]}}
    report = lobatto.solve(case, ranks=ranks)["report"]
    assert (report["force"][1], report["moment"]) == pytest.approx((1, 0.5), rel=1e-7)
