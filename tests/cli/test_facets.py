"""The estimates cover cells that only approximate a curved wall, and take no true crease for one."""

import math

import pytest
from runner import CONFIGS
from solids import mesh_with_gmsh

OCC = 'SetFactory("OpenCASCADE");\n'
RADIUS = "sqrt(x^2 + y^2 + z^2)"
QUARTER_RING = """Disk(1) = {0, 0, 0, %g}; Disk(2) = {0, 0, 0, 1}; Rectangle(3) = {0, 0, 0, 3, 3};
    BooleanDifference(4) = {Surface{1}; Delete;}{Surface{2}; Delete;};
    BooleanIntersection{Surface{4}; Delete;}{Surface{3}; Delete;}\n"""
EIGHT_QUADRILATERALS = """Transfinite Surface{:}; Recombine Surface{:}; Transfinite Curve{:} = 9;
    Transfinite Curve{Curve In BoundingBox{-1, -0.1, -1, 3, 0.1, 1}, Curve In BoundingBox{-0.1, -1, -1, 0.1, 3, 1}} = 2;
    """
INCLUSION = """Rectangle(1) = {-2, -2, 0, 4, 4}; Disk(2) = {0, 0, 0, 1}; BooleanFragments{Surface{1, 2}; Delete;}{}
    Physical Surface("core") = {2}; Physical Surface("rest") = {3};\n"""


def meshed(lobatto, dimension, script, size, order=1):
    sizes = f"\nMesh.MeshSizeMin = {size}; Mesh.MeshSizeMax = {size}; Mesh.ElementOrder = {order};\n"
    return mesh_with_gmsh(lobatto.folder, dimension, OCC + script + sizes)


def solved(lobatto, case, ranks=1):
    return lobatto.solve({"degree": 4, "estimate": "quick", "output": {"fields": []}} | case, ranks=ranks)


def facet_errors(summary):
    return {name: sources.get("facets", 0) for name, sources in summary["report_error_sources"].items()}


def assert_covered(summary, exact, most=10):
    for name, value in exact.items():
        assert 1 / 3 <= facet_errors(summary)[name] / abs(summary["report"][name] - value) <= most, name


def under_pressure(mesh, dimension):
    cuts = "min(x, y) < 1e-9" if dimension == 2 else "min(min(x, y), z) < 1e-9"
    return {
        "mesh": mesh | {"groups": {"inner": {"faces": f"{RADIUS} < 1.001"}, "cuts": {"faces": cuts}}},
        "physics": "elasticity",
        "materials": [{"young": 1, "poisson": 0.3}],
        "boundaries": [{"groups": "cuts", "symmetry": True}, {"groups": "inner", "pressure": 1}],
        "report": {"hoop": {"max": "principal_1"}, "energy": {"energy": "all"}},
    } | ({"plane": "stress"} if dimension == 2 else {})


def lame_ring(outer):
    hoop = (outer**2 + 1) / (outer**2 - 1)
    return {"hoop": hoop, "energy": (hoop + 0.3) * math.pi / 4}


