"""Von Mises plasticity, against closed forms, limit loads, and a return mapping of the tests' own."""

import math
import re

import numpy as np
import pytest
from cases import DIMENSIONS, box, root_of, unit_mesh
from runner import CONFIGS, history, only_error, settings
from scrambled_cube import scrambled_cube
from solids import LAMBDA, MU, POISSON, YOUNG, in_vtk_order, linear, mesh_with_gmsh, ring, solid

ESTIMATES = False

CURVE = [[0, 1], [0.002, 1], [0.004, 1.6], [0.02, 1.9]]  # a plateau, and then a steep rise
METAL = {"yield": {"table": CURVE, "of": "plastic_strain"}, "hardening": 7, "kinematic_hardening": 11}
SPACES = pytest.mark.parametrize("plane", [None, "strain", "stress", "axisymmetric"])


def step_of_metal(strain, plastic, summed):
    """Radial return. Gives the stress, the plastic strain and its equivalent."""
    trial = LAMBDA * np.trace(strain) * np.eye(3) + 2 * MU * (strain - plastic)
    relative = trial - np.trace(trial) / 3 * np.eye(3) - 2 / 3 * 11 * plastic
    equivalent = math.sqrt(1.5) * np.linalg.norm(relative)

    def excess(flow):
        return equivalent - (3 * MU + 11) * flow - np.interp(summed + flow, *zip(*CURVE)) - 7 * (summed + flow)

    flow = root_of(excess, 0, 1) if excess(0) > 0 else 0
    change = 1.5 * flow * relative / equivalent
    return trial - 2 * MU * change, plastic + change, summed + flow


def metal_along(strains, plane):
    """The stress, the strain and the equivalent plastic strain after each step."""
    plastic, summed = np.zeros((3, 3)), 0
    across = np.diag([0, 0, 1])
    for strain in strains:
        if plane == "stress":
            thinning = root_of(lambda z: step_of_metal(strain + z * across, plastic, summed)[0][2, 2], -1, 1)
            strain = strain + thinning * across
        stress, plastic, summed = step_of_metal(strain, plastic, summed)
        yield stress, strain, summed


def in_space(case, plane):
    return case | ({"plane": plane} if plane else {})


def seeded_gradients(plane, count):
    gradients = np.random.default_rng(count).uniform(-0.012, 0.012, (count, 3, 3))
    if plane:
        gradients[:, 2] = gradients[:, :, 2] = 0
    if plane == "axisymmetric":  # only a swelling is uniform
        gradients[:, 0, 1] = gradients[:, 1, 0] = 0
        gradients[:, 2, 2] = gradients[:, 0, 0]
    return gradients


UNIFORM = {
    "stress": {"mean": "stress"},
    "strain": {"mean": "strain"},
    "least": {"min": "plastic_strain"},
    "most": {"max": "plastic_strain"},
    "peak": {"max": "stress_xy"},
    "equivalent": {"mean": "von_mises"},
}


def check_patch(lobatto, mesh, plane, degree=2, **options):
    gradient = 2 * seeded_gradients(plane, 1)[0]
    given = [linear(row[: 2 if plane else 3]) for row in gradient[: 2 if plane else 3]]
    report = UNIFORM | {"energy": {"energy": "all"}}
    case = solid(mesh, [{"groups": "boundary", "displacement": given}], report, METAL, degree=degree)
    summary = lobatto.solve(in_space(case, plane), **options)
    ((stress, strain, summed),) = metal_along([(gradient + gradient.T) / 2], plane)
    found, count = summary["report"], 4 if plane else 6
    assert summed > 0
    assert found["stress"] == pytest.approx(in_vtk_order(stress)[:count], abs=1e-9)
    assert found["strain"] == pytest.approx(in_vtk_order(strain)[:count], abs=1e-11)
    assert [found["least"], found["most"], found["peak"]] == pytest.approx([summed, summed, stress[0, 1]], abs=1e-9)
    density = ((1 + POISSON) * np.sum(stress**2) - POISSON * np.trace(stress) ** 2) / 2 / YOUNG
    assert found["energy"] == pytest.approx(density * (math.pi if plane == "axisymmetric" else 1), rel=1e-8)


