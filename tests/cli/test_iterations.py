"""Multigrid keeps the iteration count low, whatever the degree, the mesh size and the units."""

import pytest
from cases import cube, poisson
from runner import CONFIGS, settings

ESTIMATES = False

MULTIGRID = settings(solver__preconditioner="multigrid")


def iterations(summary):
    assert summary["solver"]["reason"] == "rtol"
    assert summary["solver"]["relative_residual"] <= 1e-8
    return summary["solver"]["iterations"]


@pytest.mark.parametrize("degree", range(2, 9))
def test_cube(fast_lobatto, degree):
    fine = 64 // degree
    counts = [iterations(fast_lobatto.solve(poisson(cube(n), degree), *MULTIGRID)) for n in (fine // 4, fine)]
    assert max(counts) <= 12
    assert iterations(fast_lobatto.solve(poisson(cube(fine // 4), degree, conductivity=1e6), *MULTIGRID)) == counts[0]


@pytest.mark.parametrize("degree", range(2, 6))
def test_unstructured_tetrahedra(fast_lobatto, degree):
    summary = fast_lobatto.solve(CONFIGS / "two-spheres.yaml", *settings(degree=degree, output__fields=[]), *MULTIGRID)
    assert iterations(summary) <= 20
