"""Abaqus files, as Abaqus/CAE, CalculiX, Gmsh, meshio and people write them."""

import json
import subprocess

import pytest
from mesh_files import between, described, look_at, sizes, write_deck
from runner import only_error

ESTIMATES = False

# A quarter of a tube, in hexahedra and prisms, with a layer of tetrahedra on top of the prisms.
TUBE = """
Point(1) = {1, 0, 0};
e[] = Extrude {1, 0, 0} { Point{1}; Layers{1}; };
f[] = Extrude {0, 0, 1} { Curve{e[1]}; Layers{1}; Recombine; };
g[] = Extrude {0, 0, 1} { Curve{f[0]}; Layers{1}; };
h[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{f[1]}; Layers{3}; Recombine; };
p[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{g[1]}; Layers{3}; Recombine; };
t[] = Extrude {0, -1, 0} { Surface{g[1]}; Layers{1}; };
Physical Volume("bend") = {h[1], p[1]};
Physical Volume("tail") = {t[1]};
Physical Surface("far") = {h[0], p[0]};
Physical Surface("near") = {t[0]};
"""


@pytest.mark.parametrize("order", [1, 2])
def test_gmsh_saves_one_mesh_in_both_formats(lobatto, order):
    options = f"Mesh.ElementOrder = {order}; Mesh.SecondOrderIncomplete = 1; Mesh.SaveGroupsOfNodes = 1;"
    (lobatto.folder / "tube.geo").write_text(f'{TUBE}{options} Mesh 3; Save "tube.msh"; Save "tube.inp";\n')
    subprocess.run(["gmsh", "tube.geo", "-"], cwd=lobatto.folder, check=True, capture_output=True)
    volume, groups = described(lobatto, "tube.msh")
    volume_read, groups_read = described(lobatto, "tube.inp", 2)
    assert volume_read == pytest.approx(volume, rel=1e-12)
    assert {key: groups_read[key] for key in groups} == pytest.approx(groups, rel=1e-12)


# A bar of 2 x 1 x 1 as Abaqus/CAE writes it, twice: the second is shifted, and then turned to lie along y.
ASSEMBLY = """\
*Heading
** Job name: bars
 1, 2, a title with commas
*Part, name="Stab groß"
*Node
*INCLUDE, INPUT=mesh\\nodes.txt
*Element, type=DC3D8
1, 1, 2, 5, 4, 7, 8, 11, 10
20, 2, 3, 6, 5,
    8, 9, 12, 11
*Element, type=SPRINGA, elset=springs
30, 1, 2
*Elset, elset=Steel, generate
 1, 30, 1
*Nset, nset=Left
 1, 4, 7, 10,
*Nset, nset=Middle, generate
 2, 11, 3
*End Part
*Assembly, name=Assembly
*Instance, name=A, part="STAB groß"
*End Instance
*Instance, name=B, part="Stab groß"
 5., 0., 0.
 5., 0., 0., 5., 0., 1., 90.
*End Instance
*Node
 1, 9., 9., 9.
*Nset, nset=Edge, instance=B
 3, 6
*Elset, elset=_Right_S4, internal, instance=A
 20,
*Surface, type=ELEMENT, name=Right
_Right_S4, S4
B.20, s4
*Surface, name=Skin
A.Steel
*End Assembly
*Step
*Node Output
 NT
*End Step
"""
NODES = "".join(f"{n + 1}, {n % 3}., {n // 3 % 2}.d0, +{n // 6}\n" for n in range(12))


def write_assembly(folder, text=ASSEMBLY, encoding="utf-8"):
    (folder / "mesh").mkdir(exist_ok=True)
    (folder / "mesh" / "nodes.txt").write_text(NODES)
    (folder / "bars.INP").write_text(text, encoding=encoding, newline="\r\n")
    return "bars.INP"


@pytest.mark.parametrize("encoding, ranks", [("latin-1", 1), ("utf-16", 3)])
def test_an_abaqus_assembly(lobatto, encoding, ranks):
    file = write_assembly(lobatto.folder, encoding=encoding)
    expected = {("Right", 2): 2, ("Skin", 2): 10, ("Edge", 1): 1, ("boundary", 2): 20}
    for bar in "AB":
        expected |= {(bar, 3): 2, (f"{bar}.Steel", 3): 2, (f"{bar}.Left", 2): 1, (f"{bar}.Middle", 2): 1}
    assert described(lobatto, file, ranks)[1] == pytest.approx(expected)
    case = between(file, "Left", "Right", "Steel")
    case["report"]["in_b"] = {"probe": "temperature", "at": [4.5, 1.5, 0.5]}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx({"flow": 1, "in_b": 0.25})


