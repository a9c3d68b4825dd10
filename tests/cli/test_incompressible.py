"""Nearly and fully incompressible materials, which get a pressure unknown."""

import math
import re

import numpy
import pytest
from cases import DIMENSIONS, box, unit_mesh
from rubbers import NEO, assert_quadratic, body, cauchy_of, energy_of, radial_solution
from runner import only_error
from solids import linear, solid

ESTIMATES = False

SHAPES = [kind for kind in DIMENSIONS if kind != "line"]
RUBBER = {"model": "mooney-rivlin", "c10": 0.3, "c01": 0.2}
FILLED = {"model": "yeoh", "c10": 0.5, "c20": -0.05, "c30": 0.1}


def with_sides(mesh, dimension=3):
    """`left` and `right` are the ends along x, and `rest` is all but the right one."""
    across = "y * (1 - y)" + " * z * (1 - z)" * (dimension == 3)
    sides = {"left": "x < 1e-9", "right": "x > 1 - 1e-9", "rest": f"x * {across} < 1e-9"}
    return mesh | {"groups": {name: {"faces": where} for name, where in sides.items()}}


def swirl(folder, kind, n, degree):
    """u = a sin(k . x) with a . k = 0 and mu = 1, and a mean normal stress of cos(2 x + y). It is free on x = 1."""
    dimension = DIMENSIONS[kind]
    a, k = numpy.array([1, -1.5, 0])[:dimension], numpy.array([1.5, 1, -2])[:dimension]
    phase, shear = linear(k), numpy.outer(a, k) + numpy.outer(k, a)
    force = [f"{a[i] * (k @ k)} * sin({phase}) + {2 - i} * sin(2 * x + y)" for i in range(dimension)]
    traction = [f"{shear[i, 0]} * cos({phase}) + {int(i == 0)} * cos(2 * x + y)" for i in range(dimension)]
    exact = [f"{amplitude} * sin({phase})" for amplitude in a]
    boundaries = [{"groups": "rest", "displacement": exact}, {"groups": "right", "traction": traction}]
    material = {"young": 3, "poisson": 0.5, "body_force": force}
    mesh = with_sides(unit_mesh(folder, kind, n, 0.05), dimension)
    case = solid(mesh, boundaries, {"stress": {"mean": "stress"}}, material, degree=degree, exact=exact, solver={})
    return case | ({"plane": "strain"} if dimension == 2 else {})


@pytest.mark.parametrize("kind, degree", [*((kind, degree) for kind in SHAPES for degree in (1, 2)), ("tri", 4)])
def test_every_shape_converges_at_its_full_rate(lobatto, kind, degree):
    n = 4 if DIMENSIONS[kind] == 2 else 2
    coarse = lobatto.solve(swirl(lobatto.folder, kind, n, degree))
    fine = lobatto.solve(swirl(lobatto.folder, kind, 2 * n, degree), ranks=3 if (kind, degree) == ("mixed", 1) else 1)
    assert math.log2(coarse["errors"]["h1"] / fine["errors"]["h1"]) > degree - 0.3
    tension = (math.cos(2) + math.cos(1) - math.cos(3) - 1) / 2
    assert sum(fine["report"]["stress"][:3]) / 3 == pytest.approx(tension, abs=(2 * n) ** -degree)


def test_iterations_grow_neither_with_the_bulk_modulus_nor_with_the_mesh(lobatto):
    for n, poisson in (4, 0.49), (4, 0.499999), (16, 0.5):
        case = swirl(lobatto.folder, "quad", n, 3) | {"solver": {"preconditioner": "multigrid"}}
        case["materials"][0]["poisson"] = poisson
        assert lobatto.solve(case)["solver"]["iterations"] <= 40