@pytest.mark.parametrize("kind", [kind for kind in DIMENSIONS if kind != "line"])
def test_distorted_cells_of_every_shape_pass_the_patch_test(lobatto, kind):
    plane = "strain" if DIMENSIONS[kind] == 2 else None
    check_patch(lobatto, unit_mesh(lobatto.folder, kind, 2, 0.1), plane, ranks=2 if kind == "mixed" else 1)


@pytest.mark.parametrize("kind, plane, degree", [("tri", "stress", 1), ("tri", "axisymmetric", 2), ("hex", None, 1)])
def test_the_patch_test_in_other_spaces_and_degrees(lobatto, kind, plane, degree):
    check_patch(lobatto, unit_mesh(lobatto.folder, kind, 3, 0.1), plane, degree)


@pytest.mark.parametrize("shape", ["tet", "hex"])
def test_curved_cells_pass_the_patch_test(lobatto, shape):
    check_patch(lobatto, scrambled_cube(lobatto.folder, shape, 2, 0.08, curved=True), None)


@SPACES
def test_a_seeded_path_of_strains(lobatto, plane):
    gradients, n = seeded_gradients(plane, 6), 2 if plane else 3
    given = [
        " + ".join(f"max(0, 1 - abs(t - {k + 1})) * ({linear(each[row, :n])})" for k, each in enumerate(gradients))
        for row in range(n)
    ]
    case = solid(box(*[1] * n), [{"groups": "boundary", "displacement": given}], UNIFORM, METAL)
    lobatto.solve(in_space(case, plane) | {"analysis": "quasistatic", "time": {"end": 6, "step": 1}})
    rows = history(lobatto)
    expected = list(metal_along((gradients + gradients.transpose(0, 2, 1)) / 2, plane))
    assert rows["most"][1:] == pytest.approx([summed for _, _, summed in expected], abs=1e-10)
    assert rows["peak"][1:] == pytest.approx([stress[0, 1] for stress, _, _ in expected], abs=1e-9)
    deviators = [stress - np.trace(stress) / 3 * np.eye(3) for stress, _, _ in expected]
    assert rows["equivalent"][1:] == pytest.approx([math.sqrt(1.5) * np.linalg.norm(s) for s in deviators], abs=1e-9)


def test_the_cycles_and_nafems_nl1(lobatto):
    lobatto.solve(CONFIGS / "uniaxial-cycle.yaml")
    assert history(lobatto)["stress"][4::4] == pytest.approx([363.6364, -661.1570, 904.5830], abs=1e-4)
    lobatto.solve(CONFIGS / "uniaxial-cycle.yaml", *settings(parameters__isotropic=0, parameters__kinematic=20000))
    assert history(lobatto)["stress"][4::4] == pytest.approx([363.6364, -363.6364, 363.6364], abs=1e-4)
    lobatto.solve(CONFIGS / "nafems-nl1.yaml")
    stresses = history(lobatto)["stress"][100::100]
    assert stresses == pytest.approx([5, 5.862, 5.482, 6.3614, 6.6353, 7.3131, 4.1896, 5.6235], rel=3e-3)
    assert stresses == pytest.approx([5, 5.862, 5.482, 6.362, 6.640, 7.322, 4.230, 5.673], rel=0.015)  # as published


def beam(plane, material, load, kind=None, **others):
    """A short cantilever, or a ring that is clamped at its bore."""
    n = 2 if plane else 3
    mesh = box(*[3, 2, 1][:n], lower=[1, 0, 0][:n], upper=[3, 1, 1][:n], warp=0.05, **({"shape": kind} if kind else {}))
    boundaries = [{"groups": "xmin", "displacement": 0}, {"groups": "ymax", "pressure": load}]
    report = {"tip": {"min": "displacement_y"}, "peak": {"max": "von_mises"}, "energy": {"energy": "all"}}
    report |= {"held": {"reaction": "xmin"}, "flow": {"max": "plastic_strain"}}
    return in_space(solid(mesh, boundaries, report, material, **others), plane)


def numbers_of(summary):
    return np.hstack(list(summary["report"].values()))


