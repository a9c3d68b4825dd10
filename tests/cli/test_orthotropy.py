"""Orthotropic solids, and properties that depend on the temperature."""

import math

import numpy as np
import pytest
from cases import box, unit_mesh
from runner import only_error
from solids import YOUNG, in_vtk_order, linear, ring, rotation, solid

ESTIMATES = False

PAIRS = [(0, 1), (1, 2), (0, 2)]
PLY = {"young": [140, 10, 12], "poisson": [0.3, 0.4, 0.25], "shear": [5, 3.5, 6]}
CLAMP = {"groups": "xmin", "displacement": 0}


def close(expected):
    return pytest.approx(expected, rel=1e-7, abs=1e-8)


def elastic_strain(material, turn, stress):
    """By the engineering constants' definitions. The columns of `turn` are the material's axes."""
    own = turn.T @ stress @ turn
    strain = np.diag(np.diag(own) / material["young"])
    for (i, j), poisson, shear in zip(PAIRS, material["poisson"], material["shear"]):
        strain[j, j] -= poisson * own[i, i] / material["young"][i]
        strain[i, i] -= poisson * own[j, j] / material["young"][i]
        strain[i, j] = strain[j, i] = own[i, j] / (2 * shear)
    return turn @ strain @ turn.T


def random_material(random):
    bounds = {"young": (10, 30), "poisson": (-0.1, 0.3), "shear": (2, 10), "expansion": (0, 0.01)}
    return {key: random.uniform(low, high, 3).tolist() for key, (low, high) in bounds.items()}


def under_uniform_stress(mesh, dimension, material, stress, strain, **others):
    """One side has the exact displacement, and the others the exact traction."""
    boundaries = [{"groups": "xmin", "displacement": [linear(row[:dimension]) for row in strain[:dimension]]}]
    for side in ["xmax", "ymin", "ymax", "zmin", "zmax"][: 2 * dimension - 1]:
        traction = stress["xyz".index(side[0]), :dimension] * (1 if "max" in side else -1)
        boundaries.append({"groups": side, "traction": traction.tolist()})
    at = [0.8, 0.6, 0.3][:dimension]
    report = {name: {"probe": name, "at": at} for name in ("stress", "strain")} | {"energy": {"energy": "all"}}
    return solid(mesh, boundaries, report, material, **others)


@pytest.mark.parametrize(("seed", "shape", "warp", "ranks"), [(1, "hex", 0, 1), (2, "hex", 0.1, 3), (3, "tet", 0.1, 1)])
def test_any_material_under_any_uniform_stress(lobatto, seed, shape, warp, ranks):
    random = np.random.default_rng(seed)
    material, turn, stress = random_material(random), rotation(random.normal(size=3), 1), random.normal(size=(3, 3))
    stress += stress.T
    elastic = elastic_strain(material, turn, stress)
    strain = elastic + 5 * turn @ np.diag(material["expansion"]) @ turn.T
    axes = {"x": (2 * turn[:, 0]).tolist(), "y": (turn[:, 1] + turn[:, 0]).tolist()}
    material |= {"axes": axes, "temperature": 25, "reference_temperature": 20}
    case = under_uniform_stress(box(2, 2, 2, shape=shape, warp=warp), 3, material, stress, strain)
    found = lobatto.solve(case, ranks=ranks)["report"]
    assert found["stress"] == close(in_vtk_order(stress))
    assert found["strain"] == close(in_vtk_order(strain))
    assert found["energy"] == close(np.sum(stress * elastic) / 2)


@pytest.mark.parametrize(("plane", "shape"), [("stress", "quad"), ("strain", "tri")])
def test_off_axis_tension(lobatto, plane, shape):
    turn, stress, expansion = rotation([0, 0, 1], math.pi / 6), np.diag([2.0, 0, 0]), [-1e-3, 0.02, 0.03]
    thermal = turn @ np.diag(expansion) @ turn.T
    if plane == "strain":
        stress[2, 2] = -PLY["young"][2] * (elastic_strain(PLY, turn, stress) + thermal)[2, 2]
    strain = elastic_strain(PLY, turn, stress) + thermal
    material = PLY | {"axes": {"x": ["sqrt(3)", 1]}, "expansion": expansion, "temperature": 1}
    found = lobatto.solve(under_uniform_stress(box(2, 2, shape=shape), 2, material, stress, strain, plane=plane))
    assert found["report"]["stress"] == close(in_vtk_order(stress)[:4])
    assert found["report"]["strain"] == close(in_vtk_order(strain)[:4])