def test_what_abaqus_files_leave_unsaid_gets_a_notice(lobatto):
    touching = ASSEMBLY.replace(" 5., 0., 0.\n 5., 0., 0., 5., 0., 1., 90.", "2.000001, 0, 0")
    touching = touching.replace("B\n 3, 6", "B\n 3, 6, 7")
    notices = look_at(lobatto, write_assembly(lobatto.folder, touching + "*Tie, name=glue\nRight, B.Left\n"), 2).stderr
    for words in ("*tie", "SPRINGA", "'Edge' is read as curves"):
        assert notices.count(words) == 1


def test_abaqus_nodes_in_a_local_system(lobatto):
    text = "*SYSTEM\n1,2,3, 1,3,3\n1,2,4\n*NODE\n1,0,0\n2,2,0\n3,0,5\n*ELEMENT,TYPE=S3\n1,1,2,3\n"
    mesh = json.loads(look_at(lobatto, write_assembly(lobatto.folder, text)).stdout)
    assert (mesh["lower"], mesh["upper"]) == ([1, 2, 3], [1, 4, 8])


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("DC3D8", "SAX2", "bars.INP:7: error: axisymmetric elements of type 'SAX2' are not supported"),
        ("DC3D8", "COH3D8", "bars.INP:7: error: elements of type 'COH3D8' are not supported"),
        (", 11, 10\n", ", 11\n", "bars.INP:8: error: element 1 does not have its 8 nodes"),
        (", 11, 10\n", ", 11, 13\n", "bars.INP:8: error: element 1 has node 13"),
        ("30, 1, 2", "20, 1, 2", "bars.INP:12: error: there are two elements 20"),
        (" 20,\n", " 21,\n", "bars.INP:31: error: '_Right_S4' has element 21"),
        ("B.20, s4", "B.20, s7", "bars.INP:35: error: element 1000000020 has no side 's7'"),
        ("nodes.txt", "absent.txt", "bars.INP:6: error: the included file"),
        ("*Nset, nset=Left", "*Ngen, nset=Left", "bars.INP:15: error: *ngen is not supported"),
        (" 1, 9., 9., 9.", " 1, <a>, 9., 9.", "bars.INP:28: error: '<a>' is not a coordinate"),
        (ASSEMBLY[ASSEMBLY.index("*End Part"):], "", "ends inside a part"),
    ],
    ids=range(11),
)
def test_a_fault_in_an_abaqus_file_is_named(lobatto, old, new, message):
    assert message in only_error(look_at(lobatto, write_assembly(lobatto.folder, ASSEMBLY.replace(old, new))), 2)


# Three unit squares along x, and a box of 1 x 2 x 3.
STRIP = "*NODE|" + "|".join(f"{n + 1}, {n % 4}, {n // 4}" for n in range(8))
SQUARES = "1, 1, 2, 6, 5|2, 2, 3, 7, 6|3, 3, 4, 8, 7"
BOX = "*NODE|1,0,0,0|2,1,0,0|3,1,2,0|4,0,2,0|5,0,0,3|6,1,0,3|7,1,2,3|8,0,2,3"
BRICK = f"{BOX}|*ELEMENT, TYPE=C3D8, ELSET=E|1, 1, 2, 3, 4, 5, 6, 7, 8"


def test_keywords_and_parameters_may_be_shortened(lobatto):
    (lobatto.folder / "last.txt").write_text("3, 3, 4, 8, 7\n")
    text = f"{STRIP.replace('NODE', 'Nod, ns=N')}|*ELEMENT, TYPE=CPS4|1, 1, 2, 6, 5|*ELEM, TY=CPS4, ELS=B|2, 2, 3, 7, 6"
    text += "|*INCL, INP=last.txt|*ELSE, ELSET=ALL,|GENER|1, 3|*SURF, NAM=S, TYPE=ELEM|1, S4|*Element Output|S|*END"
    found = sizes(lobatto, write_deck(lobatto, text))
    assert (found["ALL", 2], found["B", 2], found["S", 1], found["N", 1]) == (3, 2, 1, 8)


