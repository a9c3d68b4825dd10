"""A file that pairs its sides is periodic, or not, as the case says."""

import pytest
from assemblies import description_of
from runner import only_error
from solids import mesh_with_gmsh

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