def test_a_bent_beam_has_its_stress(lobatto):
    boundaries = [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "force": [0, -1]}]
    report = {"tip": {"probe": "displacement_y", "at": [10, 0.5]}, "stress": {"probe": "stress", "at": [5.2, 1]}}
    case = solid(box(10, 2, upper=[10, 1]), boundaries, report, {"young": 1000, "poisson": 0.4999}, plane="strain")
    found = lobatto.solve(case | {"solver": {}})["report"]
    assert found["stress"][:3] == pytest.approx([28.8, 0, 14.4], abs=0.01 * 28.8)
    assert found["tip"] == pytest.approx(-2.98, rel=0.02)  # the cells are coarse for the singular corners


@pytest.mark.parametrize("poisson, degree, ranks", [(0.5, 2, 3), (0.48, 1, 1)])
def test_the_pressure_jumps_between_materials(lobatto, poisson, degree, ranks):
    """Four heated layers in plane strain, stretched along their length."""
    layers = [(3, poisson), (200, 0.3), (7, 0.4999), (1, 0.5)]
    groups = {f"layer{i}": {"cells": f"abs(y - {i + 0.5}) < 0.5"} for i in range(4)}
    boundaries = [{"groups": ["xmin", "ymin"], "symmetry": True}, {"groups": "xmax", "displacement": {"x": 0.01}}]
    report = {name: {"probe": "stress_xx", "at": [0.3, i + 0.9]} for i, name in enumerate(groups)}
    case = solid(box(3, 8, upper=[1, 4], shape="tri") | {"groups": groups}, boundaries, report, plane="strain")
    heated = {"expansion": 0.002, "temperature": 1}
    case["materials"] = [{"groups": name, "young": e, "poisson": nu} | heated for name, (e, nu) in zip(groups, layers)]
    case["report"] |= {"pull": {"reaction": "xmax"}, "energy": {"energy": "all"}}
    found = lobatto.solve(case | {"degree": degree}, ranks=ranks)["report"]
    stresses = [e * (0.01 - (1 + nu) * 0.002) / (1 - nu**2) for e, nu in layers]
    assert [found[name] for name in groups] == pytest.approx(stresses, rel=1e-8)
    assert found["pull"][0] == pytest.approx(sum(stresses), rel=1e-8)
    energies = [(0.008 * s - 0.002 * (nu * s - 0.002 * e)) / 2 for s, (e, nu) in zip(stresses, layers)]
    assert found["energy"] == pytest.approx(sum(energies), rel=1e-8)


def test_a_solid_cylinder_under_its_weight_in_a_cup(lobatto):
    """It does not move at all, so its stress is the pressure unknown alone."""
    boundaries = [{"groups": ["xmax", "ymin"], "displacement": [0, 0]}]
    material = {"poisson": 0.5, "body_force": [0, -2]}
    report = {"stress": {"probe": "stress", "at": [0, 0.25]}, "moves": {"max": "displacement_magnitude"}}
    found = lobatto.solve(solid(box(3, 3), boundaries, report, material, plane="axisymmetric"), ranks=2)["report"]
    assert found["stress"] == pytest.approx([-1.5, -1.5, -1.5, 0], abs=1e-9)
    assert found["moves"] < 1e-11


def test_an_enclosed_body_needs_a_bulk_modulus(lobatto):
    squeezed = [{"groups": "boundary", "displacement": ["-1e-6 * x", 0, 0]}]
    case = solid(box(2, 2, 2), squeezed, {"s": {"mean": "stress_yy"}}, {"young": 3, "poisson": 0.5})
    assert "pressure is undetermined" in only_error(lobatto.run(case, ranks=2), 2)
    case["materials"][0]["poisson"] = nu = 0.4999999
    assert lobatto.solve(case)["report"]["s"] == pytest.approx(-3e-6 * nu / (1 + nu) / (1 - 2 * nu), rel=1e-6)