@pytest.mark.parametrize(
    "text, message",
    [
        ("*ELEMNT, TYPE=CPS4|4, 1, 2, 6, 5", "Did you mean *element?"),
        ("*ELEMENT TYPE=CPS4|4, 1, 2, 6, 5", "no comma follows *element"),
        ("*EL, TYPE=CPS4|4, 1, 2, 6, 5", "*el may be short for"),
        ("*ELSET, ELSET=A, GENRATE|1, 3", "Did you mean generate?"),
        ("*ELSET, ELSET=A, GENERATE|3, 1", "this is not a range"),
        ("*ELEMENT, TYPE=CPS4|4, 1, 2, 6, 5, 7, 8,", "element 4 has too many nodes: 6"),
        ("*ELEMENT, TYPE=T2D2|4, 1, 2, 3", "element 4 has too many nodes: 3"),
        ("*NODE|9, <width>, 0", "*PARAMETER is not supported"),
        ("*PART, NAME=P|*ELEMENT, TYPE=CPS4|1, 1, 2, 6, 5|*END PART", "no instances that say where they lie"),
    ],
    ids=range(9),
)
def test_what_would_leave_part_of_a_mesh_out_is_refused(lobatto, text, message):
    file = write_deck(lobatto, f"{STRIP}|*ELEMENT, TYPE=CPS4|{SQUARES}|{text}")
    assert message in only_error(look_at(lobatto, file), 2)


@pytest.mark.parametrize(
    "element_type, labels",
    [
        ("CPS4", {"E,": (1, 8), ",": (1, 8), "": (1, 8), "E, EDGE": (1, 8), "E, S1": (1, 3), "E, SP": (2, 3)}),
        ("S4R", {"E,": (2, 3), ",": (2, 3), "E, SNEG": (2, 3), "E, EDGE": (1, 8), "E, E2": (1, 3)}),
        ("S4", {"E, S1": (2, 3), "E, S2": (2, 3), "1, S6": (1, 1)}),  # CalculiX's
        ("B31", {"E,": (1, 3), "3, END2": (0, 1), "E, END1": (0, 3), "E, S1": (1, 3)}),
        ("DC1D2", {"3, S2": (0, 1)}),
    ],
)
def test_the_labels_of_a_surface(lobatto, element_type, labels):
    cells = "1, 1, 2|2, 2, 3|3, 3, 4" if element_type[0] in "BD" else SQUARES
    surfaces = "".join(f"|*SURFACE, NAME=S{number}|{line}" for number, line in enumerate(labels))
    found = sizes(lobatto, write_deck(lobatto, f"{STRIP}|*ELEMENT, TYPE={element_type}, ELSET=E|{cells}{surfaces}"), 2)
    expected = {(f"S{number}", dimension): size for number, (dimension, size) in enumerate(labels.values())}
    assert {key: size for key, size in found.items() if key[0].startswith("S")} == expected


@pytest.mark.parametrize(
    "text, message",
    [
        ("*SURFACE, NAME=X|E, E3", "has the label 'e3', which is not supported"),
        ("*SURFACE, NAME=X, COMBINE=UNION|A, A", "is combined or cropped from others, which is not supported"),
        ("*NODE|99, 5, 5, 5|*NSET, NSET=X|99", "no cell has a node of the node set 'X'"),
    ],
    ids=range(3),
)
def test_a_set_that_cannot_be_read_is_refused_only_where_it_is_used(lobatto, text, message):
    file = write_deck(lobatto, f"{BRICK}|*SURFACE, NAME=A|E, S1|*SURFACE, NAME=B|E, S2|{text}")
    assert lobatto.solve(between(file, "A", "B"))["report"]["flow"] == pytest.approx(2 / 3)
    assert message in only_error(lobatto.run(between(file, "A", "X"), ranks=2), 2)


@pytest.mark.parametrize(
    "element_type, cells, shape, volume",
    [
        ("C3D8", "1, 1,2,3,3,5,6,7,7|2, 1,3,4,1,5,7,8,5", "prism", 6),
        ("C3D8", "1, 1,2,3,4,5,5,8,8", "prism", 3),
        ("C3D8", "1, 1,2,3,4,5,5,5,5", "pyramid", 2),
        ("C3D8R", "1, 1,2,3,3,5,5,5,5", "tet", 1),
        ("C3D6", "1, 1,2,3,5,5,5", "tet", 1),
        ("CPS4", "1, 1,2,3,3|2, 1,1,3,4", "tri", 2),
    ],
)
def test_a_collapsed_element_is_the_shape_that_it_has(lobatto, element_type, cells, shape, volume):
    file = write_deck(lobatto, f"{BOX}|*ELEMENT, TYPE={element_type}, ELSET=E|{cells}|*SURFACE, NAME=SKIN|E,")
    process = look_at(lobatto, file)
    mesh = json.loads(process.stdout)
    assert [entry["shape"] for entry in mesh["shapes"]] == [shape] and mesh["volume"] == pytest.approx(volume)
    groups = {group["name"]: group["size"] for group in mesh["groups"]}
    assert groups["SKIN"] == groups["boundary"] and process.stderr == ""


