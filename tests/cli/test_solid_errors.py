"""What a solid case may get wrong."""

import pytest
from cases import box
from runner import CONFIGS, only_error, settings
from solids import mesh_with_gmsh, solid, turned_block

CLAMP = {"groups": "xmin", "displacement": [0, 0, 0]}


def free_motions(lobatto, case, ranks=1):
    return only_error(lobatto.run(case, ranks=ranks), 2).splitlines()[0].split("is free to move: ")[1].split("; ")


def test_a_free_body_is_told_its_motions(lobatto):
    assert len(free_motions(lobatto, solid(box(1, 1, 1), []))) == 6
    sliding = solid(box(2, 2, 2), [{"groups": ["xmin", "ymin"], "symmetry": True}])
    assert free_motions(lobatto, sliding, ranks=3) == ["translation along z"]
    crossed = [{"groups": "xmin", "displacement": {"y": 0}}, {"groups": "ymax", "displacement": {"x": 0}}]
    assert free_motions(lobatto, solid(box(2, 2), crossed, plane="stress")) == ["rotation about z through (0, 1)"]


def test_a_hinge_and_slanted_planes(lobatto):
    mesh, _ = turned_block(lobatto.folder, 0)
    hinged = solid(mesh, [{"groups": "edge", "displacement": [0, 0, 0]}])
    assert free_motions(lobatto, hinged, ranks=2) == ["rotation about x through (0.5, 0, 0)"]
    mesh, turn = turned_block(lobatto.folder, 0.3)
    along = ", ".join(f"{component:.4f}".rstrip("0") for component in turn[:, 2])
    assert free_motions(lobatto, solid(mesh, [{"groups": ["x0", "y0"], "symmetry": True}])) == [
        f"translation along ({along})"
    ]


def squares(corner):
    return f"""
        SetFactory("OpenCASCADE"); Rectangle(1) = {{0, 0, 0, 1, 1}}; Rectangle(2) = {{{corner}, 1, 0, 1, 1}}; Coherence;
        Physical Surface("held") = {{1}}; Physical Surface("loose") = {{2}}; Mesh.MeshSizeMin = 0.5;
        Physical Curve("floor") = Curve In BoundingBox{{-1, -0.1, -1, 2, 0.1, 1}};
        Physical Curve("roof") = Curve In BoundingBox{{-1, 1.9, -1, 5, 2.1, 1}};
    """


def test_a_free_part_is_named(lobatto):
    floor = {"groups": "floor", "displacement": [0, 0]}
    case = solid(mesh_with_gmsh(lobatto.folder, 2, squares(2)), [floor, {"groups": "roof", "symmetry": True}])
    error = only_error(lobatto.run(case | {"plane": "stress"}, ranks=2), 2)
    assert "in loose, is free to move: translation along x\n" in error


def test_a_piece_that_hangs_by_a_point(lobatto):
    supports = [{"groups": "floor", "displacement": [0, 0]}]
    case = solid(mesh_with_gmsh(lobatto.folder, 2, squares(1)), supports, plane="stress")
    assert free_motions(lobatto, case, ranks=3) == ["rotation about z through (1, 1)"]
    supports.append({"groups": "roof", "symmetry": True})
    lobatto.solve(case)


def test_a_piece_that_hangs_by_an_edge(lobatto):
    text = """
        SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {1, 0, 1, 1, 1, 1}; Coherence;
        Physical Volume("held") = {1}; Physical Volume("loose") = {2}; Mesh.MeshSizeMin = 1;
    """
    case = solid(mesh_with_gmsh(lobatto.folder, 3, text), [{"groups": "held", "displacement": [0, 0, 0]}])
    assert free_motions(lobatto, case, ranks=2) == ["rotation about y through (1, 0.5, 1)"]


PERIODIC = """
    Point(1) = {1, 0, 0}; Point(2) = {2, 0, 0}; Point(3) = {%s, 0}; Point(4) = {%s, 0};
    Line(1) = {1, 2}; Line(2) = {2, 4}; Line(3) = {3, 4}; Line(4) = {1, 3};
    Curve Loop(1) = {1, 2, -3, -4}; Plane Surface(1) = {1}; Periodic Curve{3} = {1} %s;
    Physical Surface(1) = {1}; Physical Point("pin") = {1}; Mesh.MeshSizeMin = 0.3; Mesh.MeshSizeMax = 0.3;
"""


def test_periodic_sides_stop_rotation_unless_they_are_turned(lobatto):
    pin = [{"groups": "pin", "displacement": [0, 0]}]
    strip = mesh_with_gmsh(lobatto.folder, 2, PERIODIC % ("1, 1", "2, 1", "Translate {0, 1, 0}"))
    case = solid(strip | {"periodic": True}, pin, {"f": {"reaction": "pin"}}, {"body_force": [1, 0]}, plane="stress")
    assert lobatto.solve(case, ranks=2)["report"]["f"] == pytest.approx([-1, 0], abs=1e-9)
    mesh_with_gmsh(lobatto.folder, 2, PERIODIC % ("0, 1", "0, 2", "Rotate {{0, 0, 1}, {0, 0, 0}, Pi / 2}"))
    case["report"] = {"torque": {"moment": "pin", "about": [0, 0]}}
    assert lobatto.solve(case, ranks=2)["report"]["torque"] == pytest.approx(7 / 6)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (solid(box(2, 2), []), "needs plane: stress or plane: strain"),
        (solid(box(2), []), "fill their space"),
        (solid(box(1, 1, 1), [CLAMP], plane="stress"), "plane is for 2D"),
        (solid(box(2, 2), [CLAMP], plane="stress"), "displacement has 3 components"),
        (solid(box(2, 2), [{"groups": "xmin", "displacement": {"z": 0}}], plane="stress"), "z component"),
        (solid(box(1, 1, 1), [CLAMP, {"groups": "xmax", "traction": [1, 0]}]), "traction has 2 components"),
        (solid(box(1, 1, 1), [CLAMP, {"groups": "xmax", "force": ["y", 0, 0]}]), "force"),
        (solid(box(2, 2, 2), [CLAMP], material={"poisson": "0.2 + x / 2"}), "at most 0.5"),
        (solid(box(2, 2, 2), [CLAMP], material={"young": "0.5 - x"}), "young is -"),
        (solid(box(2, 2, 2), [CLAMP], material={"body_force": [0, "log(x - 0.5)", 0]}), "not finite"),
        (solid(box(2, 2, 2), [CLAMP, {"groups": "ymax", "spring": "x - 0.5"}]), "spring is -"),
        (solid(box(1, 1, 1), [CLAMP], {"m": {"moment": "xmin", "about": [0, 0]}}), "about: [x, y, z]"),
        (solid(box(1, 1, 1), [CLAMP], {"s": {"max": "stress"}}), "stress_xx"),
    ],
)
def test_bad_input(lobatto, case, words):
    assert words in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize("file", ["lame-cylinder.yaml", "lame-sphere.yaml"])
def test_symmetry_needs_flat_faces(lobatto, file):
    process = lobatto.run(CONFIGS / file, *settings(boundaries__0__groups="inner"), ranks=2)
    assert "symmetry needs flat faces" in only_error(process, 2)
