"""The assembled matrix, as `output.matrix` writes it and as PETSc's solvers get it."""

import numpy
import pytest
from cases import cube, unit_mesh, with_solution
from runner import only_error, settings

ESTIMATES = False


def read_matrix(lobatto):
    header, sizes, *entries = (lobatto.output / "matrix.mtx").read_text().splitlines()
    assert header == "%%MatrixMarket matrix coordinate real general"
    rows, columns, count = map(int, sizes.split())
    assert len({tuple(entry.split()[:2]) for entry in entries}) == len(entries) == count
    matrix = numpy.zeros((rows, columns))
    for row, column, value in map(str.split, entries):
        matrix[int(row) - 1, int(column) - 1] = float(value)
    return matrix


def case(mesh, degree, material, *boundaries):
    output = {"fields": [], "matrix": True}
    entries = {"materials": [material], "boundaries": list(boundaries), "output": output}
    return {"mesh": mesh, "physics": "heat", "degree": degree, **entries}


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_bar_has_the_textbook_eigenvalues(lobatto, ranks):
    k, c, n = 3e5, 7e5, 9
    ends = {"groups": "boundary", "temperature": 1}
    lobatto.solve(case({"box": {"cells": [n]}}, 1, {"conductivity": k, "reaction": c}, ends), ranks=ranks)
    cosines = numpy.cos(numpy.arange(1, n) * numpy.pi / n)
    expected = [1, 1, *(k * n * (2 - 2 * cosines) + c / n * (2 + cosines) / 3)]
    matrix = read_matrix(lobatto)
    assert matrix == pytest.approx(matrix.T, rel=1e-13)
    assert numpy.linalg.eigvalsh(matrix) == pytest.approx(sorted(expected), rel=1e-8)


def test_a_mixed_mesh_gives_the_same_matrix_on_any_ranks(lobatto):
    skin = {"groups": "boundary", "convection": {"coefficient": 0.5, "ambient": 1}}
    mixed = case(unit_mesh(lobatto.folder, "mixed", 2, warp=0.05), 2, {"conductivity": "1 + x", "reaction": 4}, skin)
    spectra = []
    for ranks in (1, 3):
        dofs = lobatto.solve(mixed, ranks=ranks)["dofs"]
        matrix = read_matrix(lobatto)
        assert matrix.shape == (dofs, dofs)
        assert matrix.sum() == pytest.approx(4 + 6 * 0.5, rel=1e-12)  # a constant conducts nothing
        spectra.append(numpy.linalg.eigvalsh(matrix))
    assert spectra[1] == pytest.approx(spectra[0], rel=1e-10)


def petsc(options):
    return [*settings(solver__krylov="petsc", solver__rtol=1e-10, output__fields=[]), "--", *options.split()]


HARMONIC = with_solution(cube(3), 3, "1 + x^2 - y^2 + x * y * z")


@pytest.mark.parametrize(
    ("options", "ranks", "most_iterations"),
    [
        ("", 2, 15),
        ("-ksp_type gmres", 1, 20),
        ("-ksp_type bicg", 2, 20),
        ("-ksp_type minres -pc_type jacobi", 1, 150),
        ("-ksp_type cg -pc_type none", 2, 200),
        ("-ksp_type cg -pc_type gamg", 2, 60),
        ("-ksp_type fgmres -pc_type hypre", 1, 40),
        ("-ksp_type bcgs -pc_type asm", 3, 40),
        ("-ksp_type preonly -pc_type lu", 1, 1),
        ("-ksp_type preonly", 1, 30),
        ("-ksp_rtol 1e-2", 1, 30),
    ],
)
def test_any_ksp_and_pc(lobatto, options, ranks, most_iterations):
    summary = lobatto.solve(HARMONIC, *petsc(options), ranks=ranks)
    assert summary["solver"]["relative_residual"] <= 1e-10
    assert summary["solver"]["iterations"] <= most_iterations
    assert summary["errors"]["l2"] < 1e-8


@pytest.mark.parametrize("options", ["-ksp_type abacus", "-pc_type abacus"])
def test_options_that_petsc_refuses(lobatto, options):
    assert "abacus" in only_error(lobatto.run(HARMONIC, *petsc(options), ranks=2), 2)


def test_a_ksp_that_diverges(lobatto):
    only_error(lobatto.run(HARMONIC, *petsc("-ksp_type richardson -ksp_richardson_scale 50")), 3)
