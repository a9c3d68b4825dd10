"""Heat in bodies of revolution, against exact solutions and the revolved mesh."""

import math

import pytest
from cases import box, root_of, unit_mesh, with_solution
from mesh_files import run_gmsh
from runner import history, only_error
from thermal import STEFAN_BOLTZMANN, jointed_mesh

J0_ROOT = 2.404825557695773
CAPACITY = {"density": 1, "specific_heat": 1}


def revolved(mesh, degree, materials, boundaries, **more):
    case = {"mesh": mesh, "plane": "axisymmetric", "degree": degree, "materials": materials, "boundaries": boundaries}
    return case | {"solver": {"rtol": 1e-12}, "output": {"fields": []}} | more


@pytest.mark.parametrize("kind, ranks", [("quad", 1), ("tri", 3)])
def test_a_heated_rod_needs_no_condition_on_its_axis(lobatto, kind, ranks):
    radius, length, power, k, h = 0.5, 2, 30, 4, 7
    source = power / (math.pi * radius**2 * length)
    skin = 20 + source * radius / (2 * h)
    core = source * radius**2 / (4 * k)
    case = revolved(
        box(2, 3, upper=[radius, length], shape=kind),
        2,
        [{"conductivity": k, "power": power}],
        [{"groups": ["xmin", "xmax"], "convection": {"coefficient": h, "ambient": 20}}],
        report={
            "axis": {"probe": "temperature", "at": [0, 1]},
            "mean": {"mean": "temperature"},
            "end": {"mean": "temperature", "groups": "ymax"},
            "out": {"heat_flow": "xmax"},
            "through_axis": {"heat_flow": "xmin"},
            "flux": {"integral": "heat_flux_x", "groups": "xmax"},
            "energy": {"energy": "all"},
        },
    )
    exact = {"axis": skin + core, "mean": skin + core / 2, "end": skin + core / 2, "out": power, "through_axis": 0}
    exact |= {"flux": power, "energy": power * core / 4}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(exact, rel=1e-9, abs=1e-10)


@pytest.mark.parametrize("kind, degree", [("quad", 2), ("tri", 3)])
def test_errors_fall_at_the_full_rate_and_are_those_of_the_revolution(lobatto, kind, degree):
    exact, source = "exp(-x^2) * cos(y)", "(5 - 4 * x^2) * exp(-x^2) * cos(y)"
    errors = []
    for n in (4, 8):
        case = with_solution(unit_mesh(lobatto.folder, kind, n, 0.05), degree, exact, source)
        case["boundaries"][0]["groups"] = ["xmax", "ymin", "ymax"]
        errors.append(lobatto.solve(case | {"plane": "axisymmetric"})["errors"]["l2"])
    assert math.log2(errors[0] / errors[1]) == pytest.approx(degree + 1, abs=0.25)
    off_by_one = case | {"plane": "axisymmetric", "exact": exact + " + 1"}
    assert lobatto.solve(off_by_one)["errors"]["l2"] == pytest.approx(math.sqrt(math.pi), rel=1e-4)


@pytest.mark.parametrize("inner", [3, 3e12])
def test_a_joint_and_radiation_around_a_rod(lobatto, inner):
    """The second conductivity needs the accurate balance."""
    power, resistance = 400, 0.02
    skin = (power / (2 * math.pi * 0.8 * STEFAN_BOLTZMANN) + 300**4) ** 0.25
    # The outer conductivity is T / 100, whose integral falls with the logarithm of the radius.
    cold = math.sqrt(skin**2 + 200 * power / (2 * math.pi) * math.log(2))
    hot = cold + resistance * power / math.pi
    case = revolved(
        jointed_mesh(lobatto.folder, "quad", 2),
        8,
        [{"groups": "left", "conductivity": inner, "power": power}, {"groups": "right", "conductivity": "T / 100"}],
        [
            {"groups": "joint", "resistance": resistance},
            {"groups": "xmax", "radiation": {"emissivity": 0.8, "ambient": 300}},
        ],
        report={"peak": {"max": "temperature"}, "skin": {"min": "temperature"}, "out": {"heat_flow": "xmax"}},
    )
    exact = {"peak": hot + power / (4 * math.pi * inner), "skin": skin, "out": power}
    assert lobatto.solve(case, ranks=2)["report"] == pytest.approx(exact, rel=1e-7)


def test_fixed_faces_that_meet_share_the_flow(lobatto):
    exact = "x^2 - 2 * y^2"
    sides = ["xmin", "xmax", "ymin", "ymax"]
    case = revolved(box(3, 2), 2, [{"conductivity": 1}], [{"groups": sides[1:], "temperature": exact}])
    case["report"] = {side: {"heat_flow": side} for side in sides}
    flows = {"xmin": 0, "xmax": -4 * math.pi, "ymin": 0, "ymax": 4 * math.pi}
    assert lobatto.solve(case)["report"] == pytest.approx(flows, abs=1e-9)


def test_a_point_is_a_ring_and_powers_are_totals(lobatto):
    case = revolved(
        box(2, 2, lower=[1, 0], upper=[2, 1]),
        2,
        [{"conductivity": 1e7}],
        [{"groups": "ymax", "power": 4}, {"groups": "xmin", "convection": {"coefficient": 1, "ambient": 0}}],
        points=[{"at": [1.3, 0.4], "power": 6}, {"at": [1.7, 0.2], "conductance": 3, "ambient": 0}],
        report={"level": {"mean": "temperature"}, "in": {"heat_flow": "ymax"}},
    )
    assert lobatto.solve(case)["report"] == pytest.approx({"level": 10 / (3 + 2 * math.pi), "in": -4}, rel=1e-6)


