"""Exodus II files, as Cubit, SEACAS and meshio write them."""

import json
import math
import struct
import subprocess

import numpy as np
import pytest
from mesh_files import between, described, look_at
from runner import SHARED_MESHES, only_error
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOExodus import vtkExodusIIReader

ESTIMATES = False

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


def test_a_header_that_crashes_netcdf_is_refused(lobatto):
    """Its type 12, the string, has no size in the classic format, and netCDF 4.9.0 divides by that."""
    path = lobatto.folder / "bad.e"
    write_netcdf(path, *strip(), "classic")
    doubles = struct.pack(">ii", 6, 14 * 8)  # the type and the size of a coordinate
    assert doubles in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(doubles, struct.pack(">ii", 12, 14 * 8)))
    assert "cannot read its header" in only_error(look_at(lobatto, path, 2), 2)


def test_a_small_file_with_a_long_header_is_read_unless_it_is_cut_off(lobatto):
    """netCDF reads the header in blocks, and the last one ends beyond such a file."""
    path = lobatto.folder / "small.e"
    dimensions, variables = strip()
    write_netcdf(path, dimensions, variables | {"coordx:note": "x" * 3000, "coordy:note": "y" * 3000}, "classic")
    assert look_at(lobatto, path).returncode == 0
    path.write_bytes(path.read_bytes()[:-4])
    assert "ends too soon" in only_error(look_at(lobatto, path), 2)


@pytest.mark.skipif(not SHARED_MESHES.exists(), reason="the public meshes are absent")
def test_the_side_sets_of_cubits_files_cover_the_boundary(lobatto):
    for name, dimension in (("blockcylinder-50.exo", 2), ("squaremotor-30.exo", 1)):
        groups = described(lobatto, SHARED_MESHES / name, 3)[1]
        sides = [measure for key, measure in groups.items() if key[0].endswith("Boundary") and key[1] == dimension]
        assert sum(sides) == pytest.approx(groups["boundary", dimension])
    assert groups["InnerBlock", 2] == pytest.approx(11.51955036)


def bar_with_skin(block_ids=(1, 2), side_ids=(1, 2)):
    """Two unit cubes along x, and a block of one shell on the second one's side. The side sets are the ends."""
    points = [(x, y, z) for x in range(3) for y, z in ((0, 0), (1, 0), (1, 1), (0, 1))]
    cubes = [[n + 4 * i for n in (1, 5, 6, 2, 4, 8, 7, 3)] for i in range(2)]
    dimensions, variables = exodus_contents(points, "HEX8", cubes, [[(1, 4)], [(2, 2)]])
    dimensions |= {"num_elem": 3, "num_el_blk": 2, "num_el_in_blk2": 1, "num_nod_per_el2": 4}
    del variables["char eb_names(num_el_blk, len_name)"]
    variables |= {"int eb_prop1(num_el_blk)": block_ids, "int eb_status(num_el_blk)": [1, 1]}
    variables |= {"int connect2(num_el_in_blk2, num_nod_per_el2)": [5, 9, 12, 8], "connect2:elem_type": "SHELL4"}
    return dimensions, variables | {"int ss_prop1(num_side_sets)": side_ids}


@pytest.mark.parametrize("blocks, sides, ranks", [((1, 2), (1, 2), 1), ((0, 1), (0, 1), 2), ((5, 0), (0, -3), 1)])
def test_in_a_boundary_a_number_means_the_side_set(lobatto, blocks, sides, ranks):
    write_netcdf(lobatto.folder / "bar.e", *bar_with_skin(blocks, sides))
    case = between("bar.e", *sides, [blocks[0]])
    case["report"]["skin"] = {"mean": "temperature", "groups": f"block_{blocks[1]}"}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx({"flow": 0.5, "skin": 0.25})
    case["boundaries"] = [{"groups": sides[0], "temperature": 0}, {"groups": sides[1], "heat_flux": 3}]
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx({"flow": -3, "skin": 4.5})


def test_an_empty_side_set_does_not_pass_its_number_on(lobatto):
    dimensions, variables = bar_with_skin()
    del dimensions["num_side_ss2"], variables["int elem_ss2(num_side_ss2)"], variables["int side_ss2(num_side_ss2)"]
    write_netcdf(lobatto.folder / "bar.e", dimensions, variables)
    assert "'sideset_2' is empty" in only_error(lobatto.run(between("bar.e", 1, 2), ranks=2), 2)


