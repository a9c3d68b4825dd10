"""However a solve ends, the summary tells the truth: a result that is called converged is right."""

import re

import pytest
from cases import cube, poisson, unit_mesh, with_solution
from runner import only_error, settings

ESTIMATES = False

PRECONDITIONERS = ["multigrid", "amg", "jacobi", "none"]
PETSC = settings(solver__krylov="petsc")


def bar(cells, degree=2, length=1, conductivity=1, source=8, **boundary):
    """Heated throughout, and held at 0 at both ends: the middle is at source length^2 / (8 conductivity)."""
    return {
        "mesh": {"box": {"cells": cells}, "scale": length},
        "physics": "heat",
        "degree": degree,
        "materials": [{"conductivity": conductivity, "source": source}],
        "boundaries": [{"groups": ["xmin", "xmax"], **(boundary or {"temperature": 0})}],
        "report": {"middle": {"probe": "temperature", "at": [length / 2] * len(cells)}, "lost": {"heat_flow": "xmin"}},
        "output": {"fields": []},
    }


def relative(expected, tolerance=1e-6):
    return pytest.approx(expected, rel=tolerance, abs=0)


def outcome(lobatto, case, *arguments, **options):
    """The summary of a run that may fall back, or honestly fail."""
    process = lobatto.run(case, *arguments, **options)
    summary = lobatto.summary()
    assert (process.returncode, summary["status"]) in [(0, "converged"), (3, "diverged")], process.stderr
    assert all(reason in process.stderr for reason in summary["fallbacks"])
    return summary


@pytest.mark.parametrize("choice", [*(settings(solver__preconditioner=name) for name in PRECONDITIONERS), PETSC])
def test_round_off_floor(lobatto, choice):
    summary = lobatto.solve(bar([4, 3, 2], 3), *settings(solver__rtol=1e-16), *choice)
    assert summary["solver"]["reason"] == "round-off"
    assert 1e-16 < summary["solver"]["relative_residual"] < 1e-12
    assert summary["solver"]["iterations"] < 300
    assert summary["report"] == relative({"middle": 1, "lost": 4}, 1e-12)


@pytest.mark.parametrize(("kind", "degree"), [("quad", 12), ("tet", 7), ("mixed", 4)])
def test_round_off_floor_at_high_degree(lobatto, kind, degree):
    case = with_solution(unit_mesh(lobatto.folder, kind, 1 + (kind != "tet")), degree, "300 + x^2 - y^2")
    summary = lobatto.solve(case, *settings(solver__rtol=1e-30, output__fields=[]))
    assert summary["solver"]["reason"] == "round-off"
    assert summary["errors"]["l2"] < 1e-10


@pytest.mark.parametrize("choice", [[], PETSC])
def test_out_of_iterations(lobatto, choice):
    process = lobatto.run(poisson(cube(4), 3), *settings(solver__max_iterations=2), *choice, ranks=2)
    assert "max_iterations" in only_error(process, 3)
    solver = lobatto.summary()["solver"]
    assert (lobatto.summary()["status"], solver["reason"], solver["iterations"]) == ("diverged", "max_iterations", 2)
    assert 1e-8 < solver["relative_residual"] < 1


def floating_bar(cells):
    """No heat can leave it, to double precision."""
    return bar(cells, 3, convection={"coefficient": 1e-60, "ambient": 0}, source="1 + x")


@pytest.mark.parametrize(
    "choice",
    [
        [],
        settings(solver__krylov="gmres"),
        *([*PETSC, "--", "-ksp_type", name] for name in ["fcg", "gmres", "fgmres", "richardson"]),
    ],
)
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_hopeless_solve_stops_early(lobatto, choice, ranks):
    process = lobatto.run(floating_bar([5, 4]), *settings(solver__preconditioner="jacobi"), *choice, ranks=ranks)
    assert "max_iterations" not in only_error(process, 3)
    assert lobatto.summary()["solver"]["iterations"] < 1500


def test_a_residual_that_grows_is_called_divergence(lobatto):
    options = [*PETSC, "--", "-ksp_type", "richardson", "-ksp_richardson_scale", "3"]
    message = only_error(lobatto.run(bar([5, 4]), *options), 3)
    assert "diverged" in message and "PETSc" in message
    solver = lobatto.summary()["solver"]
    assert solver["reason"] == "divergence" and solver["iterations"] < 100


