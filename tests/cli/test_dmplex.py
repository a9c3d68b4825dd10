"""PETSc's options for the DMPlex that distributes a mesh."""

import re

import pytest
from cases import cube, poisson, write_cube
from runner import only_error

AT_RANDOM = ["-petscpartitioner_type", "shell", "-petscpartitioner_shell_random"]


def output_of(lobatto, mesh, *options, ranks):
    process = lobatto.run(poisson(mesh, 1), "--", *options, ranks=ranks)
    assert process.returncode == 0, process.stderr
    return process.stdout


def points_by_rank(text, dimension):
    """From -dm_view, which puts the count of a second shape in brackets."""
    counts = re.search(rf"Number of {dimension}-cells per rank:(.*)", text)[1]
    return [int(word) for word in counts.split() if word.isdigit()]


def test_a_file_is_distributed_by_dmplex_and_the_options_show_it(lobatto):
    mesh = write_cube(lobatto.folder / "a.msh", "prism", 3, 0)
    text = output_of(lobatto, mesh, "-dm_view", "-petscpartitioner_view", "-log_view", ranks=3)
    assert text.count("Graph Partitioner: 3 MPI") == 1
    assert re.search(r"^DMPlexDistribute +1 ", text.partition(": Mesh\n")[2], re.MULTILINE)
    assert "mesh in 3 dimensions" in text and "boundary: 1 strata" in text
    cells = points_by_rank(text, 3)
    assert sum(cells) == 54 and max(cells) <= 19


def test_the_partitioner_and_its_options_decide_where_cells_go(lobatto):
    mesh = write_cube(lobatto.folder / "a.msh", "hex", 4, 0)
    views = ["-dm_view", "-petscpartitioner_view"]
    text = output_of(lobatto, mesh, "-petscpartitioner_type", "simple", *views, ranks=2)
    assert "type: simple" in text and points_by_rank(text, 0) == [75, 75]
    text = output_of(lobatto, mesh, *AT_RANDOM, *views, ranks=2)
    assert points_by_rank(text, 3) == [32, 32] and min(points_by_rank(text, 0)) > 90
    text = output_of(lobatto, cube(4), "-petscpartitioner_type", "gather", *views, ranks=2)
    assert points_by_rank(text, 3) == [64, 0]


def test_a_scattered_mixed_mesh_gives_the_answer_of_one_rank(lobatto):
    case = poisson(write_cube(lobatto.folder / "a.msh", "mixed", 3, 0.05), 2)
    case |= {"report": {"mean": {"mean": "temperature"}}, "solver": {"rtol": 1e-11}}
    scattered = lobatto.solve(case, "--", *AT_RANDOM, ranks=3)
    assert scattered["report"] == pytest.approx(lobatto.solve(case)["report"], rel=1e-9)


@pytest.mark.parametrize("ranks", [1, 2])
def test_dm_view_writes_the_refined_mesh_to_a_file(lobatto, ranks):
    output_of(lobatto, cube(1) | {"refine": 1}, "-dm_view", "vtk:mesh.vtu", ranks=ranks)
    pieces = re.findall(rb'NumberOfCells="(\d+)"', (lobatto.folder / "mesh.vtu").read_bytes())
    assert sum(map(int, pieces)) == 8


@pytest.mark.parametrize("options", [("-petscpartitioner_type", "nonsense"), ("-dm_view", "nonsense:file")])
def test_a_bad_option_gets_one_error(lobatto, options):
    case = poisson(write_cube(lobatto.folder / "a.msh", "hex", 2, 0), 1)
    assert "nonsense" in only_error(lobatto.run(case, "--", *options, ranks=2), 2)