@pytest.mark.parametrize("kind", ["plane", "axisymmetric", "solid"])
def test_lekhnitskiis_cylinder(lobatto, kind):
    """A ring from r = 1 to 2, four times as stiff round its hoop, under an inner pressure of 1."""
    radial, hoop, axial, ratio = 10, 40, 7, 0.2
    material = {"young": [radial, hoop, axial], "poisson": [ratio, 0, 0], "shear": 3}
    loads = [{"groups": "inner", "pressure": 1}, {"groups": ["start", "end"], "symmetry": True}]
    at = [0.6, 0.8]
    if kind == "axisymmetric":
        mesh, at, others = box(4, 1, lower=[1, 0], upper=[2, 1]), [1, 0.5], {"plane": "axisymmetric"}
        material |= {"young": [radial, axial, hoop], "poisson": [0, 0, ratio]}
        loads = [{"groups": "xmin", "pressure": 1}, {"groups": "ymin", "symmetry": True}]
    else:
        mesh = ring(lobatto.folder, 2 if kind == "plane" else 3, order=4, along=4, across=4, quarters=1, layers=1)
        material["axes"] = {"cylindrical": {}} if kind == "solid" else {"x": ["x", "y"]}
        others = {"plane": "stress"} if kind == "plane" else {}
        if kind == "solid":
            at, loads = at + [0.2], loads + [{"groups": "bottom", "symmetry": True}]
    report = {"hoop": {"probe": "principal_1", "at": at}, "moved": {"probe": "displacement_magnitude", "at": at}}
    found = lobatto.solve(solid(mesh, loads, report, material, degree=4, **others))["report"]
    stress = 2 * (1 + 0.5**4) / (1 - 0.5**4)
    assert found["hoop"] == pytest.approx(stress, rel=1e-3)
    assert found["moved"] == pytest.approx(stress / hoop + ratio / radial, rel=1e-4)


def test_isotropic_constants_give_the_isotropic_answer_beside_other_materials(lobatto):
    mesh = unit_mesh(lobatto.folder, "mixed", 2, warp=0.1)
    other = {"groups": "1", "young": 50, "poisson": 0.2, "density": 1}
    plain = {"young": YOUNG, "poisson": 0.25, "density": 2}
    turned = plain | {"young": [YOUNG] * 3, "shear": YOUNG / 2.5, "axes": {"x": ["1 + y", "z", 1], "y": [0, 1, "x"]}}
    case = solid(mesh, [], analysis="modal", modes={"count": 9}, solver={"preconditioner": "direct"})
    first, second = (lobatto.solve(case | {"materials": [other, one]}, ranks=2) for one in (plain, turned))
    assert second["eigenvalues"] == close(first["eigenvalues"])


def test_the_fast_kernels_agree_with_the_reference(fast_lobatto):
    material = PLY | {"axes": {"x": [1, 2, 3], "y": [0, 1, 0]}, "expansion": [1e-3, 2e-3, 0], "temperature": "x * y"}
    report = {"energy": {"energy": "all"}, "tip": {"probe": "displacement", "at": [1, 1, 1]}}
    case = solid(box(5, 3, 3), [CLAMP, {"groups": "xmax", "force": [0, 0, 0.1]}], report, material)
    fast = fast_lobatto.solve(case | {"solver": {"preconditioner": "multigrid", "rtol": 1e-11}}, ranks=2)
    plain = fast_lobatto.solve(case, backend="cpu/ref")
    assert fast["solver"]["iterations"] < 30
    assert fast["report"] == {name: close(value) for name, value in plain["report"].items()}