@pytest.mark.parametrize(("krylov", "cells"), [("cg", 1500), ("petsc", 700), ("gmres", 120)])
def test_a_long_plateau_is_waited_out(lobatto, krylov, cells):
    """With heat put in at one end, each iteration carries it one cell further."""
    case = bar([cells], 1, source=0) | {"solver": {"krylov": krylov, "preconditioner": "none"}}
    case["boundaries"] = [{"groups": "xmin", "temperature": 0}, {"groups": "xmax", "heat_flux": 2}]
    summary = lobatto.solve(case)
    assert summary["solver"]["iterations"] >= 700
    assert summary["report"] == relative({"middle": 1, "lost": 2}, 1e-5)


@pytest.mark.parametrize("krylov", ["cg", "petsc"])
def test_a_residual_that_first_rises_is_waited_out(lobatto, krylov):
    case = bar([50], 3, convection={"coefficient": 1e-8, "ambient": 0})
    summary = outcome(lobatto, case, *settings(solver__preconditioner="jacobi", solver__krylov=krylov))
    assert summary["report"]["middle"] == relative(4e8)


def test_rows_of_unlike_size_raise_the_residual_without_a_preconditioner(lobatto):
    case = bar([8, 6], conductivity="x < 0.5 ? 1e30 : 1") | {"solver": {"preconditioner": "none"}}
    case["report"] = {"inside": {"probe": "temperature", "at": [0.75, 0.5]}}
    assert lobatto.solve(case)["report"] == relative({"inside": 0.25})


def test_zero_right_hand_side(lobatto):
    summary = lobatto.solve(bar([3, 2], source=0))
    assert summary["solver"]["iterations"] == summary["solver"]["relative_residual"] == 0
    assert summary["report"] == {"middle": 0, "lost": 0}


@pytest.mark.parametrize("choice", [[], settings(solver__preconditioner="jacobi"), PETSC])
@pytest.mark.parametrize("ranks", [1, 3])
def test_everything_fixed(lobatto, choice, ranks):
    summary = lobatto.solve(bar([1, 2, 1], 1, temperature="x"), *choice, ranks=ranks)
    assert summary["solver"]["iterations"] == 0
    assert summary["report"] == relative({"middle": 0.5, "lost": 5}, 1e-13)


@pytest.mark.parametrize("cells", [[1], [1, 1, 1]])
@pytest.mark.parametrize(("degree", "ranks"), [(2, 3), (5, 1)])
def test_one_cell(lobatto, cells, degree, ranks):
    assert lobatto.solve(bar(cells, degree), ranks=ranks)["report"] == relative({"middle": 1, "lost": 4})


@pytest.mark.parametrize("cells", [[7], [5, 4], [4, 3, 3]])
def test_units_change_nothing(lobatto, cells):
    usual = lobatto.solve(bar(cells))["solver"]["iterations"]
    for length, conductivity in [(1e-9, 1e-30), (1e-9, 1e30), (1e3, 1e-30), (1e3, 1e30)]:
        summary = lobatto.solve(bar(cells, length=length, conductivity=conductivity))
        assert summary["report"] == relative({"middle": length**2 / conductivity, "lost": 4 * length ** len(cells)})
        assert abs(summary["solver"]["iterations"] - usual) <= 1


@pytest.mark.parametrize("size", [1e-290, 1e-160, 1e160, 1e290])
def test_loads_whose_squares_are_out_of_range(lobatto, size):
    assert lobatto.solve(bar([5, 4], source=8 * size))["report"] == relative({"middle": size, "lost": 4 * size})
    assert lobatto.solve(bar([5, 4], source=0, temperature=size))["report"]["middle"] == relative(size)


@pytest.mark.parametrize(("conductivity", "source"), [(1e-30, 1e300), (0.01, 1e308)])
def test_a_temperature_beyond_double_precision(lobatto, conductivity, source):
    assert "too large" in only_error(lobatto.run(bar([1000], conductivity=conductivity, source=source)), 2)


def two_layers(cells, contrast):
    """The good conductor, on the left, is held at 1 and the far side at 0."""
    case = bar(cells, source=0, conductivity=f"x < 0.5 ? {contrast} : 1")
    case["boundaries"] = [{"groups": "xmin", "temperature": 1}, {"groups": "xmax", "temperature": 0}]
    case["report"] = {"inside": {"probe": "temperature", "at": [0.8] * len(cells)}, "lost": {"heat_flow": "xmax"}}
    return case


@pytest.mark.parametrize("choice", [*(settings(solver__preconditioner=name) for name in PRECONDITIONERS), PETSC])
@pytest.mark.parametrize("cells", [[2], [4, 3, 3]])
def test_the_poor_conductor_is_resolved_at_a_contrast_of_1e12(lobatto, cells, choice):
    summary = outcome(lobatto, two_layers(cells, 1e12), *choice)
    assert summary["report"] == relative({"inside": 0.4, "lost": 2}, 1e-4)