def test_a_collapsed_quadratic_element_keeps_its_curved_edge(lobatto):
    nodes = "*NODE|1,0,0|2,2,0|3,0,2|4,1,-0.3|5,1,1|6,0,1"
    file = write_deck(lobatto, f"{nodes}|*ELEMENT, TYPE=CPS8|1, 1,2,3,3, 4,5,3,6")
    assert described(lobatto, file)[0] == pytest.approx(2 + 2 / 3 * 2 * 0.3)


def test_the_types_that_meshio_writes_are_only_shapes(lobatto):
    heading = "*HEADING|Abaqus DataFile Version 6.14|written by meshio v5.3.5"
    cells = "*ELEMENT, TYPE=CAX4P|1,1,2,6,5|2,2,3,7,6|*ELEMENT, TYPE=R3D3|3,3,4,8|4,3,8,7"
    assert described(lobatto, write_deck(lobatto, f"{heading}|{STRIP}|{cells}"))[0] == pytest.approx(3)
    assert "axisymmetric" in look_at(lobatto, write_deck(lobatto, f"{STRIP}|{cells}")).stderr
    tools = cells.replace("CAX4P", "CPS4")
    assert described(lobatto, write_deck(lobatto, f"{STRIP}|{tools}"))[0] == pytest.approx(2)


def test_one_part_needs_no_assembly(lobatto):
    file = write_deck(lobatto, f"*PART, NAME=P|{BRICK}|*SURFACE, NAME=A|E, S1|*END PART|*NSET, NSET=B|5, 6, 7, 8")
    assert lobatto.solve(between(file, "A", "B", "E"))["report"]["flow"] == pytest.approx(2 / 3)


def test_an_instance_may_be_turned_without_a_shift(lobatto):
    text = f"*PART, NAME=P|{BRICK}|*END PART|*INSTANCE, NAME=A, PART=P|,|0,0,0, 0,0,1, 90|*END INSTANCE"
    assert json.loads(look_at(lobatto, write_deck(lobatto, text)).stdout)["lower"] == pytest.approx([-2, 0, 0])


def plate_with(sections):
    sets = "*ELSET, ELSET=A|1|*ELSET, ELSET=B|2, 3|*NSET, NSET=HOT|1, 5|*NSET, NSET=COLD|4, 8"
    return f"{STRIP}|*ELEMENT, TYPE=S4, ELSET=E|{SQUARES}|{sets}|{sections}"


@pytest.mark.parametrize(
    "text, words",
    [
        ("*Contact|*Contact Inclusions, ALL EXTERIOR", "*contact"),
        ("*Rigid Body, ref node=1, elset=A", "*rigidbody"),
        ("*Coupling, constraint name=c, ref node=1, surface=s|*Kinematic", "*coupling"),
        ("*Shell Section, elset=A|0.01, 5|*Shell Sect, elset=B, composite|4e-3, 3, M|6e-3, 3, M", "thickness"),
        ("*Solid Section, elset=A, material=M|1.,|*Solid Section, elset=B, material=M|,", None),
    ],
    ids=range(5),
)
def test_what_is_passed_over_gets_a_notice(lobatto, text, words):
    process = lobatto.run(between(write_deck(lobatto, plate_with(text)), "HOT", "COLD"))
    assert process.returncode == 0 and lobatto.summary()["report"]["flow"] == pytest.approx(1 / 3)
    assert words in process.stderr if words else process.stderr == ""


@pytest.mark.parametrize(
    "text, words",
    [
        ("*Shell Section, elset=A|0.01|*Shell Section, elset=B|0.02", "one thickness (0.01, 0.02)"),
        ("*Shell Section, elset=E, nodal thickness|*Nodal Thickness|1, 0.1|2, 0.2", "one thickness (0.1, 0.2)"),
        ("*Element, type=B31, elset=R|9, 1, 2|*Beam Section, elset=R, section=CIRC|0.1", "beams or trusses"),
    ],
    ids=range(3),
)
def test_a_body_that_the_cells_do_not_stand_for_is_shown_but_not_solved(lobatto, text, words):
    file = write_deck(lobatto, plate_with(text))
    process = look_at(lobatto, file)
    assert process.returncode == 0 and words in process.stderr
    assert words in only_error(lobatto.run(between(file, "HOT", "COLD"), ranks=2), 2)