@pytest.mark.parametrize("plane, kind", [(None, "tet"), ("strain", "tri"), ("stress", "tri")])
def test_until_it_yields_a_body_is_the_linear_one(lobatto, plane, kind):
    heated = {"expansion": 1e-4, "temperature": "x"}
    expected = numbers_of(lobatto.solve(beam(plane, heated, 0.01, kind, degree=3)))
    summary = lobatto.solve(beam(plane, heated | METAL, 0.01, kind, degree=3))
    assert numbers_of(summary) == pytest.approx(expected, rel=1e-9, abs=1e-12)
    assert summary["report"]["flow"] == 0


@SPACES
def test_newton_converges_quadratically(lobatto, plane):
    material = {"yield": "1 + 0.1 * x", "hardening": 5, "kinematic_hardening": "3 * x"}
    summary = lobatto.solve(beam(plane, material, 0.25))
    assert summary["report"]["flow"] > 0.01
    residuals = summary["solver"]["newton_residuals"]
    tail = [residual for residual in residuals if 1e-12 < residual < 1e-3]
    assert len(residuals) <= 12 and len(tail) <= 3
    for before, after in zip(tail, tail[1:]):
        assert after <= 100 * before**2


@pytest.mark.parametrize("plane", [None, "stress"])
def test_a_heated_bar_between_walls_yields_and_is_left_in_tension(lobatto, plane):
    n = 2 if plane else 3
    material = {"yield": {"table": [[0, 1], [100, 0.6]]}, "expansion": 1e-4}
    material["temperature"] = {"table": [[0, 0], [1, 100], [2, 0]], "of": "t"}
    walls = [{"groups": ["xmin", "xmax", "ymin", "zmin"][: n + 1], "symmetry": True}]
    report = {"stress": {"mean": "stress_xx"}, "flow": {"mean": "plastic_strain"}, "zz": {"mean": "strain_zz"}}
    case = solid(box(*[1] * n), walls, report, material, analysis="quasistatic", time={"end": 2, "step": 0.5})
    lobatto.solve(in_space(case, plane))
    rows = history(lobatto)
    assert [rows["stress"][2], rows["stress"][4]] == pytest.approx([-0.6, 1])
    assert [rows["flow"][2], rows["flow"][4]] == pytest.approx([0.007, 0.009])
    assert rows["zz"][2] == pytest.approx(0.01 + POISSON * 0.003 + 0.007 / 2)


@pytest.mark.parametrize("elastic", [{"young": 100, "poisson": 0}, {"young": [100, 50, 50], "poisson": 0, "shear": 30}])
def test_an_elastic_material_beside_one_that_yields(lobatto, elastic):
    """Two layers are stretched together. The elastic one is heated."""
    boundaries = [{"groups": ["xmin", "ymin"], "symmetry": True}, {"groups": "xmax", "displacement": {"x": 0.03}}]
    report = {"pull": {"reaction": "xmax"}, "peak": {"max": "von_mises"}, "least": {"min": "von_mises"}}
    mesh = box(2, 2) | {"groups": {"upper": {"cells": "y > 0.5"}}}
    case = solid(mesh, boundaries, report, {"yield": 1}, plane="stress")
    case["materials"].insert(0, elastic | {"groups": "upper", "expansion": 0.01, "temperature": 1})
    found = lobatto.solve(case, ranks=3)["report"]
    assert [found["pull"][0], found["peak"], found["least"]] == pytest.approx([1.5, 2, 1])


def limit_of(lobatto, case, *arguments, **options):
    message = only_error(lobatto.run(case, *arguments, **options), 3)
    assert lobatto.summary()["status"] == "diverged" and "collapse" in message
    return float(re.search(r"beyond (\S+) times", message)[1])


def tube(folder, pressure, degree, **cells):
    boundaries = [{"groups": ["start", "end"], "symmetry": True}, {"groups": "inner", "pressure": pressure}]
    report = {"flow": {"max": "plastic_strain"}, "peak": {"max": "von_mises"}}
    steel = {"young": 210000, "yield": 240}
    mesh = ring(folder, 2, 2, quarters=1, **cells)
    return solid(mesh, boundaries, report, steel, plane="strain", degree=degree, solver={})


