"""What a mesh must be like to be revolved, and Abaqus' axisymmetric elements."""

import math

import pytest
from cases import box
from mesh_files import between, look_at, write_deck
from runner import only_error
from solids import mesh_with_gmsh

REVOLVED = {"plane": "axisymmetric"}

# The section 1 < x < 2, 0 < y < 3. Each kind has its elements, and the side of one that lies on each of the four edges.
NODES = "*NODE|1,1,0|2,2,0|3,2,3|4,1,3|5,1.5,0|6,2,1.5|7,1.5,3|8,1,1.5|9,1.5,1.5"
OF_A_SQUARE, OF_TRIANGLES = ["1,S1", "1,S2", "1,S3", "1,S4"], ["1,S1", "1,S2", "2,S2", "2,S3"]
SECTIONS = {
    "CAX3": ("1,1,2,3|2,1,3,4", OF_TRIANGLES),
    "CAX4R": ("1,1,2,3,4", OF_A_SQUARE),
    "DCAX6": ("1,1,2,3,5,6,9|2,1,3,4,9,7,8", OF_TRIANGLES),
    "CAX8RHT": ("1,1,2,3,4,5,6,7,8", OF_A_SQUARE),
}


def tube(lobatto, kind, more=""):
    elements, sides = SECTIONS[kind]
    surfaces = "".join(f"|*SURFACE,NAME={name}|{side}" for name, side in zip(["foot", "out", "top", "bore"], sides))
    return write_deck(lobatto, f"{NODES}|*ELEMENT,TYPE={kind}|{elements}{surfaces}{more}")


@pytest.mark.parametrize("kind", SECTIONS)
def test_abaqus_elements_make_a_tube(lobatto, kind):
    file = tube(lobatto, kind)
    along = lobatto.solve(between(file, "foot", "top") | REVOLVED, ranks=2 if kind == "CAX3" else 1)
    assert along["report"]["flow"] == pytest.approx(math.pi, rel=1e-9)
    across = lobatto.solve(between(file, "bore", "out") | REVOLVED | {"degree": 8})
    assert across["report"]["flow"] == pytest.approx(6 * math.pi / math.log(2), rel=1e-9)


def test_they_are_never_solved_as_plane(lobatto):
    file = tube(lobatto, "CAX4R")
    error = only_error(lobatto.run(between(file, "foot", "top"), ranks=2), 2)
    assert "deck.inp:12: error" in error and "`plane: axisymmetric`" in error
    process = look_at(lobatto, file)
    assert process.returncode == 0 and "`plane: axisymmetric`" in process.stderr
    mixed = tube(lobatto, "CAX4R", "|*NODE|10,3,0|*ELEMENT,TYPE=CPS3|2,2,10,3")
    assert "element 2 is not axisymmetric" in only_error(lobatto.run(between(mixed, "foot", "top") | REVOLVED), 2)


def heated(mesh, **more):
    """A rod of radius 1, whose temperature is 1 - x^2."""
    case = between(None, "xmin", "skin") | REVOLVED | {"materials": [{"conductivity": 1, "source": 4}]}
    case |= {"mesh": mesh | {"groups": {"skin": {"faces": "x == 1"}}}, "exact": "1 - x^2"}
    return case | {"boundaries": case["boundaries"][1:]} | more


@pytest.mark.parametrize("offset", [-3e-8, 3e-8])
def test_nodes_beside_the_axis_are_put_on_it(lobatto, offset):
    report = {"hot": {"max": "temperature", "groups": "xmin"}}
    summary = lobatto.solve(heated(box(2, 2, lower=[offset, 0]), report=report), ranks=2)
    assert summary["report"]["hot"] == pytest.approx(1, rel=1e-10)
    assert summary["report_at"]["hot"][0] == 0


@pytest.mark.parametrize(
    "mesh, message",
    [(box(2), "this one is 1D"), (box(2, 2, 2), "this one is 3D"), (box(2, 2, lower=[-1e-4, 0]), "x = -0.0001")],
)
def test_a_mesh_that_is_no_section(lobatto, mesh, message):
    assert message in only_error(lobatto.run(heated(mesh), ranks=2), 2)


def test_a_section_must_lie_in_x_and_y(lobatto):
    file = write_deck(lobatto, "*NODE|1,0,0,0|2,1,0,0|3,1,0,1|*ELEMENT,TYPE=S3|1,1,2,3")
    assert "must lie flat in x and y" in only_error(lobatto.run(heated({"file": file})), 2)


def test_a_section_is_periodic_only_along_the_axis(lobatto):
    def paired(sides):
        square = 'SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 1}; Mesh.MeshSizeMin = 0.3;'
        return heated(mesh_with_gmsh(lobatto.folder, 2, f"{square} Periodic Curve{sides};\n") | {"periodic": True})

    assert lobatto.solve(paired("{3} = {1} Translate {0, 1, 0}"), ranks=2)["errors"]["l2"] < 1e-10
    error = only_error(lobatto.run(paired("{2} = {4} Translate {1, 0, 0}"), ranks=3), 2)
    assert "periodic only along its axis" in error
