"""Large deformation of axisymmetric and of spinning bodies, against solutions in one dimension."""

import math
import re

import numpy
import pytest
from cases import box, root_of
from rubbers import MATERIALS, MOONEY, NEO, body, cauchy_of, energy_of, radial_solution
from runner import CONFIGS, only_error
from solids import mesh_with_gmsh

ESTIMATES = False

RING = {"file": str(CONFIGS / "lame-cylinder.msh")}  # a quarter, with radii 1 and 2
TUBE = box(4, 1, lower=[1, 0], upper=[2, 0.5])
ENDS = {"groups": ["ymin", "ymax"], "displacement": {"y": 0}}


def revolved(mesh, material, boundaries, degree=2, **report):
    return body(mesh, material, boundaries, "axisymmetric", degree, **report)


def radii_and_hoop_stresses(lobatto, case, hoop="stress_zz", **options):
    """As radial_solution() lists them, along the x axis from 1 to 2."""
    rest = [0] * (1 if "plane" in case else 2)
    report = {f"{field}{r}": {"probe": field, "at": [r, *rest]} for field in ("displacement_x", hoop) for r in (1, 2)}
    summary = lobatto.solve(case | {"report": report}, **options)
    return numpy.add(list(summary["report"].values()), [1, 2, 0, 0]), summary


def check_quadratic_convergence(summary):
    tail = [residual for residual in summary["solver"]["newton_residuals"] if residual < 1e-2]
    assert 2 <= sum(residual > 1e-11 for residual in tail) <= 4
    for before, after in zip(tail, tail[1:]):
        assert after <= 30 * before**2 + 1e-11


@MATERIALS
def test_an_inflated_tube_that_is_hot_inside(lobatto, material):
    heated = material | {"expansion": 0.1, "temperature": "2 - x"}
    case = revolved(TUBE, heated, [ENDS, {"groups": "xmin", "pressure": 0.3}], 5)
    found, summary = radii_and_hoop_stresses(lobatto, case)
    exact = radial_solution(material, (1, 2), pressure=0.3, swelling=lambda r: 1.2 - 0.1 * r)
    assert exact[0] > 1.3
    assert found[:2] == pytest.approx(exact[:2], rel=1e-8)
    assert found[2:] == pytest.approx(exact[2:], rel=1e-4)
    check_quadratic_convergence(summary)


def test_an_inflated_sphere(lobatto):
    boundaries = [{"groups": "planes", "symmetry": True}, {"groups": "inner", "pressure": 0.6}]
    found, _ = radii_and_hoop_stresses(lobatto, revolved(RING, NEO, boundaries, 4), ranks=3)
    exact = radial_solution(NEO, (1, 2), is_sphere=True, pressure=0.6)
    assert exact[0] > 1.2
    assert found[:2] == pytest.approx(exact[:2], rel=1e-5)
    assert found[2:] == pytest.approx(exact[2:], rel=2e-3)


@pytest.mark.parametrize("seed, material, shape", [(0, NEO, "quad"), (1, MOONEY, "tri")])
def test_a_stretched_rod_under_pressure_is_uniform_up_to_its_axis(lobatto, seed, material, shape):
    stretch, pressure, lift = numpy.random.default_rng(seed).uniform([1.2, 0.1, 10], [1.8, 0.3, 100]).tolist()
    boundaries = [
        {"groups": ["ymin", "ymax"], "displacement": {"y": f"{lift} + {stretch - 1} * y"}},
        {"groups": "xmax", "pressure": pressure},
    ]
    report = {name: {"probe": name, "at": [0, 0.3]} for name in ("stress", "strain")}
    report |= {"least": {"min": "stress_zz"}, "most": {"max": "stress_zz"}, "pull": {"reaction": "ymax"}}
    found = lobatto.solve(revolved(box(2, 3, shape=shape, warp=0.1), material, boundaries, **report))["report"]
    across = root_of(lambda s: cauchy_of(material, numpy.diag([s, stretch, s]))[0, 0] + pressure, 0.3, 1.5)
    f = numpy.diag([across, stretch, across])
    stress = cauchy_of(material, f).diagonal()
    assert found["stress"] == pytest.approx([*stress, 0], abs=1e-9)
    assert found["strain"] == pytest.approx([*(f.diagonal() ** 2 - 1) / 2, 0], abs=1e-9)
    assert [found["least"], found["most"]] == pytest.approx([-pressure, -pressure], abs=1e-9)
    assert found["pull"][1] == pytest.approx(math.pi * across**2 * stress[1], rel=1e-9)
    assert found["energy"] == pytest.approx(math.pi * energy_of(material, f).real, rel=1e-9)


def test_tiny_strains_give_linear_elasticity(lobatto):
    boundaries = [{"groups": "ymin", "displacement": 0}, {"groups": ["xmax", "ymax"], "pressure": "1e-14 * (1 + x)"}]
    loads = {"expansion": 1e-14, "temperature": "y", "body_force": [1e-14, 0]}
    report = {"tip": {"max": "displacement_magnitude"}, "stress": {"mean": "tresca"}}
    case = revolved(box(2, 2), MOONEY | loads, boundaries, **report)
    linear = lobatto.solve(case | {"physics": "elasticity", "materials": [NEO | loads]})["report"]
    assert lobatto.solve(case)["report"] == pytest.approx(linear, rel=1e-10, abs=0)


