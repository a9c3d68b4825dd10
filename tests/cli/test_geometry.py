"""Geometry as input: .geo, STEP, IGES and BREP files, which Gmsh meshes. rod.iges has the faces of a cylinder of radius
1 and length 3, as Gmsh 4.15 writes them."""

import json
import random
import re
import shutil
import subprocess
from math import pi
from pathlib import Path

import pytest
from runner import CONFIGS, PROGRAM, csv_rows, launcher, only_error, settings

pytestmark = pytest.mark.skipif(not shutil.which("gmsh"), reason="the program gmsh is not on the PATH")

CAD = 'SetFactory("OpenCASCADE");\n'
DISK = CAD + "Disk(1) = {0, 0, 0, 1};\nMesh.MeshSizeFromPoints = 0;\n"
ROD = CAD + "Cylinder(1) = {0, 0, 0, 0, 0, 3, 1};\n"
BLOCKS = CAD + "Box(1) = {0, 0, 0, 1, 1, 1};\nBox(2) = {1, 0, 0, 2, 1, 1};\n"
SQUARE = """Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1, 1, 0}; Point(4) = {0, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
"""
# A quarter of a square of side 200, with a hole of radius 10.
PLATE = """Point(1) = {0, 0, 0}; Point(2) = {10, 0, 0}; Point(3) = {100, 0, 0}; Point(4) = {100, 100, 0};
Point(5) = {0, 100, 0}; Point(6) = {0, 10, 0};
Line(1) = {2, 3}; Line(2) = {3, 4}; Line(3) = {4, 5}; Line(4) = {5, 6}; Circle(5) = {6, 1, 2};
Curve Loop(1) = {1:5}; Plane Surface(1) = {1};
"""


def saved(lobatto, text, name="part.geo"):
    (lobatto.folder / name).parent.mkdir(exist_ok=True)
    (lobatto.folder / name).write_bytes(text.encode())
    return name


def exported(lobatto, script, name="part.step"):
    command = ["gmsh", saved(lobatto, script, "drawn.geo"), "-0", "-o", name]
    subprocess.run(command, cwd=lobatto.folder, check=True, capture_output=True)
    return name


def look_at(lobatto, file, *options, ranks=1):
    return lobatto.execute([*launcher(ranks), PROGRAM, "mesh", str(file), *options])


def described(lobatto, file, *options, ranks=1):
    process = look_at(lobatto, file, "--json", *options, ranks=ranks)
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def entities(mesh, dimension):
    return [entity for entity in mesh["geometry"]["entities"] if entity["dimension"] == dimension]


