"""Meshes as other programs, and people, save them."""

import json
import math
import subprocess

import numpy as np
import pytest
from runner import PROGRAM, SHARED_MESHES, launcher, only_error
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOExodus import vtkExodusIIReader


def look_at(lobatto, file, ranks=1):
    return lobatto.execute([*launcher(ranks), PROGRAM, "mesh", str(file), "--json"])


def described(lobatto, file, ranks=1):
    """The volume, and each group's measure by its name or number and its dimension."""
    process = look_at(lobatto, file, ranks)
    assert process.returncode == 0, process.stderr
    mesh = json.loads(process.stdout)
    groups = {(group["name"] or group["tag"], group["dimension"]): group["measure"] for group in mesh["groups"]}
    assert len(groups) == len(mesh["groups"])
    return mesh["volume"], groups


def between(file, hot, cold, conductors=None):
    return {
        "mesh": {"file": file},
        "physics": "heat",
        "degree": 3,
        "materials": [{"conductivity": 1} | ({"groups": conductors} if conductors else {})],
        "boundaries": [{"groups": hot, "temperature": 1}, {"groups": cold, "temperature": 0}],
        "solver": {"rtol": 1e-12},
        "report": {"flow": {"heat_flow": cold}},
        "output": {"fields": []},
    }


# Exodus II

CUBE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
# The vertices, the other nodes as the vertices that they lie between, and the number of sides.
EXODUS_CELLS = {
    "HEX": (CUBE, "12 23 34 41 15 26 37 48 56 67 78 85 12345678 1234 5678 1458 2367 1256 3478", 6),
    "TETRA": ([CUBE[i] for i in (0, 1, 3, 4)], "12 23 31 14 24 34", 4),
    "WEDGE": ([CUBE[i] for i in (0, 1, 3, 4, 5, 7)], "12 23 31 14 25 36 45 56 64", 5),
    "PYRAMID": (CUBE[:5], "12 23 34 41 15 25 35 45", 5),
}


def write_netcdf(path, dimensions, variables, kind="classic"):
    """`variables` maps declarations, such as "int a(n)", to values; or attributes, such as "a:b", to text."""
    declared = [f'{key} = "{value}";' if ":" in key else f"{key};" for key, value in variables.items()]
    data = [
        f"{key.split()[1].split('(')[0]} = {json.dumps(np.ravel(values).tolist(), ensure_ascii=False)[1:-1]};"
        for key, values in variables.items()
        if ":" not in key and values is not None
    ]
    sizes = [f"{name} = {size};" for name, size in dimensions.items()]
    declared += [":api_version = 5.1f;", ":version = 5.1f;", ":floating_point_word_size = 8;", ":file_size = 1;"]
    declared += [':title = "mesh";']
    text = "\n".join(["netcdf mesh {", "dimensions:", *sizes, "variables:", *declared, "data:", *data, "}"])
    subprocess.run(["ncgen", "-k", kind, "-o", path], input=text.encode(), check=True)


def exodus_contents(points, element_type, cells, side_sets=(), node_sets=()):
    """One block, with ID 7. Sets have IDs from 1."""
    dimensions = {"len_name": 33, "time_step": "UNLIMITED", "num_dim": len(points[0]), "num_nodes": len(points)}
    dimensions |= {"num_elem": len(cells), "num_el_blk": 1, "num_el_in_blk1": len(cells)}
    dimensions["num_nod_per_el1"] = len(cells[0])
    variables = {f"double coord{axis}(num_nodes)": column for axis, column in zip("xyz", np.transpose(points))}
    variables |= {"int eb_prop1(num_el_blk)": [7], "int eb_status(num_el_blk)": [1]}
    variables |= {"char eb_names(num_el_blk, len_name)": ["Kühl körper"]}
    variables |= {"int connect1(num_el_in_blk1, num_nod_per_el1)": cells, "connect1:elem_type": element_type}
    for prefix, count, sets in (("ss", "num_side_sets", side_sets), ("ns", "num_node_sets", node_sets)):
        if sets:
            dimensions[count] = len(sets)
            variables[f"int {prefix}_prop1({count})"] = range(1, len(sets) + 1)
            variables[f"int {prefix}_status({count})"] = [1] * len(sets)
    for number, members in enumerate(side_sets, 1):
        dimensions[f"num_side_ss{number}"] = len(members)
        for name, column in zip(("elem", "side"), zip(*members)):
            variables[f"int {name}_ss{number}(num_side_ss{number})"] = column
    for number, members in enumerate(node_sets, 1):
        dimensions[f"num_nod_ns{number}"] = len(members)
        variables[f"int node_ns{number}(num_nod_ns{number})"] = members
    return dimensions, variables


