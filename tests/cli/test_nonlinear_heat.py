"""Steady heat with coefficients that depend on the temperature, and radiation."""

import math

import pytest
from cases import root_of, unit_mesh, with_solution
from runner import CONFIGS, only_error, settings
from thermal import STEFAN_BOLTZMANN, bar, ends, jointed_mesh


def kirchhoff(mesh, degree):
    """With k = 1 + T^2, T + T^3 / 3 is what diffuses."""
    t, slope = "sin(x + 2 * y)", "cos(x + 2 * y)"
    case = with_solution(mesh, degree, t, f"5 * {t} * (1 + {t}^2 - 2 * {slope}^2) + {t}^3 - T^3", "1 + T^2")
    return case | {"output": {"fields": []}}


@pytest.mark.parametrize("kind, degree", [("quad", 3), ("tri", 2)])
def test_rates_in_space(lobatto, kind, degree):
    meshes = (unit_mesh(lobatto.folder, kind, n, 0.05) for n in (4, 8))
    coarse, fine = (lobatto.solve(kirchhoff(mesh, degree))["errors"] for mesh in meshes)
    assert math.log2(coarse["l2"] / fine["l2"]) == pytest.approx(degree + 1, abs=0.25)
    assert math.log2(coarse["h1"] / fine["h1"]) == pytest.approx(degree, abs=0.25)


def test_newton_is_quadratic_with_every_term(lobatto):
    """One slope that is missing from the Jacobian makes it linear."""
    tensor = [["2 + T^2", "0.5 * sin(T)", 0], ["0.5 * sin(T)", "exp(T / 2)", 0.1], [0, 0.1, "1 + T * x"]]
    case = {
        "mesh": jointed_mesh(lobatto.folder, "mixed", 2, warp=0.08),
        "stefan_boltzmann": 1,
        "materials": [
            {"groups": "left", "conductivity": tensor, "source": "9 * cos(T)"},
            {"groups": "right", "conductivity": {"table": [[-9, 1], [9, 19]]}, "reaction": "3 * T^2"},
        ],
        "boundaries": [
            {"groups": "xmin", "temperature": "3 + y"},
            {"groups": "joint", "resistance": "1 / (1 + T^2)"},
            {"groups": "xmax", "radiation": {"emissivity": "1 / (1 + T^2)", "ambient": "0.1 * T^2"}},
            {"groups": "xmax", "heat_flux": "-sin(T)", "convection": {"coefficient": "1 + T^2", "ambient": "T / 3"}},
        ],
        "solver": {"rtol": 1e-13},
    }
    residuals = lobatto.solve(case)["solver"]["newton_residuals"]
    tail = [(a, b) for a, b in zip(residuals, residuals[1:]) if a < 1e-2 and b > 1e-13]
    assert len(tail) >= 2 and len(residuals) <= 8
    assert all(b < 20 * a * a for a, b in tail), residuals


@pytest.mark.parametrize("zero, ambient, guess", [(0, 300, None), (-273.15, -273.15, None), (0, 300, 1e5)])
def test_radiation_alone_carries_the_heat_away(lobatto, zero, ambient, guess):
    """At an ambient of absolute zero the Jacobian is singular; a wild guess must not loosen the tolerance."""
    loads = [{"groups": "xmin", "heat_flux": 4000}]
    loads.append({"groups": "xmax", "radiation": {"emissivity": 0.8, "ambient": ambient}})
    report = {"skin": {"min": "temperature"}, "core": {"max": "temperature"}, "lost": {"heat_flow": "xmax"}}
    case = bar(3, 2, {"conductivity": 20}, loads, absolute_zero=zero, report=report)
    skin = zero + (4000 / 0.8 / STEFAN_BOLTZMANN + (ambient - zero) ** 4) ** 0.25
    found = lobatto.solve(case, *(settings(solver__initial=guess) if guess else []))["report"]
    assert found == pytest.approx({"skin": skin, "core": skin + 200, "lost": 4000}, rel=1e-7)


def test_natural_convection_has_no_slope_at_the_ambient(lobatto):
    cooling = {"groups": "boundary", "convection": {"coefficient": "1.3 * abs(T - 20)^(1/3)", "ambient": 20}}
    case = bar(2, 2, {"conductivity": 5, "power": 200}, [cooling], report={"skin": {"min": "temperature"}})
    assert lobatto.solve(case)["report"]["skin"] == pytest.approx(20 + (100 / 1.3) ** 0.75, rel=1e-7)


def test_a_steep_conductivity_needs_the_line_search(lobatto):
    case = bar(40, 4, {"conductivity": "exp(T)"}, ends(0, 4), report={"out": {"heat_flow": "xmin"}})
    case["solver"] = {"initial": 0}
    assert lobatto.solve(case)["report"]["out"] == pytest.approx(math.exp(4) - 1, rel=1e-6)