def heated(file, **keys):
    """A source of 4 in a body whose skin is at 0. The unit disk then has the temperature 1 - r^2."""
    return {
        "mesh": {"file": file} | keys,
        "degree": 2,
        "materials": [{"conductivity": 1, "source": 4}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "report": {"hottest": {"max": "temperature"}},
        "output": {"fields": []},
    }


def through(file, hot, cold, materials):
    return {
        "mesh": {"file": file, "size": 1},
        "degree": 1,
        "materials": materials,
        "boundaries": [{"groups": hot, "temperature": 1}, {"groups": cold, "temperature": 0}],
        "report": {"flow": {"heat_flow": cold}},
        "solver": {"rtol": 1e-12},
    }


def test_faces_are_listed_with_numbers_that_do_not_depend_on_the_size(lobatto):
    file = exported(lobatto, ROD)
    coarse, fine = described(lobatto, file, "--size", "2"), described(lobatto, file, "--size", "0.4", ranks=2)
    assert fine["cells"] > 1.5 * coarse["cells"]
    assert coarse["geometry"] == fine["geometry"] and coarse["geometry"]["unit"] == "millimetres"
    assert [coarse["volume"], fine["volume"]] == pytest.approx([3 * pi] * 2, rel=1e-5)
    side, *ends = entities(coarse, 2)
    assert (side["kind"], side["measure"]) == ("cylinder", pytest.approx(6 * pi))
    assert sorted(end["centre"][2] for end in ends) == pytest.approx([0, 3])
    assert re.search(r"face_1 +cylinder +18.85 +\(0, 0, 1.5\) +2 x 2 x 3\n", look_at(lobatto, file).stdout)


INCH = """( CONVERSION_BASED_UNIT('INCH',#9001) LENGTH_UNIT() NAMED_UNIT(#9002) );
#9001 = LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(2.54),#9003); /* in centimetres; it's 25.4 mm */
#9002 = DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.);
#9003 = ( LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.CENTI.,.METRE.) )"""


@pytest.mark.parametrize(
    "name, unit, declaration",
    [
        ('a "b" 100%s; ü.STP', "metres", "( LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT( $ , .METRE. ) )"),
        ("-part.Step", "inches", INCH),
    ],
    ids=["metres", "inches"],
)
def test_a_step_file_from_windows_is_in_its_own_unit(lobatto, name, unit, declaration):
    text = (lobatto.folder / exported(lobatto, ROD)).read_text()
    text, count = re.subn(r"\( LENGTH_UNIT\(\)[^;]*", declaration, text)
    assert count == 1
    mesh = described(lobatto, "./" + saved(lobatto, text.replace("\n", "\r\n"), name), "--size", "0.4")
    assert mesh["geometry"]["unit"] == unit and mesh["upper"][2] == pytest.approx(3)
    assert [mesh["volume"], entities(mesh, 3)[0]["measure"]] == pytest.approx([3 * pi] * 2, rel=1e-5)
    assert 400 < mesh["cells"] < 1500


def test_the_faces_of_an_iges_file_are_sewn_into_a_solid(lobatto):
    text = Path(__file__).with_name("rod.iges").read_text()
    mesh = described(lobatto, saved(lobatto, text.replace(",2,2HMM,", ",1,2HIN,"), "ROD.IGS"), "--size", "1")
    assert (mesh["dimension"], mesh["geometry"]["unit"]) == (3, "inches")
    assert mesh["volume"] == pytest.approx(3 * pi, rel=1e-4)


def test_faces_that_end_in_a_point_are_sewn_too(lobatto):
    script = CAD + "Sphere(1) = {0, 0, 0, 1, 0, Pi / 2};\nBox(2) = {2, 0, 0, 1, 1, 1};\nDelete{Volume{:};}\n"
    assert described(lobatto, exported(lobatto, script))["volume"] == pytest.approx(2 * pi / 3 + 1, rel=1e-4)
    stray = exported(lobatto, script + "Rectangle(20) = {0, 3, 0, 1, 1};\n")
    assert "no place for 1 other" in only_error(look_at(lobatto, stray), 2)


def test_a_flat_cad_file_can_be_revolved(lobatto):
    half_disk = DISK + "Rectangle(2) = {-1, -1, 0, 1, 2};\n"
    half_disk += "BooleanDifference{Surface{1}; Delete;}{Surface{2}; Delete;}\n"
    case = heated(exported(lobatto, half_disk, "ball.brep"), size=0.5) | {"plane": "axisymmetric", "degree": 4}
    assert lobatto.solve(case)["report"]["hottest"] == pytest.approx(4 / 6, rel=1e-5)


def test_touching_solids_are_glued_and_keep_their_names(lobatto):
    text = (lobatto.folder / exported(lobatto, BLOCKS)).read_text()
    for name in [r"K\\X2\\00FC\\X0\\hler", 'it\'\'s "soft"; 5%']:
        text = re.sub(r"MANIFOLD_SOLID_BREP\(''(?=,)", f"MANIFOLD_SOLID_BREP('{name}'", text, count=1)
    file = saved(lobatto, text.replace("ADVANCED_FACE('',", "ADVANCED_FACE('inlet',", 1), "named.step")
    faces = entities(described(lobatto, file, "--size", "1"), 2)
    assert len(faces) == 11 and len(entities(described(lobatto, file, "--size", "1", "--apart"), 2)) == 12
    (outlet,) = [face["number"] for face in faces if face["centre"][0] == pytest.approx(3)]
    materials = [{"groups": "Kühler", "conductivity": 1}, {"groups": "it's 'soft'; 5%", "conductivity": 4}]
    case = through(file, "inlet", outlet, materials)
    assert lobatto.solve(case, ranks=2)["report"]["flow"] == pytest.approx(1 / (1 + 2 / 4))

    case["report"]["mean"] = {"mean": "temperature", "groups": 1}
    assert "may be solid_1 or face_1" in only_error(lobatto.run(case), 2)


def test_the_parts_of_a_script_are_joined_with_a_notice(lobatto):
    process = lobatto.run(through(saved(lobatto, BLOCKS), "face_1", "face_8", [{"conductivity": 1}]))
    assert process.returncode == 0 and "are taken as one body" in process.stderr
    assert lobatto.summary()["report"]["flow"] == pytest.approx(1 / 3)


def test_a_scripts_own_settings_stand(lobatto):
    script = SQUARE + "Transfinite Curve{:} = 4; Transfinite Surface{1}; Recombine Surface{1};\n"
    script += 'Physical Curve("left", 1) = {4}; Mesh.MshFileVersion = 2.2; Mesh.ElementOrder = 3;'
    mesh = described(lobatto, saved(lobatto, script))
    assert mesh["shapes"] == [{"shape": "quad", "order": 3, "cells": 9}]
    assert [(group["name"], group["tag"]) for group in mesh["groups"]] == [("left", 1), ("face_1", 2), ("boundary", 0)]


@pytest.mark.parametrize(
    "ending, order",
    [("// no newline", 6), ("Mesh 2;\r\n", 6), ("Mesh 2; SetOrder 3;\n", 3), ("Mesh.ElementOrder = 1;", 1)],
)
def test_scripts_as_people_write_them(lobatto, ending, order):
    saved(lobatto, (DISK + "Mesh.MeshSizeMax = 0.5;\n").replace("\n", "\r\n"), "it's 100%d/disk.geo")
    script = '\ufeff// für Tests\nInclude "disk.geo";\n' + ending
    mesh = described(lobatto, saved(lobatto, script, "it's 100%d/a \"b\".GEO"))
    assert mesh["order"] == order and mesh["volume"] == pytest.approx(pi, rel=1e-4 if order > 1 else 0.05)


def test_periodic_sides_survive_refinement_on_several_ranks(lobatto):
    script = CAD + "Rectangle(1) = {0, 0, 0, 1, 1};\nDisk(2) = {0.5, 0.5, 0, 0.2};\n"
    script += "BooleanFragments{Surface{:}; Delete;}{}\n"
    script += "l() = Curve In BoundingBox{-1, -1, -1, 0.1, 2, 1}; r() = Curve In BoundingBox{0.9, -1, -1, 2, 2, 1};\n"
    script += "Periodic Curve{r()} = {l()} Translate{1, 0, 0};\n"
    case = heated(saved(lobatto, script), periodic=True, refine=1)
    assert lobatto.solve(case, ranks=2)["report"]["hottest"] == pytest.approx(0.5, rel=1e-5)


def test_refinement_converges_to_the_true_body(lobatto):
    case = heated(saved(lobatto, DISK + "Mesh.ElementOrder = 2;\n"), size=1)
    errors = [lobatto.solve(case, *settings(mesh__refine=level))["mesh"]["volume"] - pi for level in (0, 2)]
    assert errors[0] / errors[1] == pytest.approx(4**4, rel=0.05)


def test_the_order_is_enough_for_the_stress_at_a_hole(lobatto):
    case = {
        "mesh": {"file": saved(lobatto, PLATE), "refine": 1},
        "physics": "elasticity",
        "plane": "strain",
        "degree": 6,
        "estimate": "none",
        "materials": [{"young": 206900, "poisson": 0.29}],
        "boundaries": [{"groups": [1, 4], "symmetry": True}, {"groups": "edge_3", "traction": [0, 450]}],
        "report": {"energy": {"energy": "all"}, "stress": {"probe": "stress_yy", "at": [10, 0]}},
        "output": {"fields": []},
    }
    report = lobatto.solve(case)["report"]
    assert report["energy"] == pytest.approx(4590.773146, rel=1e-8)
    assert report["stress"] == pytest.approx(1388.738, rel=1e-4)


@pytest.mark.parametrize("seed", range(2))
def test_holes_close_to_a_wall_get_valid_cells(lobatto, seed):
    chance = random.Random(seed)
    radius, wall = chance.uniform(0.2, 0.4), 10 ** chance.uniform(-2.7, -2)
    script = CAD + f"Box(1) = {{0, 0, 0, 1, 1, 0.5}};\nCylinder(2) = {{{radius + wall}, 0.5, 0, 0, 0, 1, {radius}}};\n"
    script += "BooleanDifference{Volume{1}; Delete;}{Volume{2}; Delete;}\nMesh.MeshSizeFromPoints = 0;\n"
    process = look_at(lobatto, saved(lobatto, script), "--json")
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout)["volume"] == pytest.approx(0.5 * (1 - pi * radius**2), rel=2e-4)