def test_a_side_set_of_shell_faces_wins_over_their_block(lobatto):
    points = [(x, y, 0) for x in range(3) for y in (0, 1)]
    dimensions, variables = exodus_contents(points, "SHELL4", [[1, 3, 4, 2], [3, 5, 6, 4]], [[(1, 1)], [(2, 4)]])
    write_netcdf(lobatto.folder / "shell.e", dimensions, variables | {"int eb_prop1(num_el_blk)": [1]})
    assert lobatto.solve(between("shell.e", 1, 2))["report"]["flow"] == pytest.approx(1)


TRIANGLE = [(0, 0), (4, 0), (4, 3)]


@pytest.mark.parametrize(
    "element_type, points, expected",
    [
        ("TRI3", TRIANGLE, [(1, 4), (1, 3), (1, 5)]),
        ("TRISHELL3", TRIANGLE, [(2, 6), (2, 6), (1, 4), (1, 3), (1, 5)]),
        ("TRISHELL6", [*TRIANGLE, (2, 0), (4, 1.5), (2, 1.5)], [(2, 6), (2, 6), (1, 4), (1, 3), (1, 5)]),
        ("TRI3", [(*point, 1) for point in TRIANGLE], [(2, 6), (2, 6), (1, 4), (1, 3), (1, 5)]),
        ("SHELL3", [(*point, 1) for point in TRIANGLE], [(2, 6), (2, 6), (1, 4), (1, 3), (1, 5)]),
        ("SHELL4", [*TRIANGLE, (0, 3)], [(2, 12), (2, 12), (1, 4), (1, 3), (1, 4), (1, 3)]),
        ("BEAM2", TRIANGLE[::2], [(1, 5), (1, 5)]),
        ("SHELL2", TRIANGLE[::2], [(1, 5), (1, 5)]),
        ("SHELL3", [*TRIANGLE[::2], (2, 1.5)], [(1, 5), (1, 5)]),
        ("TRUSS2", TRIANGLE[::2], [(0, 1), (0, 1)]),
    ],
)
def test_the_sides_of_shells_and_beams_are_those_of_seacas(lobatto, element_type, points, expected):
    side_sets = [[(1, side + 1)] for side in range(len(expected))]
    cell = list(range(1, len(points) + 1))
    write_netcdf(lobatto.folder / "cell.e", *exodus_contents(points, element_type, [cell], side_sets))
    groups = described(lobatto, "cell.e")[1]
    for side, (dimension, measure) in enumerate(expected, 1):
        assert groups[side, dimension] == pytest.approx(measure)


def test_collapsed_exodus_hexahedra_are_prisms(lobatto):
    cells = [[1, 2, 3, 3, 5, 6, 7, 7], [1, 3, 4, 1, 5, 7, 8, 5]]
    sets = [[(1, 5), (2, 5)], [(1, 6), (2, 6), (1, 3)]]
    write_netcdf(lobatto.folder / "cube.e", *exodus_contents(CUBE, "HEX8", cells, sets))
    assert lobatto.solve(between("cube.e", 1, 2), ranks=2)["report"]["flow"] == pytest.approx(1)


def test_shells_of_unlike_thickness_are_refused(lobatto):
    dimensions, variables = strip(2)
    dimensions["num_att_in_blk1"] = 1
    variables |= {"connect1:elem_type": "SHELL4", "int side_ss1(num_side_ss1)": [6]}
    attribute = "double attrib1(num_el_in_blk1, num_att_in_blk1)"
    write_netcdf(lobatto.folder / "strip.e", dimensions, variables | {attribute: [0.5, 0.5]})
    process = lobatto.run(between("strip.e", 1, "nodeset_1"))
    assert process.returncode == 0 and "thickness of 0.5 has no effect" in process.stderr
    write_netcdf(lobatto.folder / "strip.e", dimensions, variables | {attribute: [0.5, 2]})
    assert "thickness from 0.5 to 2" in only_error(lobatto.run(between("strip.e", 1, "nodeset_1"), ranks=2), 2)


def test_one_piece_of_a_split_exodus_mesh_is_refused(lobatto):
    dimensions, variables = strip()
    write_netcdf(lobatto.folder / "strip.e.2.0", dimensions | {"num_elems_global": 10**7}, variables)
    assert "split into files" in only_error(look_at(lobatto, "strip.e.2.0"), 2)
    write_netcdf(lobatto.folder / "strip.e.1.0", dimensions | {"num_elems_global": 6}, variables)
    assert described(lobatto, "strip.e.1.0")[0] == pytest.approx(3)