@pytest.mark.parametrize(
    "material, plane, degree",
    [(FILLED, None, 2), (RUBBER, "stress", 2), (FILLED, "axisymmetric", 3), ({"young": 3, "poisson": 0.5}, None, 1)],
)
def test_an_incompressible_bar_keeps_its_volume(lobatto, material, plane, degree):
    s = 1.6
    planes = {None: ["xmin", "ymin", "zmin"], "stress": ["xmin", "ymin"], "axisymmetric": "ymin"}
    rollers = {"groups": planes[plane], "symmetry": True}
    mesh = box(2, 2, warp=0.1) if plane else box(2, 2, 1, shape="tet")
    report = {"stress": {"max": "stress_yy"}, "side": {"min": "displacement_x"}, "pull": {"reaction": "ymax"}}
    case = body(mesh, material, [rollers, {"groups": "ymax", "displacement": {"y": s - 1}}], plane, degree, **report)
    found = lobatto.solve(case)["report"]
    same, f = material if "c10" in material else {"c10": 0.5}, numpy.diag([s**-0.5, s, s**-0.5])
    stress, area = cauchy_of(same, f)[1, 1] - cauchy_of(same, f)[0, 0], math.pi if plane == "axisymmetric" else 1
    assert [found["stress"], found["side"]] == pytest.approx([stress, s**-0.5 - 1], rel=1e-7)
    assert found["pull"][1] == pytest.approx(area * stress / s, rel=1e-7)
    assert found["energy"] == pytest.approx(area * energy_of(same, f), rel=1e-7)


@pytest.mark.parametrize(
    "material",
    [RUBBER | {"bulk": 300}, {"young": 3, "poisson": 0.495}, {"model": "saint-venant", "young": 3, "poisson": 0.49}],
    ids=["mooney-rivlin", "neo-hookean", "saint-venant"],
)
def test_a_heated_tube_under_pressure(lobatto, material):
    mesh = box(4, 1, lower=[1, 0], upper=[2, 0.25])
    boundaries = [{"groups": ["ymin", "ymax"], "symmetry": True}, {"groups": "xmin", "pressure": 0.2}]
    report = {"bore": {"probe": "displacement_x", "at": [1, 0]}, "hoop": {"probe": "stress_zz", "at": [1, 0]}}
    heated = material | {"expansion": 0.002, "temperature": "x"}
    summary = lobatto.solve(body(mesh, heated, boundaries, "axisymmetric", 5, **report))
    bore, _, hoop, _ = radial_solution(material, (1, 2), pressure=0.2, swelling=lambda r: 1 + 0.002 * r)
    assert summary["report"]["bore"] == pytest.approx(bore - 1, rel=1e-6)
    assert summary["report"]["hoop"] == pytest.approx(hoop, rel=1e-3)


def cantilever(folder, material, degree=2):
    boundaries = [{"groups": "left", "displacement": [0, 0, 0]}, {"groups": "right", "traction": [0, 0.1, 0.15]}]
    report = {"s": {"probe": "stress_xx", "at": [0.3, 0.4, 0.7]}, "held": {"reaction": "left"}}
    case = body(with_sides(unit_mesh(folder, "mixed", 2, 0.05)), material, boundaries, None, degree, **report)
    return case | {"materials": [material | {"groups": 1}, NEO]}


@pytest.mark.parametrize("material", [FILLED, {"model": "saint-venant", "young": 3, "poisson": 0.499}])
def test_newton_converges_quadratically_beside_a_compressible_material(lobatto, material):
    assert_quadratic(lobatto.solve(cantilever(lobatto.folder, material), ranks=2))


def test_a_stopped_run_goes_on_on_other_ranks(lobatto):
    boundaries = [{"groups": "ymin", "displacement": [0, 0]}, {"groups": "ymax", "displacement": [0.5, -0.1]}]
    case = body(box(6, 4), RUBBER, boundaries, "strain", s={"probe": "stress_yy", "at": [0.4, 0.3]})
    case["solver"] = {"load_steps": 16, "deterministic": True}
    whole = lobatto.solve(case, output="whole")
    for ranks in 1, 3:
        with lobatto.start(case) as process:
            next(line for line in process.stdout if "2 at load" in line)
            process.terminate()
            process.communicate()
        assert lobatto.summary()["solver"]["steps"] < 16
        again = lobatto.solve(case, "--restart", ranks=ranks)
        assert again["report"] == pytest.approx(whole["report"], rel=0 if ranks == 1 else 1e-7, abs=0)


