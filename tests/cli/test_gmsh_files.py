"""Gmsh files with oddities, pieces of them, and files that are something else."""

import json
import subprocess

import pytest
from mesh_files import between, described, look_at, run_gmsh
from runner import only_error

ESTIMATES = False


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


PLATE = 'SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 2, 1}; Mesh.MeshSizeMax = 0.4;'


@pytest.mark.parametrize("version", [2.2, 4.1])
@pytest.mark.parametrize("ghosts, binary, groups", [(0, 0, ""), (0, 1, "Physical Surface(1) = {1};"), (1, 0, "")])
def test_a_partitioned_mesh_is_read_whole_or_not_at_all(lobatto, version, ghosts, binary, groups):
    options = f"Mesh.MshFileVersion = {version}; Mesh.PartitionCreateGhostCells = {ghosts}; Mesh.Binary = {binary};"
    saves = 'Save "whole_1.msh"; Mesh.PartitionSplitMeshFiles = 1; Save "piece.msh";'
    run_gmsh(lobatto.folder, f"{PLATE} {groups} {options} Mesh 2; PartitionMesh 3; {saves}")
    assert described(lobatto, "whole_1.msh")[0] == pytest.approx(2)
    for piece in (1, 3):
        (lobatto.folder / f"piece_{piece}.msh").rename(lobatto.folder / "renamed.msh")
        assert "split into files" in only_error(look_at(lobatto, "renamed.msh", piece), 2)


def test_a_piece_that_lists_the_entities_of_all_partitions_is_refused(lobatto):
    """Later releases of Gmsh write pieces so."""
    run_gmsh(
        lobatto.folder,
        f'{PLATE} Mesh 2; PartitionMesh 2; Save "whole.msh"; Mesh.PartitionSplitMeshFiles = 1; Save "piece.msh";',
    )
    whole, piece = ((lobatto.folder / name).read_text() for name in ("whole.msh", "piece_2.msh"))
    (lobatto.folder / "later.msh").write_text(whole[: whole.index("$Nodes")] + piece[piece.index("$Nodes"):])
    assert "one of the mesh's 2 partitions" in only_error(look_at(lobatto, "later.msh"), 2)


def test_a_whole_mesh_may_be_tagged_as_partition_1(lobatto):
    nodes = "$Nodes\n3\n1 0 0 0\n2 2 0 0\n3 0 1 0\n$EndNodes\n"
    elements = "$Elements\n1\n1 2 4 1 1 1 1 1 2 3\n$EndElements\n"
    (lobatto.folder / "one.msh").write_text(f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n{nodes}{elements}")
    assert described(lobatto, "one.msh")[0] == pytest.approx(1)


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("part.msh", "ISO-10303-21;\nHEADER;\n", "a STEP geometry, not a mesh"),
        ("part.stl", "solid part\n", "a surface for graphics or printing"),
        ("part.msh", '(0 "Fluent")\n(2 3)\n', "a Fluent mesh"),
    ],
)
def test_a_file_of_another_kind_is_named_for_what_it_is(lobatto, name, text, message):
    (lobatto.folder / name).write_text(text)
    assert message in only_error(look_at(lobatto, name), 2)