def test_the_modes_of_a_cylinder(lobatto):
    case = revolved(box(2, 1), 7, [{"conductivity": 1} | CAPACITY], [{"groups": "xmax", "temperature": 0}])
    case |= {"analysis": "modal", "modes": {"count": 2}, "solver": {}}
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx([J0_ROOT**2, J0_ROOT**2 + math.pi**2], rel=1e-7)


def bessel(order, x):
    terms = ((-1) ** m * (x / 2) ** (2 * m + order) / math.factorial(m) / math.factorial(m + order) for m in range(30))
    return sum(terms)


@pytest.mark.parametrize("specific_heat", [1, "1 + 0 * t"])
def test_a_quenched_cylinder(lobatto, specific_heat):
    roots = [root_of(lambda x: bessel(0, x), low, low + 1) for low in (2, 5, 8, 11)]
    decays = [math.exp(-(root**2) * 0.2) for root in roots]
    case = revolved(
        box(3, 1),
        5,
        [{"conductivity": 1, "density": 1, "specific_heat": specific_heat}],
        [{"groups": "xmax", "temperature": 0}],
        analysis="transient",
        time={"end": 0.2, "tolerance": 1e-5, "initial": 1},
        report={"axis": {"probe": "temperature", "at": [0, 0.5]}, "out": {"heat_flow": "xmax"}},
    )
    axis = sum(2 * decay / (root * bessel(1, root)) for root, decay in zip(roots, decays))
    assert lobatto.solve(case)["report"] == pytest.approx({"axis": axis, "out": 4 * math.pi * sum(decays)}, rel=1e-3)


SECTION = """
Point(1) = {1, 0, 0}; Point(2) = {2, 0, 0}; Point(3) = {1.7, 1, 0}; Point(4) = {1, 0.8, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
Transfinite Curve{1:4} = 3; Transfinite Surface{1}; Recombine Surface{1};
"""


def test_it_equals_the_revolved_mesh(lobatto):
    """The 3D mesh is a sector, so narrow that its straight cells follow the circle."""
    run_gmsh(
        lobatto.folder,
        SECTION + 'Physical Surface("body") = {1}; Physical Curve("base") = {1}; Physical Curve("skin") = {2, 3};'
        'Mesh 2; Save "section.msh"; Delete Physicals;'
        "made[] = Extrude {{0, 1, 0}, {0, 0, 0}, Pi / 500} { Surface{1}; Layers{2}; Recombine; };"
        'Physical Volume("ring") = {made[1]}; Physical Surface("foot") = {made[2]};'
        'Physical Surface("hide") = {made[3], made[4]}; Mesh 3; Save "sector.msh";',
    )

    def rows(file, base, skin, parts, **plane):
        case = {
            "mesh": {"file": file},
            "analysis": "transient",
            "degree": 2,
            "stefan_boltzmann": 0.1,
            "materials": [{"conductivity": "1 + T", "power": 20 / parts, "density": 2, "specific_heat": "1 + T / 4"}],
            "boundaries": [
                {"groups": base, "temperature": "1 + t"},
                {"groups": skin, "radiation": {"emissivity": 0.7, "ambient": 0.5}, "power": 5 / parts},
                {"groups": skin, "convection": {"coefficient": 2, "ambient": "y"}},
            ],
            "time": {"end": 0.04, "step": 0.02, "initial": 1},
            "report": {"peak": {"max": "temperature"}, "base": {"heat_flow": base}, "skin": {"heat_flow": skin}},
            "output": {"fields": []},
        }
        lobatto.solve(case | plane, output=file[:-4])
        columns = history(lobatto, file[:-4])
        return columns["peak"][1:] + [parts * flow for flow in columns["base"][1:] + columns["skin"]]

    section = rows("section.msh", "base", "skin", 1, plane="axisymmetric")
    assert section == pytest.approx(rows("sector.msh", "foot", "hide", 1000), rel=1e-5)


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_axis_is_no_part_of_the_boundary(lobatto, ranks):
    wrong_on_axis = {"groups": "boundary", "temperature": "(x == 0) * (y > 0) * (y < 1) - x^2 - y^2"}
    case = revolved(box(2, 2), 2, [{"conductivity": 1, "source": 6}], [wrong_on_axis])
    assert lobatto.solve(case | {"exact": "-x^2 - y^2"}, ranks=ranks)["errors"]["l2"] < 1e-10
    case["boundaries"][0]["groups"] = ["xmin", "xmax"]
    assert "'xmin' has faces on the axis" in only_error(lobatto.run(case, ranks=ranks), 2)


def test_the_axis_has_no_area(lobatto):
    cooled_axis = [{"groups": "xmin", "convection": {"coefficient": 1, "ambient": 0}}]
    case = revolved(box(2, 2), 2, [{"conductivity": 1, "source": 1}], cooled_axis)
    assert "nothing fixes the temperature" in only_error(lobatto.run(case), 2)
    case["boundaries"] = [{"groups": "xmin", "power": 1}, {"groups": "xmax", "temperature": 0}]
    assert "on the axis" in only_error(lobatto.run(case), 2)
