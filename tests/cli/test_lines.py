"""The smoother along lines of nodes, on thin layers of every shape."""

import pytest
from cases import GMSH_TYPES, box, node_lines, split_cube, write_gmsh
from runner import settings
from solids import solid

ESTIMATES = False


def layers(folder, kind, n=6, thickness=0.01):
    """n cells across a board that has a side of 1."""
    if kind in ("tri", "quad"):
        return box(2 * n, n, upper=[1, thickness], shape=kind)
    if kind in ("tet", "hex"):
        return box(n, n, n, upper=[1, 1, thickness], shape=kind)
    numbers, elements = {}, []
    for i, j, k in ((i, j, k) for i in range(n) for j in range(n) for k in range(n)):
        for cell in split_cube("hex" if kind == "mixed" and (i + j) % 2 else "prism", i, j, k):
            vertices = " ".join(str(numbers.setdefault((x, y, z * thickness), len(numbers) + 1)) for x, y, z in cell)
            elements.append(f"{len(elements) + 1} {GMSH_TYPES[len(cell)]} 2 1 1 {vertices}")
    return write_gmsh(folder / "board.msh", Nodes=node_lines(numbers, n, 0), Elements=elements)


def board(mesh, degree=3):
    """It is weakly cooled, so the heat runs along the layers."""
    return {
        "mesh": mesh,
        "degree": degree,
        "materials": [{"conductivity": "1 + x", "source": "sin(20 * x) + 1"}],
        "boundaries": [{"groups": "boundary", "convection": {"coefficient": 0.1, "ambient": 0}}],
        "report": {"mean": {"mean": "temperature"}},
        "solver": {"preconditioner": "multigrid"},
        "output": {"fields": []},
    }


def iterations(summary):
    return summary["solver"]["iterations"]


@pytest.mark.parametrize("kind", ["tri", "quad", "tet", "hex", "prism", "mixed"])
def test_thin_layers_take_few_iterations(lobatto, kind):
    case = board(layers(lobatto.folder, kind, 4), 2 if kind in ("tri", "tet") else 3)
    process = lobatto.run(case)
    assert "smoother lines" in process.stdout
    found, expected = lobatto.summary(), lobatto.solve(case, *settings(solver__preconditioner="direct"))
    assert iterations(found) <= 15
    assert found["report"] == pytest.approx(expected["report"], rel=1e-7)


def test_lines_that_the_partition_cuts_are_solved_whole(lobatto):
    """The ranks lie one above the other, since the mesh has most cells that way."""
    case = board(box(3, 2, 23, upper=[1, 1, 0.05]))
    alone, shared = lobatto.solve(case), lobatto.solve(case, ranks=5)
    assert iterations(shared) <= iterations(alone) + 2 <= 17
    assert shared["report"] == pytest.approx(alone["report"], rel=1e-7)


def laminate():
    boundaries = [{"groups": ["xmin", "zmin"], "symmetry": True}, {"groups": "ymin", "displacement": [0, 0, 0]}]
    material = {"young": "z < 0.2 ? 10 : 1", "body_force": [1, 2, -1]}
    mesh = box(3, 2, 20, upper=[1, 0.7, 0.4])
    return solid(mesh, boundaries, {"energy": {"energy": "all"}}, material, solver={"preconditioner": "multigrid"})


def test_a_laminate_needs_no_more_steps_than_a_block(lobatto):
    process = lobatto.run(laminate(), ranks=3)
    assert "smoother lines" in process.stdout
    found, expected = lobatto.summary(), lobatto.solve(laminate(), *settings(solver__preconditioner="direct"))
    assert iterations(found) <= 25
    assert found["report"] == pytest.approx(expected["report"], rel=1e-7)


def test_lines_may_be_asked_for_where_no_cell_is_thin(lobatto):
    case = board(box(3, 3, warp=0.05))
    asked, plain = lobatto.solve(case, *settings(solver__smoother="lines"), ranks=2), lobatto.solve(case, ranks=2)
    assert abs(iterations(asked) - iterations(plain)) <= 1
    assert asked["report"] == pytest.approx(plain["report"], rel=1e-7)


def test_the_gpu_loops_agree_with_the_reference(standin):
    for case in (board(layers(standin.folder, "tri", 5)), laminate() | {"mesh": box(2, 1, 7, upper=[1, 0.5, 0.4])}):
        found, expected = standin.solve(case, ranks=2), standin.solve(case, backend="cpu/ref", ranks=2)
        assert abs(iterations(found) - iterations(expected)) <= 1
        assert found["report"] == pytest.approx(expected["report"], rel=1e-7)
