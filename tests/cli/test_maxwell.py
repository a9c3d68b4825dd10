"""physics: maxwell, against exact fields and eigenvalues."""

import math
import re

import pytest
from cases import cube, unit_mesh
from runner import only_error, settings
from scrambled_cube import scrambled_cube

ESTIMATES = False

WALL = [{"groups": "boundary", "tangential": [0, 0, 0]}]
SWIRL = ["sin(2*y + z)", "sin(2*z + x)", "sin(2*x + y)"]  # no divergence; curl curl makes it 5 times as large
BUBBLE = ["sin(pi*y) * sin(pi*z)", "sin(pi*z) * sin(pi*x)", "sin(pi*x) * sin(pi*y)"]  # likewise, 2 pi^2 times
SLOPE = ["cos(x) * exp(y)", "sin(x) * exp(y)", "z"]  # a gradient


def magnetic(mesh, degree, materials, boundaries=WALL, **more):
    case = {"mesh": mesh, "physics": "maxwell", "degree": degree, "materials": materials, "boundaries": boundaries}
    return case | {"report": {"energy": {"energy": "all"}}, "output": {"fields": []}} | more


def manufactured(mesh, degree, reaction):
    exact = [f"{a} + {reaction} * {b}" for a, b in zip(SWIRL, SLOPE)]
    current = [f"2.5 * {a} + {reaction} * ({b})" for a, b in zip(SWIRL, exact)]
    material = {"permeability": 2, "reaction": reaction, "current_density": current}
    boundaries = [{"groups": "boundary", "tangential": exact}]
    return magnetic(mesh, degree, [material], boundaries, exact=exact, solver={"rtol": 1e-9})


def cavity(mesh, degree, count, boundaries=WALL):
    return magnetic(
        mesh, degree, [{"permeability": 0.5, "permittivity": 2}], boundaries, analysis="modal", modes={"count": count}
    )


def projection(process):
    """How many harmonic fields the log counts, and the share of the source that went."""
    assert process.returncode == 0, process.stderr
    count, share = re.search(r"(\d+) harmonic fields? removed (\S+)", process.stdout).groups()
    return int(count), float(share)


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize("shape", ["hex", "tet"])
def test_rates(lobatto, shape, degree):
    sizes = {1: (4, 8), 2: (3, 5)}.get(degree, (2, 3) if shape == "hex" else (3, 4))
    meshes = (scrambled_cube(lobatto.folder, shape, n, 0.05, curved=degree % 2 == 0) for n in sizes)
    coarse, fine = (lobatto.solve(manufactured(mesh, degree, 3))["errors"] for mesh in meshes)
    for norm in ("l2", "h1"):
        assert math.log(coarse[norm] / fine[norm], sizes[1] / sizes[0]) == pytest.approx(degree, abs=0.3)


@pytest.mark.parametrize("shape, degree, reaction", [("hex", 2, 3), ("tet", 3, 0)])
def test_ranks_agree(lobatto, shape, degree, reaction):
    case = manufactured(scrambled_cube(lobatto.folder, shape, 2, 0.05), degree, reaction) | {"solver": {"rtol": 1e-12}}
    case["report"] |= {name: {"probe": name, "at": [0.3, 0.6, 0.2]} for name in ("potential", "flux_density")}
    alone, *others = (lobatto.solve(case, ranks=ranks) for ranks in (1, 2, 3, 4))
    assert alone["errors"]["l2"] < 0.1
    for summary in others:
        assert summary["dofs"] == alone["dofs"]
        assert summary["errors"] == pytest.approx(alone["errors"], rel=1e-7)
        for name, value in alone["report"].items():
            assert summary["report"][name] == pytest.approx(value, rel=1e-8)


