"""What `run --dry-run` predicts, against the runs themselves."""

import json
import os
import sys

import pytest
from cases import cube, poisson, unit_mesh
from runner import PROGRAM, ROOT, SHARED_MESHES, needs_plain_memory, only_error
from solids import mesh_with_gmsh, solid

MORE_KINDS = ["line", "quad", "hex", "prism"] if os.environ.get("LOBATTO_CONFORMANCE") == "all" else []


def plan(lobatto, case, *arguments, **options):
    process = lobatto.run(case, "--dry-run", "--json", *arguments, **options)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def assert_same_size(lobatto, case, **options):
    predicted = plan(lobatto, case, **options)
    assert not lobatto.output.exists()
    summary = lobatto.solve(case | {"solver": {"rtol": 0.5}})
    assert (predicted["dofs"], predicted["mesh"]["cells"]) == (summary["dofs"], summary["mesh"]["cells"])


@pytest.mark.parametrize("kind", ["tri", "tet", "pyramid", "mixed", *MORE_KINDS])
def test_dofs_are_exact(lobatto, kind):
    mesh = unit_mesh(lobatto.folder, kind, 2 if kind == "mixed" else 1)
    if "box" in mesh:
        mesh["box"]["cells"] = [1, 3, 2][: len(mesh["box"]["cells"])]
    mesh["refine"] = 2 if kind == "pyramid" else 1
    assert_same_size(lobatto, poisson(mesh, 3), ranks=3 if kind == "mixed" else 1)


@pytest.mark.parametrize("shape", ["hex", "tet"])
def test_dofs_of_solids_and_edge_elements_are_exact(lobatto, shape):
    mesh = {"box": {"cells": [1, 2, 1], "shape": shape}, "refine": 1}
    assert_same_size(lobatto, solid(mesh, [{"groups": "xmin", "displacement": [0, 0, 0]}]))
    lobatto.folder = lobatto.folder / "edges"
    lobatto.folder.mkdir()
    material = {"permeability": 1, "reaction": 1, "current_density": [0, 0, 1]}
    assert_same_size(lobatto, {"mesh": mesh, "physics": "maxwell", "degree": 3, "materials": [material]})


def test_nodes_that_a_contact_doubles_are_counted(lobatto):
    cracked = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Rectangle(7) = {0, 0.3, 0.5, 0.6, 0.4};
    BooleanFragments{Volume{1}; Delete;}{Surface{7}; Delete;}
    Physical Volume(1) = Volume{:}; Physical Surface("crack") = {7}; Mesh.MeshSizeMin = 0.6;"""
    case = poisson(mesh_with_gmsh(lobatto.folder, 3, cracked + "\n") | {"refine": 1}, 2)
    whole = plan(lobatto, case)["dofs"]
    case["boundaries"].append({"groups": "crack", "resistance": 1})
    assert plan(lobatto, case)["dofs"] > whole
    assert_same_size(lobatto, case)


@needs_plain_memory
def test_memory_is_within_a_fifth_at_a_million_dofs(fast_lobatto):
    options = ["--program", PROGRAM, "--backends", fast_lobatto.backend]
    process = fast_lobatto.execute([sys.executable, ROOT / "scripts/check_memory.py", "^heat 1 4 25,25,25", *options])
    assert process.returncode == 0, process.stdout + process.stderr


def test_a_large_thin_box_is_planned_with_the_smoother_that_its_cells_get(lobatto):
    def plate(cells, upper, smoother="auto"):
        case = poisson({"box": {"cells": cells, "upper": upper}}, 4)
        return case | {"solver": {"preconditioner": "multigrid", "smoother": smoother}}

    corner = lobatto.run(plate([7, 8, 5], [0.1, 0.125, 0.004]))
    assert "Schwarz" in corner.stdout
    auto, schwarz, lines = (
        plan(lobatto, plate([70, 64, 5], [1, 1, 0.004], smoother), "--overwrite", backend="gpu")["memory"]
        for smoother in ("auto", "schwarz", "lines")
    )
    assert auto["device_bytes"] == schwarz["device_bytes"] != lines["device_bytes"]


def test_periodic_partners_count_once(lobatto):
    file = SHARED_MESHES / "periodic-torus-sector.msh"
    if not file.exists():
        pytest.skip(f"{file} is absent")
    assert_same_size(lobatto, poisson({"file": str(file), "periodic": True, "refine": 1}, 2))


@pytest.mark.parametrize("mesh", [cube(544), cube(17) | {"refine": 5}])
def test_ten_billion_dofs_are_planned_without_building_them(lobatto, mesh):
    alone, shared = (plan(lobatto, poisson(mesh, 4), "--ranks", str(ranks), backend="hip/gen") for ranks in (1, 512))
    assert alone["dofs"] == shared["dofs"] == (4 * 544 + 1) ** 3
    assert "index overflow" in alone["warnings"][0] and shared["warnings"] == []
    assert 80 < 512 * shared["memory"]["device_bytes"] / shared["dofs"] < 150


def test_overflow_and_idle_ranks_are_warned_of(lobatto):
    process = lobatto.run(poisson(cube(2) | {"refine": 25}, 4), "--dry-run", "--ranks", "100")
    assert process.returncode == 0
    assert "some ranks will have none" in process.stderr and "64 bits cannot number" in process.stderr


@pytest.mark.parametrize(
    "change, message",
    [
        ({"boundaries": [{"groups": "xmni", "temperature": 0}]}, "xmin"),
        ({"boundaries": []}, "temperature"),
        ({"materials": [{"conductivity": "x - 0.5"}]}, "conductivity"),
        ({"boundaries": [{"groups": "xmin", "temperature": "log(x - 1)"}]}, "temperature"),
        ({"report": {"far": {"probe": "temperature", "at": [2, 0, 0]}}}, "outside"),
        ({"mesh": {"box": {"cells": [1000, 1000, 1000], "kershaw": 0.3}}}, "1000 cells along x"),
    ],
)
def test_the_case_is_checked_against_its_mesh(lobatto, change, message):
    assert message in only_error(lobatto.run(poisson(cube(1000), 2) | change, "--dry-run"), 2)