def sides_by_vtk(path):
    """The corners of each side set's face."""
    reader = vtkExodusIIReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    for number in range(reader.GetNumberOfSideSetArrays()):
        reader.SetObjectStatus(reader.SIDE_SET, number, 1)
    reader.Update()
    sets, faces = reader.GetOutput().GetBlock(4), []
    for number in range(sets.GetNumberOfBlocks()):
        face = sets.GetBlock(number).GetCell(0)
        faces.append(vtk_to_numpy(face.GetPoints().GetData())[: face.GetNumberOfEdges()].copy())
    return faces


@pytest.mark.parametrize(
    "family, nodes",
    [("HEX", 8), ("HEX", 20), ("HEX", 27), ("TETRA", 4), ("TETRA", 10), ("WEDGE", 6), ("WEDGE", 15), ("PYRAMID", 13)],
)
def test_exodus_sides_are_those_that_vtk_reads(lobatto, family, nodes):
    vertices, middles, sides = EXODUS_CELLS[family]
    corners = np.array(vertices) @ np.array([[2, 0.2, 0], [0.3, 3, 0.1], [0.7, 0, 5]])
    corners = corners / (1 + corners @ [0.05, 0.1, 0.02])[:, None]  # faces stay flat, and no two have one area
    points = [*corners, *(corners[[int(n) - 1 for n in between]].mean(0) for between in middles.split())][:nodes]
    side_sets = [[(1, side)] for side in range(1, sides + 1)]
    contents = exodus_contents(points, f"{family}{nodes}", [list(range(1, nodes + 1))], side_sets)
    write_netcdf(lobatto.folder / "cell.e", *contents)
    volume, groups = described(lobatto, "cell.e")

    faces = sides_by_vtk(lobatto.folder / "cell.e")
    normals = [np.cross(face, np.roll(face, -1, 0)).sum(0) / 2 for face in faces]
    assert [groups[side, 2] for side in range(1, sides + 1)] == pytest.approx(np.linalg.norm(normals, axis=1))
    assert volume == groups["Kühl körper", 3] == pytest.approx(sum(n @ face[0] for n, face in zip(normals, faces)) / 3)


def strip(count=6):
    """3 x 1, in quadrilaterals. Side set 1 is the left end; node sets are the right end, and one of its corners."""
    points = [(3 * i / count, j) for i in range(count + 1) for j in (0, 1)]
    cells = [[2 * i + 1, 2 * i + 3, 2 * i + 4, 2 * i + 2] for i in range(count)]
    return exodus_contents(points, "quad4", cells, [[(1, 4)]], [[len(points) - 1, len(points)], [len(points)]])