@pytest.mark.parametrize("order", [1, 2, 4])
def test_a_heated_disc(lobatto, order):
    case = {
        "mesh": meshed(lobatto, 2, "Disk(1) = {0, 0, 0, 1};", 0.5, order),
        "degree": 7,
        "solver": {"rtol": 1e-13},
        "materials": [{"conductivity": 1, "source": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "report": {"flux": {"max": "heat_flux_magnitude"}, "energy": {"energy": "all"}},
    }
    assert_covered(solved(lobatto, case), {"flux": 0.5} | ({"energy": math.pi / 16} if order < 4 else {}))


@pytest.mark.parametrize("order, size", [(1, 0.8), (1, 0.4), (2, 0.4)])
def test_a_thick_ring_stays_covered_as_it_is_refined(lobatto, order, size):
    mesh = meshed(lobatto, 2, QUARTER_RING % 2, size, order)
    for refine in 0, 2:
        assert_covered(solved(lobatto, under_pressure(mesh | {"refine": refine}, 2)), lame_ring(2))


def test_the_automatic_degree_does_not_chase_the_peaks_at_kinks(lobatto):
    summary = lobatto.solve(under_pressure(meshed(lobatto, 2, QUARTER_RING % 2, 0.2), 2))
    assert summary["report"]["hoop"] == pytest.approx(lame_ring(2)["hoop"], rel=0.1)
    assert summary["report_error"]["hoop"] > abs(summary["report"]["hoop"] - lame_ring(2)["hoop"])


def test_the_facets_of_a_thin_ring_bend_it(lobatto):
    mesh = meshed(lobatto, 2, QUARTER_RING % 1.02 + EIGHT_QUADRILATERALS, 1)
    summary = solved(lobatto, under_pressure(mesh | {"refine": 2}, 2))
    assert summary["report"]["hoop"] > 100
    assert_covered(summary, lame_ring(1.02), most=4)


def test_a_hollow_sphere_has_the_same_estimates_on_several_ranks(lobatto):
    script = """Sphere(1) = {0, 0, 0, 1.5, 0, Pi / 2, Pi / 2}; Sphere(2) = {0, 0, 0, 1};
        BooleanDifference{Volume{1}; Delete;}{Volume{2}; Delete;}"""
    case = under_pressure(meshed(lobatto, 3, script, 0.45), 3) | {"degree": 3}
    summary, cube = solved(lobatto, case), 1.5**3
    displacement = (0.4 + 0.65 * cube) / (cube - 1)
    assert_covered(summary, {"hoop": (1 + cube / 2) / (cube - 1), "energy": displacement * math.pi / 4})
    assert facet_errors(solved(lobatto, case, ranks=3)) == pytest.approx(facet_errors(summary), rel=1e-4)


def test_a_spherical_shell(lobatto):
    case = {
        "mesh": meshed(lobatto, 2, "Sphere(1) = {0, 0, 0, 1}; Delete{Volume{1};}", 0.4),
        "materials": [{"conductivity": 1, "reaction": 1, "source": "3 * z"}],
        "report": {"top": {"max": "temperature"}, "energy": {"energy": "all"}},
    }
    assert_covered(solved(lobatto, case), {"top": 1, "energy": 4 * math.pi / 3})


@pytest.mark.parametrize("ranks", [1, 3])
def test_faces_between_groups_count_only_if_the_materials_differ(lobatto, ranks):
    case = {
        "mesh": meshed(lobatto, 2, INCLUSION, 0.4),
        "materials": [{"groups": "core", "conductivity": 9}, {"groups": "rest", "conductivity": 1}],
        "boundaries": [{"groups": "boundary", "temperature": "x * (1 - 0.8 / (x^2 + y^2))"}],
        "report": {"flux": {"max": "heat_flux_magnitude"}},
    }
    assert_covered(solved(lobatto, case, ranks), {"flux": 1.8})
    assert facet_errors(solved(lobatto, case | {"materials": [{"conductivity": 1}]}, ranks)) == {"flux": 0}


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_shallow_crease_and_a_chamfer_are_true_shapes(lobatto, dimension):
    corners = [(0, 0), (3, 0), (3, 0.8), (2.8, 1), (1.5, 1), (0, 0.7)]
    script = "".join(f"Point({i + 1}) = {{{x}, {y}, 0}};" for i, (x, y) in enumerate(corners))
    script += "".join(f"Line({i + 1}) = {{{i + 1}, {(i + 1) % 6 + 1}}};" for i in range(6))
    script += "Curve Loop(1) = {1:6}; Plane Surface(1) = {1};" + "Extrude{0, 0, 1}{Surface{1};}" * (dimension - 2)
    case = {
        "mesh": meshed(lobatto, dimension, script, 0.4),
        "degree": 2,
        "materials": [{"conductivity": 1, "source": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "report": {"peak": {"max": "temperature"}},
    }
    assert facet_errors(solved(lobatto, case)) == {"peak": 0}


def test_a_flow_that_balances_a_given_power_has_no_error_of_facets(lobatto):
    summary = lobatto.solve(CONFIGS / "heat-sink.yaml", "--set", "degree=2", "--set", "output.fields=[]")
    assert abs(summary["report"]["heat_to_air"] - 45) <= summary["report_error"]["heat_to_air"] < 1e-5
    assert summary["report_error_sources"]["hot_spot"]["facets"] > 0.01