def test_the_tip_of_a_cone_does_not_lower_the_order(lobatto):
    process = look_at(lobatto, saved(lobatto, CAD + "Cone(1) = {0, 0, 0, 0, 0, 1, 1, 0};\n"), "--json")
    assert process.returncode == 0, process.stderr
    mesh = json.loads(process.stdout)
    assert mesh["order"] == 4 and mesh["volume"] == pytest.approx(pi / 3, rel=1e-4)


def test_the_mesh_is_kept_beside_the_users_and_is_the_same_each_time(lobatto):
    case = heated(exported(lobatto, ROD), size=1)
    first = lobatto.solve(case)
    (lobatto.folder / "again").mkdir()
    (lobatto.folder / "again" / "mesh.msh").write_text("mine")
    saved(lobatto, "Mesh.MeshSizeFactor = 0.5;\n", ".gmshrc")
    saved(lobatto, "Mesh.MeshSizeFactor = 0.5;\n", ".gmsh-options")
    (lobatto.folder / "scratch").mkdir()
    lobatto.variables = {"GMSH_HOME": str(lobatto.folder), "TMPDIR": str(lobatto.folder / "scratch")}
    lobatto.solve(case, output="again")
    assert (lobatto.folder / "again" / "mesh.msh").read_text() == "mine"
    assert (lobatto.folder / "again" / "mesh2.msh").read_bytes() == (lobatto.output / "mesh.msh").read_bytes()
    assert not list((lobatto.folder / "scratch").glob("lobatto-*"))
    assert lobatto.solve(heated("out/mesh.msh"), output="third")["report"] == pytest.approx(first["report"])


