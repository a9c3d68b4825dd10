"""Current and charge in bodies of revolution, against exact solutions and the revolved mesh."""

import math

import pytest
from cases import box
from mesh_files import run_gmsh
from runner import only_error

NO_FILES = {"output": {"fields": []}}


@pytest.mark.parametrize(("shape", "ranks"), [("quad", 1), ("tri", 3)])
def test_a_coaxial_capacitor_with_space_charge(lobatto, shape, ranks):
    """Radii 1 and 2, and length 3. The inner conductor floats, so the outer has minus all the charge."""
    case = {
        "mesh": box(4, 2, lower=[1, 0], upper=[2, 3], shape=shape),
        "physics": "electrostatic",
        "plane": "axisymmetric",
        "degree": 5,
        "materials": [{"permittivity": 2, "charge_density": 4}],
        "boundaries": [{"groups": "xmin", "floating": True}, {"groups": "xmax", "voltage": 0}],
        "report": {"c": {"capacitance": ["xmin"]}, "outer": {"charge": "xmax"}, "inner": {"max": "voltage"}},
    }
    report = lobatto.solve(case | NO_FILES, ranks=ranks)["report"]
    assert report["c"][0][0] == pytest.approx(12 * math.pi / math.log(2), rel=1e-7)
    assert report["outer"] == pytest.approx(-36 * math.pi, rel=1e-7)
    assert report["inner"] == pytest.approx(1.5 - math.log(2), rel=1e-6)


def test_a_current_equals_that_of_the_revolved_mesh(lobatto):
    """A tube, fed at one end and drained through its bore, whose conductivity varies along and across it."""
    run_gmsh(
        lobatto.folder,
        "Point(1) = {1, 0, 0}; Extrude {1, 0, 0} {Point{1}; Layers{2};}\n"
        "face[] = Extrude {0, 1, 0} {Line{1}; Layers{2}; Recombine;};\n"
        "Extrude {{0, 1, 0}, {0, 0, 0}, Pi / 3000} {Surface{face[1]}; Layers{1}; Recombine;}\n"
        'Physical Volume(1) = {1}; Mesh 3; Save "wedge.msh";',
    )
    radius = "sqrt(x^2 + z^2)"
    groups = {"bore": {"faces": f"{radius} < 1.001"}, "rim": {"faces": f"{radius} > 1.999"}}

    def tube(mesh, current):
        return NO_FILES | {
            "mesh": mesh | {"groups": groups},
            "physics": "electric",
            "degree": 4,
            "materials": [{"electrical_conductivity": f"1 + y * {radius}"}],
            "boundaries": [{"groups": "bore", "voltage": "y^2"}, {"groups": "rim", "current": current}],
            "report": {"rim": {"mean": "voltage", "groups": "rim"}, "loss": {"integral": "joule_heat"}},
        }

    flat = lobatto.solve(tube(box(2, 2, lower=[1, 0], upper=[2, 1]), 6000) | {"plane": "axisymmetric"})["report"]
    wedge = lobatto.solve(tube({"file": "wedge.msh"}, 1))["report"]
    assert flat == pytest.approx({"rim": wedge["rim"], "loss": 6000 * wedge["loss"]}, rel=1e-6)


@pytest.mark.parametrize(
    "boundaries",
    [
        [{"groups": "xmin", "current": 1}, {"groups": "xmax", "voltage": 0}],
        [{"groups": "xmin", "voltage": 1}, {"groups": "xmax", "voltage": 0}],
    ],
)
def test_the_axis_is_no_conductor(lobatto, boundaries):
    """A wire of no thickness has no conductance, so any answer would be the mesh's."""
    case = {"mesh": box(2, 2), "physics": "electric", "plane": "axisymmetric", "boundaries": boundaries}
    assert "axis" in only_error(lobatto.run(case | {"materials": [{"electrical_conductivity": 1}]}), 2)