def test_a_penalty_in_place_of_a_fixed_temperature(lobatto):
    summary = outcome(lobatto, bar([6, 5], 3, convection={"coefficient": 1e14, "ambient": 2}))
    assert summary["report"]["middle"] == relative(3, 1e-5)


def test_a_floating_good_conductor(lobatto):
    case = bar([4, 3, 3], conductivity="abs(x - 0.5) < 0.25 ? 1e12 : 1")
    assert outcome(lobatto, case, ranks=2)["report"] == relative({"middle": 0.75, "lost": 4})


@pytest.mark.parametrize("preconditioner", ["multigrid", "jacobi"])
@pytest.mark.parametrize("contrast", [1e16, 1e20, 1e24, 1e30])
def test_beyond_double_precision_it_is_right_or_fails_with_a_summary(lobatto, contrast, preconditioner):
    case = bar([8], conductivity=f"abs(x - 0.5) < 0.25 ? {contrast} : 1")
    summary = outcome(lobatto, case, *settings(solver__preconditioner=preconditioner))
    assert summary["status"] == "diverged" or summary["report"] == relative({"middle": 0.75, "lost": 4})


def test_coefficients_beyond_fp32_hand_over_to_fp64(lobatto):
    summary = outcome(lobatto, two_layers([4, 3], 1e50))
    assert ["FP64" in reason for reason in summary["fallbacks"]] == [True]
    assert summary["report"] == relative({"inside": 0.4, "lost": 2}, 1e-4)


@pytest.mark.parametrize("coefficient", [1e-4, 1e-8, 1e-12])
@pytest.mark.parametrize("cells", [[50], [4, 4, 4]])
def test_weak_convection_alone(lobatto, cells, coefficient):
    summary = outcome(lobatto, bar(cells, 3, convection={"coefficient": coefficient, "ambient": 0}))
    assert summary["report"] == relative({"middle": 1 + 4 / coefficient, "lost": 4})


@pytest.mark.parametrize("coefficient", [1e-16, 1e-22, 1e-40])
@pytest.mark.parametrize("choice", [[], [*PETSC, "--", "-ksp_type", "preonly", "-pc_type", "lu"]])
def test_numerically_singular_problems_are_right_or_fail(lobatto, coefficient, choice):
    case = bar([5, 4], 3, convection={"coefficient": coefficient, "ambient": 0}) | {"solver": {"max_iterations": 300}}
    summary = outcome(lobatto, case, *choice)
    assert summary["status"] == "diverged" or summary["report"]["middle"] == relative(4 / coefficient, 1e-4)


def test_a_bar_of_many_cells(fast_lobatto):
    summary = outcome(fast_lobatto, bar([100_000]))
    assert summary["report"] == relative({"middle": 1, "lost": 4})
    assert summary["solver"]["iterations"] <= 100


@pytest.mark.parametrize(
    ("key", "value", "name"),
    [
        ("materials__0__conductivity", "0.9 - x", "conductivity"),
        ("materials__0__conductivity", "sqrt(0.9 - x)", "conductivity"),
        ("materials__0__conductivity", [[1, "x / 0.9"], ["x / 0.9", 1]], "conductivity"),
        ("materials__0__reaction", "0.9 - x", "reaction"),
        ("materials__0__source", "x > 0.9 ? 1 / (y - y) : 0", "source"),
        ("boundaries__1", {"groups": "ymax", "heat_flux": "log(0.9 - x)"}, "heat_flux"),
        ("boundaries__1", {"groups": "ymax", "convection": {"coefficient": "0.9 - x", "ambient": 0}}, "coefficient"),
        ("boundaries__1", {"groups": "ymax", "convection": {"coefficient": 1, "ambient": "sqrt(0.9 - x)"}}, "ambient"),
    ],
)
def test_a_bad_coefficient_is_named_with_its_point(lobatto, key, value, name):
    message = only_error(lobatto.run(bar([6, 2]), *settings(**{key: value}), ranks=2), 2)
    assert name in message
    assert 0.9 <= float(re.search(r" at \(([^,]+),", message).group(1)) <= 1


def test_a_bad_coefficient_that_only_a_coarse_level_meets(lobatto):
    process = lobatto.run(bar([1, 1], 4, conductivity="(x - 0.5)^2 - 1e-4"))
    assert "conductivity" in only_error(process, 2)
    assert "FP32" not in process.stderr