@pytest.mark.parametrize("kind, ranks", [("classic", 1), ("cdf5", 2), ("nc4", 3)])
def test_exodus_sets_are_groups(lobatto, kind, ranks):
    write_netcdf(lobatto.folder / "strip.g", *strip(), kind)
    expected = {("Kühl körper", 2): 3, (1, 1): 1, ("nodeset_1", 1): 1, ("nodeset_2", 0): 1, ("boundary", 1): 8}
    assert described(lobatto, "strip.g", ranks)[1] == pytest.approx(expected)
    assert lobatto.solve(between("strip.g", 1, "nodeset_1", 7), ranks=ranks)["report"]["flow"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    "key, value, message",
    [
        ("connect1:elem_type", "nsided", "type 'nsided' with 4 nodes are not supported"),
        ("int side_ss1(num_side_ss1)", [5], "side 5 of element 1"),
        ("int elem_ss1(num_side_ss1)", [7], "of element 7"),
        ("int connect1(num_el_in_blk1, num_nod_per_el1)", [99] * 24, "has node 99, which the file lacks"),
        ("double coordy(num_nodes)", [math.nan] * 14, "node 1 has the coordinate nan"),
    ],
)
def test_a_damaged_exodus_file_is_named(lobatto, key, value, message):
    dimensions, variables = strip()
    write_netcdf(lobatto.folder / "bad.e", dimensions, variables | {key: value})
    assert message in only_error(look_at(lobatto, "bad.e", 2), 2)


@pytest.mark.parametrize("kind", ["classic", "nc4"])
def test_an_exodus_file_that_is_cut_off_is_refused(lobatto, kind):
    path = lobatto.folder / "cut.e"
    write_netcdf(path, *strip(400), kind)
    whole = path.read_bytes()
    for size in (40, len(whole) // 2, len(whole) - 4):
        path.write_bytes(whole[:size])
        assert "cut off" in only_error(look_at(lobatto, path), 2)


@pytest.mark.skipif(not SHARED_MESHES.exists(), reason="the public meshes are absent")
def test_the_side_sets_of_cubits_files_cover_the_boundary(lobatto):
    for name, dimension in (("blockcylinder-50.exo", 2), ("squaremotor-30.exo", 1)):
        groups = described(lobatto, SHARED_MESHES / name, 3)[1]
        sides = [measure for key, measure in groups.items() if key[0].endswith("Boundary") and key[1] == dimension]
        assert sum(sides) == pytest.approx(groups["boundary", dimension])
    assert groups["InnerBlock", 2] == pytest.approx(11.51955036)


# Abaqus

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
        ("DC3D8", "DCAX8", "bars.INP:7: error: elements of type 'DCAX8' are axisymmetric"),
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


# Gmsh

@pytest.mark.parametrize("scale, shift", [(1e-9, 0), (1, 4e6)])
def test_a_gmsh_mesh_with_every_oddity(lobatto, scale, shift):
    """Partitioned, with names in Latin-1, cells in two groups, gaps in the numbers, unused nodes and other sections."""
    (lobatto.folder / "odd.geo").write_text(
        """SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 2, 1}; Point(9) = {7, 7, 7}; Mesh.MeshSizeMax = 0.4;
        Physical Surface("the plate") = {1}; Physical Surface(12) = {1}; Physical Point("stray") = {9};
        Physical Curve("côté chaud") = {4}; Physical Curve("côté froid") = {2};
        Mesh.FirstNodeTag = 1000; Mesh.FirstElementTag = 5000000; Mesh 2; PartitionMesh 3;"""
        f"""Mesh.ScalingFactor = {scale}; Mesh.MshFileVersion = 2.2; Save "odd.msh";\n"""
    )
    subprocess.run(["gmsh", "odd.geo", "-"], cwd=lobatto.folder, check=True, capture_output=True)
    lines = (lobatto.folder / "odd.msh").read_text().splitlines()
    for i in range(lines.index("$Nodes") + 2, lines.index("$EndNodes")):
        number, x, y, z = lines[i].split()
        lines[i] = f"{number} {float(x) + shift!r} {float(y) - shift!r} {z}"
    lines[3:3] = ["$Comments", "$Nodes are below", "$EndComments"]
    (lobatto.folder / "odd.msh").write_text("\n".join(lines), encoding="latin-1", newline="\r\n")
    case = between("odd.msh", "côté chaud", "côté froid", ["the plate", 12])
    case["report"]["middle"] = {"probe": "temperature", "at": [scale + shift, scale / 3 - shift]}
    summary = lobatto.solve(json.dumps(case, ensure_ascii=False), ranks=2)
    assert summary["report"] == pytest.approx({"flow": 0.5, "middle": 0.5}, rel=1e-8)
