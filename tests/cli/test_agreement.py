"""The answer depends neither on the ranks, nor on the backend, nor on the solver."""

import pytest
from cases import cube, poisson, unit_mesh
from runner import settings

ESTIMATES = False


def hexahedra(_):
    """Every kind of term and report."""
    return {
        "mesh": {"box": {"cells": [5, 3, 3], "warp": 0.1}},
        "physics": "heat",
        "degree": 3,
        "materials": [{"conductivity": [[2, 0.5, 0], [0.5, "1 + x", 0], [0, 0, 3]], "source": "exp(y)", "reaction": 2}],
        "boundaries": [
            {"groups": "xmin", "temperature": "1 + y * z"},
            {"groups": "ymax", "heat_flux": "3 + x"},
            {"groups": ["xmax", "zmin"], "convection": {"coefficient": 4, "ambient": "-z"}},
        ],
        "solver": {"rtol": 1e-12},
        "report": {
            "probe": {"probe": "temperature", "at": [0.31, 0.52, 0.83]},
            "max": {"max": "temperature"},
            "min": {"min": "heat_flux_y"},
            "mean": {"mean": "temperature", "groups": "xmax"},
            "integral": {"integral": "heat_flux_magnitude"},
            "fixed": {"heat_flow": "xmin"},
            "cooled": {"heat_flow": "zmin"},
            "energy": {"energy": "all"},
        },
    }


def all_shapes(folder):
    return {
        "mesh": unit_mesh(folder, "mixed", 3, warp=0.05),
        "physics": "heat",
        "degree": 2,
        "materials": [{"groups": 1, "conductivity": 1, "power": 3}, {"conductivity": 20}],
        "boundaries": [{"groups": "boundary", "temperature": "x * y"}],
        "solver": {"rtol": 1e-12},
        "report": {
            "probe": {"probe": "temperature", "at": [0.31, 0.52, 0.83]},
            "mean": {"mean": "temperature", "groups": 2},
            "lost": {"heat_flow": "boundary"},
            "energy": {"energy": "all"},
        },
    }


def assert_agree(summary, reference):
    assert summary["dofs"] == reference["dofs"]
    assert summary["mesh"] == pytest.approx(reference["mesh"], rel=1e-12)
    assert summary["report"] == pytest.approx(reference["report"], rel=1e-9)


@pytest.mark.parametrize("make_case", [hexahedra, all_shapes])
def test_ranks_and_backends(fast_lobatto, make_case):
    case = make_case(fast_lobatto.folder)
    reference = fast_lobatto.solve(case, backend="cpu/ref")
    assert reference["report"].keys() == case["report"].keys()
    assert_agree(fast_lobatto.solve(case, backend="cpu/ref", ranks=3), reference)
    for ranks in (1, 2, 3, 4):
        summary = fast_lobatto.solve(case, ranks=ranks)
        assert summary["ranks"] == ranks
        assert fast_lobatto.backend.split("/")[-1] in (summary["backend"].split("/")[-1], "auto")
        assert_agree(summary, reference)


@pytest.mark.parametrize(
    "choice",
    [
        settings(solver__preconditioner="jacobi"),
        settings(solver__preconditioner="none"),
        settings(solver__preconditioner="amg"),
        settings(solver__precision="double"),
        [*settings(solver__krylov="petsc"), "--", "-ksp_type", "bcgs", "-pc_type", "sor"],
    ],
    ids=["jacobi", "none", "amg", "double", "petsc"],
)
def test_solvers(lobatto, choice):
    case = all_shapes(lobatto.folder)
    assert_agree(lobatto.solve(case, *choice, ranks=2), lobatto.solve(case))


@pytest.mark.parametrize("backend", ["cpu/ref", None])
def test_more_ranks_than_cells(fast_lobatto, backend):
    case = hexahedra(None)
    case["mesh"]["box"]["cells"] = [2, 1, 1]
    reference = fast_lobatto.solve(case, backend="cpu/ref")
    assert_agree(fast_lobatto.solve(case, ranks=4, backend=backend), reference)
    assert len(list(fast_lobatto.output.glob("solution_*.vtu"))) == 2


def test_refinement_equals_a_finer_box(lobatto):
    case = poisson(cube(4), 2) | {"solver": {"rtol": 1e-12}, "report": {"energy": {"energy": "all"}}}
    refined = lobatto.solve(case, *settings(mesh=cube(2) | {"refine": 1}), ranks=3)
    assert_agree(refined, lobatto.solve(case))