def test_an_incompressible_column_buckles_at_eulers_load(lobatto):
    depth = 0.04  # in plane strain, E I = L = 1
    boundaries = [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "force": [-4, 0]}]
    case = body(box(8, 1, upper=[1, depth]), {"young": 9 / depth**3, "poisson": 0.5}, boundaries, "strain", 3)
    message = only_error(lobatto.run(case | {"solver": {}}), 3)
    assert "buckles" in message
    assert 4 * float(re.search(r"beyond (\S+) times", message)[1]) == pytest.approx(math.pi**2 / 4, rel=0.02)


def test_modes_do_not_lock(lobatto):
    """Of a square that slides along its sides, and of a free one."""
    material = {"young": 3, "poisson": 0.4999999, "density": 1}
    case = solid(box(4, 4), [{"groups": "boundary", "symmetry": True}], {}, material, plane="strain", degree=3)
    case |= {"analysis": "modal", "modes": {"count": 4}, "solver": {}}
    shear_waves = [math.pi**2 * k for k in (2, 5, 5, 8)]
    assert lobatto.solve(case, ranks=2)["eigenvalues"] == pytest.approx(shear_waves, rel=2e-3)
    free = lobatto.solve(case | {"boundaries": [], "materials": [material | {"poisson": 0.5}]})["eigenvalues"]
    assert free[:3] == [0, 0, 0]
    assert free[3] > 5


def moving(mesh, boundaries, report, material, time):
    material = {"young": 3, "poisson": 0.5, "density": 1} | material
    return solid(mesh, boundaries, report, material, plane="strain", analysis="transient", time=time, solver={})


def test_a_short_time_step_takes_few_more_iterations_on_a_far_finer_mesh(lobatto):
    """A pressure on top of a cup spreads at once, as a harmonic function."""
    pushed = [{"groups": ["xmin", "xmax", "ymin"], "symmetry": True}, {"groups": "ymax", "pressure": "cos(pi * x)"}]
    report = {"s": {"probe": "stress_yy", "at": [0, 0.5]}}
    counts = []
    for n, ranks in (6, 1), (24, 2):
        summary = lobatto.solve(moving(box(n, n), pushed, report, {}, {"end": 3e-3, "step": 1e-3}), ranks=ranks)
        assert summary["report"]["s"] == pytest.approx(-math.cosh(math.pi / 2) / math.cosh(math.pi), rel=0.05)
        counts.append(summary["solver"]["iterations"])
    assert counts[1] < 1.5 * counts[0]


@pytest.mark.parametrize("poisson", [0.48, 0.5])
def test_a_damped_block_creeps(lobatto, poisson):
    pulled = [{"groups": ["xmin", "ymin"], "symmetry": True}, {"groups": "xmax", "traction": [1, 0]}]
    material, time = {"poisson": poisson, "density": 1e-6}, {"end": 1, "step": 0.05, "spectral_radius": 0}
    case = moving(box(2, 2), pulled, {"u": {"max": "displacement_x"}}, material, time) | {"damping": {"stiffness": 2}}
    assert lobatto.solve(case)["report"]["u"] == pytest.approx((1 - poisson**2) / 3 * (1 - math.exp(-0.5)), rel=1e-3)


@pytest.mark.parametrize("backend, physics", [("cpu", "hyperelasticity"), ("hip/gen", "elasticity")])
def test_fused_kernels_agree_with_the_reference(standin, backend, physics):
    boundaries = [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "ymax", "traction": [0.1, -0.05]}]
    case = body(box(5, 3, warp=0.1), {"young": 3, "poisson": 0.49}, boundaries, "strain", s={"mean": "stress_xx"})
    case |= {"physics": physics, "solver": {"rtol": 1e-11, "preconditioner": "direct"}}
    expected = standin.solve(case, backend="cpu/ref")
    assert standin.solve(case, backend=backend)["report"] == pytest.approx(expected["report"], rel=1e-9)