@pytest.mark.parametrize("physics", ["elasticity", "hyperelasticity"])
def test_properties_follow_the_materials_temperature(lobatto, physics):
    """A bar whose temperature rises along it from 0 to 100, with a small pull."""
    material = {
        "young": {"table": [[0, 200], [100, 100]], "of": "T"},
        "poisson": 0,
        "expansion": "1e-12 * (1 + T / 50)",
        "temperature": "100 * x",
        "reference_temperature": 20,
    }
    loads = [{"groups": ["xmin", "ymin"], "symmetry": True}, {"groups": "xmax", "traction": [1e-8, 0]}]
    report = {"tip": {"mean": "displacement_x", "groups": "xmax"}}
    case = solid(box(4, 1, upper=[1, 1e-3]), loads, report, material, plane="stress", degree=4, physics=physics)
    found = lobatto.solve(case | {"solver": {}})["report"]["tip"]
    assert found == pytest.approx(1e-10 * math.log(2) + 1e-12 * (30 + 200 / 3 - 20), rel=1e-5, abs=0)


def test_an_orthotropic_material_takes_an_earlier_stages_temperature(lobatto):
    material = PLY | {"young": ["140 - T", 10, 12], "expansion": [1e-3, "1e-4 * T", 0], "reference_temperature": 20}
    report = {"energy": {"energy": "all"}, "stress": {"probe": "stress", "at": [0.3, 0.6]}}
    given = solid(box(2, 2), [CLAMP], report, material | {"temperature": "100 * x"}, plane="stress")
    ends = [{"groups": "xmin", "temperature": 0}, {"groups": "xmax", "temperature": 100}]
    stages = [
        {"name": "warm", "physics": "heat", "materials": [{"conductivity": 1}], "boundaries": ends},
        {"name": "strain", "materials": [material]} | {key: given[key] for key in ("physics", "boundaries", "report")},
    ]
    stages[1]["plane"] = "stress"
    staged = lobatto.solve({"stages": stages} | {key: given[key] for key in ("mesh", "solver", "output")}, ranks=2)
    assert staged["report"] == {name: close(value) for name, value in lobatto.solve(given)["report"].items()}


def test_modes_see_the_temperature(lobatto):
    material = {"young": "200 - T", "poisson": 0, "density": "T / 50", "temperature": 100, "expansion": 1e-3}
    walls = {"groups": ["ymin", "ymax"], "symmetry": True}
    case = solid(box(4, 1), [CLAMP, walls], {}, material, plane="strain", degree=5)
    found = lobatto.solve(case | {"analysis": "modal", "modes": {"count": 1}, "solver": {}})["eigenvalues"]
    assert found == close([50 * (math.pi / 2) ** 2])


@pytest.mark.parametrize(
    ("material", "others", "message"),
    [
        ({"young": [1, 2, 3]}, {}, "an orthotropic material needs shear"),
        (PLY | {"young": [1, 2]}, {}, "3 entries"),
        (PLY | {"young": [10, 140, 12]}, {}, "not positive definite\n"),
        (PLY | {"poisson": [0.3, "2 * x", 0.25]}, {}, "not positive definite at ("),
        (PLY | {"shear": [5, "T", 6], "temperature": -1}, {}, "shear is -1"),
        (PLY | {"axes": {"x": [1, 0, 0]}}, {}, "needs y as well"),
        (PLY | {"axes": {"x": [1, 1, 0], "y": [2, 2, 0]}}, {}, "span no plane"),
        (PLY | {"axes": {"x": ["x", "x", 0], "y": [2, 2, 0]}}, {}, "span no plane at ("),
        ({"axes": {"cylindrical": {}}}, {}, "is isotropic"),
        (PLY, {"physics": "hyperelasticity"}, "cannot be orthotropic"),
        ({"young": "200 - T"}, {}, "young depends on T, but its material has no temperature"),
        ({"expansion": 1}, {}, "needs temperature"),
        ({"young": "200 - T", "temperature": "400 * x"}, {}, "young is -"),
    ],
)
def test_bad_materials(lobatto, material, others, message):
    case = solid(box(1, 1, 1), [CLAMP, {"groups": "xmax", "force": [1, 0, 0]}], {}, material, **others)
    assert message in only_error(lobatto.run(case), 2)