def test_each_point_of_a_sweep_has_its_own_mesh(lobatto):
    case = heated(saved(lobatto, DISK)) | {"sweep": {"mesh.size": [0.5, 0.2], "materials.0.source": [4, 8]}}
    assert lobatto.run(case).returncode == 0
    rows = csv_rows(lobatto.output / "sweep.csv", str)
    assert [float(row["hottest"]) for row in rows] == pytest.approx([1, 2, 1, 2], rel=1e-3)
    sizes = [file.stat().st_size for file in sorted(lobatto.output.glob("*/mesh.msh"))]
    assert sizes[0] == sizes[1] < sizes[2] == sizes[3]


def test_a_restart_finds_the_same_mesh_unless_an_included_file_has_changed(lobatto):
    saved(lobatto, DISK, "disk.geo")
    case = heated(saved(lobatto, 'Include "disk.geo";\n'))
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    case |= {"analysis": "transient", "time": {"end": 0.2, "step": 0.1, "initial": 0}, "checkpoint": {"every": 1}}
    lobatto.solve(case)
    assert lobatto.solve(case, "--restart", *settings(time__end=0.3))["solver"]["steps"] == 3
    saved(lobatto, DISK.replace("0, 1}", "0, 2}"), "disk.geo")
    assert "mesh" in only_error(lobatto.run(case, "--restart", *settings(time__end=0.4)), 2)


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("part.geo", DISK + "Disk(2) = {0, 0, 0, radius};\n", "part.geo:4: error: Gmsh says: Unknown variable"),
        ("part.geo", DISK + "Exit;\n", "Remove `Exit`"),
        ("part.geo", "Point(1) = {0, 0, 0};\n", "finds no solid, face or edge"),
        ("part.geo", SQUARE + "Surface Loop(1) = {1};\nVolume(1) = {1};\n", "Gmsh (says|has made no cells)"),
        ("part.step", "ISO-10303-21;\nHEADER;\n", "not a whole STEP file"),
        ("part.brep", "", "the file is empty"),
    ],
    ids=["variable", "exit", "nothing", "open", "cut off", "empty"],
)
def test_a_faulty_geometry_is_one_error(lobatto, name, text, message):
    ranks = 2 if "radius" in text else 1
    assert re.search(message, only_error(lobatto.run(heated(saved(lobatto, text, name)), ranks=ranks), 2))
    assert not (lobatto.output / "summary.json").exists()