@pytest.mark.parametrize("shape", ["hex", "tet"])
def test_a_uniform_field_is_exact(lobatto, shape):
    exact = ["z - y", "2 * x", "3 * y"]
    case = magnetic(
        scrambled_cube(lobatto.folder, shape, 2, 0.1),
        2,
        [{"permeability": 4}],
        [{"groups": "boundary", "tangential": [7, 7, 7]}, {"groups": "boundary", "tangential": exact}],
        solver={"rtol": 1e-12},
        exact=exact,
    )
    case["report"] |= {name: {"probe": name, "at": [0.3, 0.6, 0.2]} for name in ("potential", "flux_density")}
    case["report"]["least"] = {"min": "flux_density_magnitude"}
    summary = lobatto.solve(case)
    assert max(summary["errors"].values()) < 1e-10
    report = summary["report"]
    assert report["potential"] + report["flux_density"] == pytest.approx([-0.4, 0.6, 1.8, 3, 1, 3])
    assert [report["energy"], report["least"]] == pytest.approx([19 / 8, math.sqrt(19)])


def test_a_gradient_in_the_source_is_removed_and_measured(lobatto):
    slope = [" * ".join(f"{'cos' if b == a else 'sin'}(pi*{b})" for b in "xyz") for a in "xyz"]
    current = [f"{a} + 2 * {b}" for a, b in zip(BUBBLE, slope)]  # their squares integrate to 3/4 and 3/2
    mesh = cube(2)
    process = lobatto.run(magnetic(mesh, 3, [{"permeability": 1, "current_density": current}]))
    assert projection(process) == (0, pytest.approx(math.sqrt(2 / 3), abs=1e-3))
    assert "does not flow in closed loops" in process.stderr
    assert lobatto.summary()["report"]["energy"] == pytest.approx(3 / (16 * math.pi**2), rel=1e-3)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_current_between_two_walls_needs_a_way_back(lobatto, ranks):
    mesh = {"box": {"cells": [2, 2, 2], "shape": "tet"}}
    ends = [{"groups": ["zmin", "zmax"], "tangential": [0, 0, 0]}]
    material = {"permeability": 1, "current_density": [0, 0, "2 * x"]}  # the mean goes, and leaves H = x^2 - x
    assert projection(lobatto.run(magnetic(mesh, 3, [material], ends), ranks=ranks)) == (1, 0.866)
    assert lobatto.summary()["report"]["energy"] == pytest.approx(1 / 60, rel=1e-9)

    material["current_density"] = [0, 0, 1]
    assert projection(lobatto.run(magnetic(mesh, 3, [material], ends), ranks=ranks)) == (1, 1)
    assert lobatto.summary()["report"]["energy"] == 0


def test_a_conductor_in_air(lobatto):
    exact = [0, 0, "x < 0.5 ? x^2 : x - 0.25"]
    mesh = scrambled_cube(lobatto.folder, "hex", 4, volume_of=lambda i, j, k: 1 if i < 2 else 2)
    conductor = {"groups": 1, "permeability": 1, "reaction": 50, "current_density": [0, 0, "50 * x^2 - 2"]}
    boundaries = [{"groups": "boundary", "tangential": exact}]
    by_groups = [conductor, {"permeability": 1}]
    by_formula = [
        {"permeability": 1, "reaction": "x < 0.5 ? 50 : 0", "current_density": [0, 0, "x < 0.5 ? 50 * x^2 - 2 : 0"]}
    ]
    for materials in (by_groups, by_formula):
        summary = lobatto.solve(magnetic(mesh, 2, materials, boundaries, exact=exact))
        assert max(summary["errors"].values()) < 1e-6
        assert summary["solver"]["iterations"] <= 30


def test_a_weak_reaction_is_announced(lobatto):
    current = [f"2 * pi^2 * {a}" for a in BUBBLE]
    case = magnetic(cube(2), 2, [{"permeability": 1, "reaction": 1e-7, "current_density": current}])
    assert lobatto.run(case).returncode == 0
    assert "multigrid runs in FP64" in lobatto.summary()["fallbacks"][0]
    assert lobatto.summary()["report"]["energy"] == pytest.approx(3 * math.pi**2 / 4, rel=0.02)


def with_iron(mesh, degree, jump, reaction):
    current = ["y - 0.5", "0.5 - x", 1]
    materials = [{"groups": 1, "permeability": jump}, {"permeability": 1}]
    return magnetic(mesh, degree, [each | {"reaction": reaction, "current_density": current} for each in materials])