def test_a_bonded_bush_equals_its_revolved_mesh(lobatto):
    def answers(mesh, plane, supports):
        rest = [] if plane else [0]
        loads = [{"groups": "ymin", "displacement": 0}, {"groups": "xmin", "pressure": "0.3 * y"}]
        report = {"held": {"reaction": "ymin"}, "tip": {"probe": "displacement", "at": [1, 1, *rest]}}
        report["stress"] = {"probe": "stress", "at": [1.3, 0.7, *rest]}
        material = MOONEY | {"body_force": [0, -0.2, *rest], "expansion": 0.1, "temperature": "y"}
        found = lobatto.solve(body(mesh, material, supports + loads, plane, 3, **report))["report"]
        share = 1 if plane else 1 / 200
        return [found["energy"] / share, found["held"][1] / share, *found["tip"][:2], *found["stress"][:4]]

    text = """
        Point(1) = {1, 0, 0};
        e[] = Extrude {1, 0, 0} { Point{1}; Layers{1}; };
        f[] = Extrude {0, 1, 0} { Curve{e[1]}; Layers{2}; Recombine; };
        s[] = Extrude {{0, 1, 0}, {0, 0, 0}, Pi / 100} { Surface{f[1]}; Layers{1}; Recombine; };
        Physical Volume("bush") = {s[1]};
        Physical Surface("near") = {f[1]};
        Physical Surface("far") = {s[0]};
        Physical Surface("ymin") = {s[2]};
        Physical Surface("xmin") = {s[5]};
        Mesh.ElementOrder = 3;
    """
    planes = [{"groups": name, "symmetry": True} for name in ("near", "far")]
    wedge = answers(mesh_with_gmsh(lobatto.folder, 3, text), None, planes)
    assert wedge[2] > 0.15
    assert answers(box(1, 2, lower=[1, 0], upper=[2, 1]), "axisymmetric", []) == pytest.approx(wedge, rel=1e-5)


def test_a_clamped_disc_buckles_at_its_critical_strain(lobatto):
    critical = 3.8317060**2 * 0.01**2 / 12  # from the first zero of Bessel's J1
    squeezed = {"groups": "xmax", "displacement": [-1.5 * critical, 0]}
    case = revolved(box(4, 1, upper=[1, 0.01]), {"young": 1, "poisson": 0}, [squeezed], 3) | {"solver": {}}
    message = only_error(lobatto.run(case), 3)
    assert "buckles" in message
    assert float(re.search(r"beyond (\S+) times", message)[1]) == pytest.approx(1 / 1.5, rel=2e-3)


@pytest.mark.parametrize("plane", ["axisymmetric", "strain"])
def test_a_spinning_tube_is_loaded_at_its_deformed_radius(lobatto, plane):
    material = NEO | {"density": 2}
    if plane == "axisymmetric":
        case = revolved(TUBE, material, [ENDS], 5) | {"spin": {"rate": 0.35}}
    else:
        case = body(RING, material, [{"groups": "planes", "symmetry": True}], plane, 4)
        case["spin"] = {"rate": 0.35, "axis": [0, 0, 1], "through": [0, 0, 0]}
    hoop = "stress_zz" if plane == "axisymmetric" else "stress_yy"
    found, summary = radii_and_hoop_stresses(lobatto, case, hoop, ranks=2)
    exact = radial_solution(NEO, (1, 2), spin=2 * 0.35**2)
    assert exact[0] > 1.3
    assert found[:2] == pytest.approx(exact[:2], rel=1e-5)
    assert found[2:] == pytest.approx(exact[2:], rel=1e-3)
    check_quadratic_convergence(summary)


def test_the_supports_carry_the_weight_and_the_spin_of_the_deformed_body(lobatto):
    draw = numpy.random.default_rng(3)
    axis, through, gravity, shift = draw.uniform(-1, 1, (4, 3))
    at = [0.9, 0.3, 0.6]
    report = {"held": {"reaction": "xmin"}, "mean": {"mean": "displacement"}, "at": {"probe": "displacement", "at": at}}
    case = body(box(2, 1, 1), MOONEY | {"density": 0.1}, [{"groups": "xmin", "displacement": shift.tolist()}], **report)
    case |= {"gravity": gravity.tolist(), "spin": {"rate": 0.8, "axis": axis.tolist(), "through": through.tolist()}}
    summary = lobatto.solve(case | {"points": [{"at": at, "mass": 0.05}]}, ranks=2)
    found = summary["report"]
    first_moment = 0.1 * (0.5 - through + found["mean"]) + 0.05 * (at - through + found["at"])
    outward = first_moment - axis * (axis @ first_moment) / (axis @ axis)
    assert found["held"] == pytest.approx(-0.15 * gravity - 0.8**2 * outward, rel=1e-9)
    check_quadratic_convergence(summary)


@pytest.mark.parametrize("backend", ["cpu", "hip/gen"])
def test_fused_kernels_agree_with_the_reference(standin, backend):
    boundaries = [{"groups": "ymin", "displacement": 0}, {"groups": ["xmax", "ymax"], "pressure": "0.1 * x"}]
    case = revolved(box(3, 5, warp=0.1), NEO | {"density": 1}, boundaries, 1) | {"spin": {"rate": 1}}
    expected = standin.solve(case, backend="cpu/ref")
    found = standin.solve(case, backend=backend)
    assert found["report"] == pytest.approx(expected["report"], rel=1e-10)
    assert found["solver"]["newton_iterations"] == expected["solver"]["newton_iterations"]