def test_a_size_that_cannot_be_meant_is_refused(lobatto):
    assert "which are millimetres" in only_error(lobatto.run(heated(str(CONFIGS / "bracket.step"), size=0.005)), 2)
    assert "this is a mesh already" in only_error(lobatto.run(heated(str(CONFIGS / "bracket.msh"), size=5)), 2)


def test_a_gmsh_that_is_absent_or_crashes_is_one_error(lobatto):
    case = heated(saved(lobatto, DISK))
    lobatto.variables["LOBATTO_GMSH"] = str(lobatto.folder / "my gmsh")
    assert "apt install gmsh" in only_error(lobatto.run(case), 2)
    saved(lobatto, "#!/bin/sh\necho out of luck\nulimit -c 0\nkill -SEGV $$\n", "my gmsh")
    (lobatto.folder / "my gmsh").chmod(0o755)
    assert "crashed with signal 11; its last words were: out of luck" in only_error(lobatto.run(case), 2)


def test_the_tutorials_bracket(fast_lobatto):
    """The fillet's stress is CalculiX 2.20's, as the greatest nodal value on that face, with C3D10 elements that Gmsh
    made of bracket.step. With sizes of 1.2, 0.8, 0.55, 0.4 and 0.3 mm along the peak (26,000 to 193,000 DoFs) it was
    127.1, 128.8, 129.0, 129.1 and 128.8 MPa. The sag was then 0.4657 to 0.4664 mm, and still rose."""
    summary = fast_lobatto.solve(CONFIGS / "bracket-cad.yaml", *settings(accuracy=0.01, output__fields=[]))
    report, error = summary["report"], summary["report_error"]
    assert error["peak"] == "singular" and error["fillet"] < 0.01 * report["fillet"]
    assert report["fillet"] == pytest.approx(129.0, rel=0.01)
    assert report["fillet"] == pytest.approx(129.0, abs=3 * error["fillet"] + 0.2)
    assert report["sag"] == pytest.approx(-0.4664, rel=0.01)


def test_a_rotation_adds_no_stress_on_curved_walls(lobatto):
    case = {
        "mesh": {"file": saved(lobatto, PLATE), "size": 50},
        "physics": "elasticity",
        "plane": "stress",
        "materials": [{"young": 1, "poisson": 0.3}],
        "boundaries": [{"groups": [2, 3], "displacement": ["x / 1000 - y", "y / 1000 + x"]}],
        "report": {"energy": {"energy": "all"}, "corner": {"probe": "displacement_y", "at": [10, 0]}},
        "solver": {"rtol": 1e-12},
        "output": {"fields": []},
    }
    turned = lobatto.solve(case)["report"]
    case["boundaries"][0]["displacement"] = ["x / 1000", "y / 1000"]
    still = lobatto.solve(case)["report"]
    assert turned == pytest.approx({"energy": still["energy"], "corner": still["corner"] + 10}, rel=1e-5)