@pytest.mark.parametrize("cells", [{"across": 3}, {"size": 0.35}], ids=["quad", "tri"])
def test_a_thick_cylinder_collapses_at_its_limit(lobatto, cells):
    assert 250 * limit_of(lobatto, tube(lobatto.folder, 250, 3, **cells)) == pytest.approx(192.0906, rel=1e-3)
    assert max(history(lobatto)["peak"]) == pytest.approx(240, rel=1e-12)


def test_a_thick_cylinder_first_yields_at_its_bore(lobatto):
    def report_at(pressure):
        return lobatto.solve(tube(lobatto.folder, pressure, 4, along=6, across=8))["report"]

    assert report_at(103.5) == pytest.approx({"flow": 0, "peak": 240 * 103.5 / 103.7503}, rel=5e-4)
    assert report_at(106)["flow"] > 0


def test_a_cylinder_that_is_unloaded_keeps_the_stresses_of_autofrettage(lobatto):
    """Unloading is elastic, so it takes Lame's stresses away. A nearly incompressible tube has a closed form."""
    front, shear = 1.4, 240 / math.sqrt(3)
    pressure = shear * (1 - front**2 / 4 + 2 * math.log(front))
    case = tube(lobatto.folder, {"table": [[0, 0], [1, pressure], [2, 0]], "of": "t"}, 3, across=5)
    case["materials"][0]["poisson"] = 0.4999
    case["report"] = {"hoop": {"probe": "stress_yy", "at": [1.1, 0]}, "out": {"probe": "displacement_x", "at": [2, 0]}}
    summary = lobatto.solve(case | {"analysis": "quasistatic", "time": {"end": 2, "step": 0.5}})
    assert summary["solver"]["rejected_steps"] == 0
    rows = history(lobatto)
    hoop = shear * (1 + front**2 / 4 + 2 * math.log(1.1 / front))
    assert rows["hoop"][2::2] == pytest.approx([hoop, hoop - pressure / 3 * (1 + 4 / 1.1**2)], abs=0.5)
    assert rows["out"][2] == pytest.approx(shear * front**2 / (4 * 70000), rel=2e-3)


def test_a_sudden_load_on_a_mass_overshoots_into_flow(lobatto):
    """The mass stops once the bar has stored and spent all the work of the load."""
    supports = [{"groups": ["xmin", "ymin"], "symmetry": True}]
    material = {"yield": 1, "density": 1e-6, "poisson": 0}
    mesh = box(1, 1, upper=[1, 0.01])  # thin, so that the masses hardly move sideways
    case = solid(mesh, supports, {"flow": {"mean": "plastic_strain"}}, material, plane="stress")
    case["boundaries"].append({"groups": "xmax", "traction": [0.8, 0]})
    case["points"] = [{"at": [1, y], "mass": 0.005} for y in (0, 0.01)]
    lobatto.solve(case | {"analysis": "transient", "degree": 1, "time": {"end": 0.6, "step": 0.005}})
    assert history(lobatto)["flow"][-1] == pytest.approx((0.8 - 0.5) / 200 / (1 - 0.8), rel=0.01)


def test_the_temperature_may_come_from_an_earlier_stage(lobatto):
    def heated(temperature):
        material = {"yield": "1 - 0.5 * T", "expansion": 0.01, "temperature": temperature, "reference_temperature": 0}
        return beam("strain", material, 0.05)

    expected = lobatto.solve(heated("y"), output="alone")
    warm = {"name": "warm", "physics": "heat", "materials": [{"conductivity": 1}], "report": {}}
    warm["boundaries"] = [{"groups": "boundary", "temperature": "y"}]
    case = heated("T")
    case["stages"] = [warm, {"name": "strain"} | {key: case.pop(key) for key in ("physics", "report")}]
    assert expected["report"]["flow"] > 0
    assert numbers_of(lobatto.solve(case)) == pytest.approx(numbers_of(expected), rel=1e-8, abs=1e-10)