def test_a_source_that_rises_with_the_temperature(lobatto):
    """Bratu's problem, whose closed form has a root for factors up to 3.51."""
    case = bar(6, 5, {"conductivity": 1, "source": "3 * exp(T)"}, ends(0, 0), report={"peak": {"max": "temperature"}})
    theta = root_of(lambda x: x - math.sqrt(6) * math.cosh(x / 4), 0, 4)
    assert lobatto.solve(case)["report"]["peak"] == pytest.approx(2 * math.log(math.cosh(theta / 4)), rel=1e-7)
    message = only_error(lobatto.run(case, *settings(materials__0__source="4 * exp(T)")), 3)
    assert "Newton" in message and "solver.initial" in message
    assert lobatto.summary()["status"] == "diverged"


def test_heat_balances(lobatto):
    case = {
        "mesh": {"box": {"cells": [3, 2, 2], "warp": 0.1}},
        "stefan_boltzmann": 0.5,
        "materials": [{"conductivity": "1 + T^2", "source": "7 - 2 * T"}],
        "boundaries": [
            {"groups": ["xmin", "ymin"], "temperature": "1 + sin(5 * z) / 2"},
            {"groups": ["xmax", "ymin"], "radiation": {"emissivity": "0.5 + y / 3", "ambient": 0.3}},
        ],
        "solver": {"rtol": 1e-12},
        "report": {name: {"heat_flow": name} for name in ("xmin", "ymin", "xmax")},
    }
    case["report"]["held"] = {"integral": "temperature"}
    report = lobatto.solve(case, ranks=3)["report"]
    assert report["xmin"] + report["ymin"] + report["xmax"] == pytest.approx(7 - 2 * report["held"], rel=1e-9)


@pytest.mark.parametrize("solver", [{"krylov": "petsc"}, {"preconditioner": "none"}, {"preconditioner": "amg"}])
def test_other_solvers(lobatto, solver):
    """With no preconditioner GMRES restarts many times."""
    changes = settings(solver=solver | {"max_iterations": 9000})
    report = lobatto.solve(CONFIGS / "nonlinear-bar.yaml", *changes)["report"]
    assert report["middle"] == pytest.approx(58.11388301, rel=1e-6)


def test_gmres_solves_a_linear_problem_as_cg_does(lobatto):
    by_cg, by_gmres = (lobatto.solve(CONFIGS / "nafems-t4.yaml", *settings(solver__krylov=k)) for k in ("cg", "gmres"))
    assert by_gmres["report"] == pytest.approx(by_cg["report"], rel=1e-6)
    assert by_gmres["solver"]["iterations"] <= by_cg["solver"]["iterations"]


@pytest.mark.parametrize(
    "material, loads, status, words",
    [
        ({"conductivity": "1 - T"}, ends(2, 4), 2, ["conductivity is -2 at", "T = 3"]),
        ({"conductivity": 1, "source": "sqrt(T)"}, ends(-2, 0), 2, ["with T = -1, source is not finite at"]),
        ({"conductivity": "1 - T", "source": 9}, ends(0, 0), 3, ["Newton", "conductivity is -"]),
        ({"conductivity": 1}, [{"groups": "xmin", "radiation": {"emissivity": 1, "ambient": -5}}], 2, ["-273.15"]),
    ],
)
def test_a_coefficient_out_of_its_range_is_named(lobatto, material, loads, status, words):
    message = only_error(lobatto.run(bar(4, 2, material, loads)), status)
    assert all(word in message for word in words), message


def test_an_ambient_that_follows_the_surface_gives_the_first_guess(lobatto):
    cooling = {"groups": "xmax", "convection": {"coefficient": 5, "ambient": "300 + 0.1 * (T - 300)"}}
    loads = [{"groups": "xmin", "heat_flux": 10}, cooling]
    case = bar(8, 2, {"conductivity": "300 / T"}, loads, report={"skin": {"min": "temperature"}})
    assert lobatto.solve(case)["report"]["skin"] == pytest.approx(300 + 10 / 4.5, rel=1e-9)


@pytest.mark.parametrize("guess", [{}, {"initial": 100}])
def test_a_body_with_no_load_takes_the_temperature_of_its_surroundings(lobatto, guess):
    case = {"mesh": {"box": {"cells": [4, 1, 1], "upper": [1, 0.1, 0.1]}}, "absolute_zero": -273.15, "solver": guess}
    case["materials"] = [{"conductivity": 1}]
    case["boundaries"] = [{"groups": "xmax", "radiation": {"emissivity": 1, "ambient": 205}}]
    case["report"] = {"peak": {"max": "temperature"}}
    summary = lobatto.solve(case)
    assert summary["report"]["peak"] == pytest.approx(205, rel=1e-12)
    assert summary["solver"]["newton_iterations"] <= 20