def iron_core(folder, shape, n):
    inner = [i for i in range(n) if n <= 4 * i + 2 < 3 * n]
    return scrambled_cube(folder, shape, n, 0.05, volume_of=lambda *at: 1 if set(at) <= set(inner) else 2)


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize("shape", ["hex", "tet"])
def test_iterations(lobatto, shape, degree):
    mesh = iron_core(lobatto.folder, shape, 8 if degree == 1 else 4 if degree == 2 else 3)
    for jump, reaction in [(1000, 0), (1000, 3)]:
        summary = lobatto.solve(with_iron(mesh, degree, jump, reaction))
        assert summary["solver"]["relative_residual"] <= 1e-8
        assert summary["solver"]["iterations"] <= 30


def test_the_device_cycle(lobatto, standin):
    case = with_iron(iron_core(lobatto.folder, "hex", 6), 1, 1000, 3)
    summary = standin.solve(case, backend="hip/ref", ranks=2)
    assert summary["solver"]["iterations"] <= 30
    assert summary["report"] == pytest.approx(lobatto.solve(case)["report"], rel=1e-6)


def test_no_zero_mode_around_a_hole_or_between_walls(lobatto):
    ends = [{"groups": ["zmin", "zmax"], "tangential": [0, 0, 0]}]
    plates = lobatto.solve(cavity({"box": {"cells": [2, 2, 2], "shape": "tet"}}, 3, 4, ends), ranks=2)
    assert plates["eigenvalues"] == pytest.approx([math.pi**2 * n for n in (1, 1, 2, 2)], rel=5e-3)

    ring = scrambled_cube(lobatto.folder, "hex", 3, volume_of=lambda i, j, k: None if i == j == 1 else 1)
    coaxial = lobatto.solve(cavity(ring, 2, 3))["eigenvalues"]
    assert min(coaxial) > 5 and any(value == pytest.approx(math.pi**2, rel=2e-3) for value in coaxial)  # the TEM mode
    assert min(lobatto.solve(cavity(ring, 2, 1, boundaries=[]))["eigenvalues"]) > 5


@pytest.mark.parametrize(
    "change, words",
    [
        ({"mesh": {"box": {"cells": [2, 2]}}}, "has quad cells"),
        ({"degree": 7}, "too high for edge elements"),
        ({"quadrature": 2}, "Use at least 3"),
        ({"solver__preconditioner": "amg"}, "does not work on edge elements"),
        ({"solver__smoother": "schwarz"}, "does not work on edge elements"),
        ({"materials__0__current_density": [1, 0]}, "needs 3 components"),
        ({"materials__0__permeability": "x - 0.5"}, "permeability is -"),
        ({"materials__0__reaction": "x - 0.5"}, "reaction is -"),
        ({"materials__0__current_density": [0, "log(x - 0.5)", 0]}, "is not finite at"),
        ({"boundaries__0__tangential": [0, "1 / x", 0]}, "is not finite at"),
        ({"analysis": "modal", "materials__0": {"permeability": 1, "permittivity": 1, "reaction": 1}}, "is not 0"),
    ],
)
def test_refusals(lobatto, change, words):
    case = magnetic(cube(2), 2, [{"permeability": 1}])
    assert words in only_error(lobatto.run(case, *settings(**change)), 2)


def test_prisms_are_refused(lobatto):
    case = magnetic(unit_mesh(lobatto.folder, "mixed", 2), 1, [{"permeability": 1}])
    assert "tet or hex cells" in only_error(lobatto.run(case, ranks=2), 2)


@pytest.mark.parametrize("shape, shift, ranks", [("tet", 1e7, 1), ("hex", 1e4, 1), ("hex", 1e7, 3)])
def test_a_constant_added_to_the_potential_changes_no_field(lobatto, shape, shift, ranks):
    """A slab of current, whose flux density is x - 1/2."""
    walls = [{"groups": ["xmin", "xmax", "zmin", "zmax"], "tangential": [0, 0, shift]}]
    case = magnetic(unit_mesh(lobatto.folder, shape, 2), 2, [{"permeability": 1, "current_density": [0, 0, 1]}], walls)
    case["report"]["most"] = {"max": "flux_density_magnitude"}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx({"energy": 1 / 24, "most": 0.5}, rel=1e-5)