@pytest.mark.parametrize("force", [1.001, 1e4])
def test_a_bar_that_flows_all_at_once_never_passes_its_limit(lobatto, force):
    boundaries = [{"groups": ["xmin", "ymin", "zmin"], "symmetry": True}, {"groups": "xmax", "force": [force, 0, 0]}]
    case = solid(box(1, 1, 1), boundaries, material={"yield": 1}, degree=1, solver={})
    assert 0.9998 < force * limit_of(lobatto, case) < 1.0001


@pytest.mark.parametrize("dimension, quads, degree", [(2, 1, 1), (2, 1, 2), (2, 0, 2), (3, 0, 2)])
def test_prandtls_punch_reaches_its_limit(lobatto, dimension, quads, degree):
    text = f"quads = {quads}; thickness = {0.1 * (dimension - 2)};\n" + (CONFIGS / "prandtl-punch.geo").read_text()
    mesh_with_gmsh(lobatto.folder, dimension, text)
    case = (CONFIGS / "prandtl-punch.yaml").read_text().replace("prandtl-punch.msh", "part.msh")
    options = settings(degree=degree, mesh__refine=2 - degree, output__fields=[])
    lobatto.solve(case.replace("plane: strain", "") if dimension == 3 else case, *options)
    forces = np.array(history(lobatto)["force_y"]) / (-0.1 if dimension == 3 else -1)
    assert forces[-1] == pytest.approx(2 + math.pi, rel=0.04)
    assert forces[-1] - forces[-3] < 0.003 * forces[-1]


@pytest.mark.parametrize("kind, degree", [("tet", 3), ("hex", 2)])
def test_fast_kernels_and_multigrid_agree_with_the_reference(fast_lobatto, kind, degree):
    case = beam(None, METAL, 0.2, kind, degree=degree, solver={"rtol": 1e-10, "preconditioner": "direct"})
    expected = numbers_of(fast_lobatto.solve(case, backend="cpu/ref"))
    case["solver"]["preconditioner"] = "multigrid"
    assert numbers_of(fast_lobatto.solve(case, ranks=2)) == pytest.approx(expected, rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_restart_has_the_history(lobatto, ranks):
    solver = {"load_steps": 30, "deterministic": True, "rtol": 1e-11}
    case = beam("strain", METAL, 0.3, solver=solver, degree=3)
    whole = lobatto.solve(case, output="whole")
    with lobatto.start(case) as process:
        next(line for line in process.stdout if "15 at load" in line)
        process.terminate()
        process.communicate()
    assert process.returncode == 5 and history(lobatto)["flow"][-1] > 0
    restarted = lobatto.solve(case, "--restart", ranks=ranks)
    assert numbers_of(restarted) == pytest.approx(numbers_of(whole), rel=1e-9, abs=1e-10)
    if ranks == 1:
        assert history(lobatto) == history(lobatto, "whole")


@pytest.mark.parametrize(
    "material, others, words",
    [
        ({"yield": 0}, {}, "yield"),
        ({"yield": "x - 2"}, {}, "yield is -"),
        ({"yield": 1, "hardening": "x - 2"}, {}, "may not soften"),
        ({"hardening": 1}, {}, "yield"),
        ({"yield": {"table": [[0, 2], [1, 1]], "of": "plastic_strain"}}, {}, "the stress falls to 1"),
        ({"yield": {"table": [[0.002, 1]], "of": "plastic_strain"}}, {}, "starts at a plastic strain of 0.002"),
        ({"yield": 1, "young": {"table": [[0, 1]], "of": "plastic_strain"}}, {}, "cannot be of"),
        ({"yield": 1, "young": [1, 2, 3], "poisson": 0, "shear": 1}, {}, "plasticity does not work with orthotropy"),
        ({"yield": 1}, {"physics": "hyperelasticity"}, "plasticity does not work with hyperelasticity"),
        ({"yield": 1, "poisson": 0.5}, {}, "less than 0.5"),
        ({"yield": 1}, {"degree": 1}, "tri cells of degree 1"),
    ],
)
def test_what_cannot_be_solved_is_refused(lobatto, material, others, words):
    case = beam("strain", material, 0.1, "tri") | {"report": {}} | others
    assert words in only_error(lobatto.run(case), 2)
