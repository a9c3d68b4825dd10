"""`{from: FOLDER, field: NAME}`: a field of an earlier run, on another mesh."""

import math
import random
import shutil

import pytest
from cases import DIMENSIONS, box, unit_mesh, with_solution
from runner import only_error, settings
from solids import mesh_with_gmsh, solid

ESTIMATES = False

EARLIER = {"from": "first", "field": "temperature"}
UNIT = {"conductivity": 1, "density": 1, "specific_heat": 1}


def starting_from(mesh, degree, initial=EARLIER, **more):
    """Nothing has time to change, so the result is the initial field."""
    time = {"end": 1e-20, "step": 1e-20, "initial": initial}
    case = {"mesh": mesh, "degree": degree, "analysis": "transient", "time": time, "materials": [UNIT]}
    return case | {"solver": {"rtol": 1e-12}, "output": {"fields": []}} | more


def write_first(lobatto, mesh, degree, field, ranks=1, **more):
    case = starting_from(mesh, degree, field, output={"fields": ["temperature", "heat_flux"]}) | more
    return lobatto.solve(case, output="first", ranks=ranks)


def random_polynomial(seed, dimension, degree):
    draw = random.Random(seed)
    names = ["1", *"xyz"[:dimension]]
    planes = ("+".join(f"{draw.uniform(0.2, 1)!r} * {name}" for name in names) for _ in range(degree))
    return " * ".join(f"({plane})" for plane in planes)


@pytest.mark.parametrize(
    "kinds, degrees, ranks",
    [
        (("line", "line"), (12, 5), (1, 2)),
        (("tri", "quad"), (4, 4), (3, 1)),
        (("quad", "tri"), (3, 5), (1, 3)),
        (("hex", "tet"), (3, 3), (2, 3)),
        (("tet", "mixed"), (2, 3), (1, 2)),
        (("mixed", "hex"), (3, 3), (3, 2)),
    ],
)
def test_a_polynomial_passes_exactly(lobatto, kinds, degrees, ranks):
    exact = random_polynomial(degrees[0], DIMENSIONS[kinds[0]], min(degrees))
    write_first(lobatto, unit_mesh(lobatto.folder, kinds[0], 3, warp=0.05), degrees[0], exact, ranks[0])
    seams = {"seams": "apart"} if ranks[0] == 1 else {}  # then each cell takes values of its own
    case = starting_from(unit_mesh(lobatto.folder, kinds[1], 2, warp=0.1) | seams, degrees[1], exact=exact)
    assert lobatto.solve(case, ranks=ranks[1])["errors"]["l2"] < 1e-10


def test_large_files_are_read_in_shares(lobatto):
    """Their arrays have several blocks, and one file has several pieces."""
    lobatto.variables["LOBATTO_OUTPUT_FILES"] = "1"
    write_first(lobatto, box(80, 80), 2, "x * y + x^2", ranks=2)
    assert lobatto.solve(starting_from(box(9, 7), 2, exact="x * y + x^2"), ranks=3)["errors"]["l2"] < 1e-10


def test_loads_and_fixed_values_take_it_at_its_own_degree(fast_lobatto):
    write_first(fast_lobatto, box(3, 2, shape="tri"), 4, "x^4 + y")
    case = with_solution(box(2, 2), 2, 0, source=EARLIER)
    case["boundaries"] = [{"groups": "xmin", "temperature": EARLIER}, {"groups": "ymax", "heat_flux": EARLIER}]
    case["report"] = {"out": {"heat_flow": "xmin"}, "fixed": {"probe": "temperature", "at": [0, 0.3]}}
    assert fast_lobatto.solve(case, ranks=2)["report"] == pytest.approx({"out": 0.7 + 1.2, "fixed": 0.3}, rel=1e-9)


def test_the_thermal_stress_of_a_hot_cylinder(lobatto):
    """The temperature is found on an axisymmetric mesh, and the stress on a curved 3D one that lies along y."""
    boundaries = [{"groups": "xmin", "temperature": 100}, {"groups": "xmax", "temperature": 0}]
    heat = with_solution(box(4, 1, lower=[1, 0], upper=[2, 0.2]), 6, 0) | {"plane": "axisymmetric"}
    lobatto.solve(heat | {"boundaries": boundaries}, output="first")
    wedge = """Point(1) = {1, 0, 0}; e[] = Extrude {1, 0, 0} {Point{1}; Layers{3};};
        f[] = Extrude {0, 0.2, 0} {Curve{e[1]}; Layers{1}; Recombine;};
        Extrude {{0, 1, 0}, {0, 0, 0}, -Pi / 16} {Surface{f[1]}; Layers{1}; Recombine;}
        Physical Volume(1) = {1}; Mesh.ElementOrder = 4;\n"""
    groups = {
        "ends": {"faces": "max(y == 0, y == 0.2)"},
        "cuts": {"faces": "max(z == 0, abs(z - x * tan(pi / 16)) < 1e-7)"},
    }
    mesh = mesh_with_gmsh(lobatto.folder, 3, wedge) | {"groups": groups}
    report = {name: {"probe": "stress_zz", "at": [radius, 0.1, 0]} for name, radius in [("bore", 1), ("skin", 2)]}
    material = {"young": 200e9, "poisson": 0.3, "expansion": 1e-5, "temperature": EARLIER, "reference_temperature": 0}
    case = solid(mesh, [{"groups": ["ends", "cuts"], "symmetry": True}], report, material, degree=6)
    hoop_stress = lobatto.solve(case, ranks=2)["report"]
    assert hoop_stress == pytest.approx({"bore": -174.85309e6, "skin": 110.86120e6}, rel=2e-5)


def test_a_submodel_takes_its_displacements(lobatto):
    """The submodel has one cell, so a rank has none."""
    bent = ["x * y", "-x^2 / 2 - 0.15 * y^2"]
    whole = solid(box(3, 2, shape="tri"), [{"groups": "boundary", "displacement": bent}], None, {"poisson": 0.3})
    lobatto.solve(whole | {"plane": "stress", "output": {"fields": ["displacement"]}}, output="first")
    cut = [EARLIER | {"field": f"displacement_{axis}"} for axis in "xy"]
    part = {"mesh": box(1, 1, lower=[0.2, 0.3], upper=[0.7, 0.6]), "plane": "stress", "exact": bent}
    summary = lobatto.solve(whole | part | {"boundaries": [{"groups": "boundary", "displacement": cut}]}, ranks=2)
    assert summary["errors"]["l2"] < 1e-10


def test_stages_and_coupled_physics_keep_it_apart_from_their_own_fields(lobatto):
    write_first(lobatto, box(2), 1, 4)
    material = {"conductivity": EARLIER, "electrical_conductivity": EARLIER}
    ends = [{"groups": "xmin", "voltage": 0, "temperature": 0}, {"groups": "xmax", "voltage": 1, "temperature": 0}]
    warm = {"name": "a", "physics": ["electric", "heat"], "materials": [material], "boundaries": ends}
    again = {"name": "b", "materials": [{"conductivity": EARLIER, "source": "joule_heat"}]}
    again["boundaries"] = [{"groups": "boundary", "temperature": 0}]
    stages = [stage | {"report": {stage["name"]: {"max": "temperature"}}} for stage in (warm, again)]
    assert lobatto.solve({"mesh": box(3), "stages": stages})["report"] == pytest.approx({"a": 1 / 8, "b": 1 / 8})


def test_the_points_of_a_sweep_share_it_while_their_groups_stay(lobatto):
    write_first(lobatto, box(2, 2), 1, "x")
    mesh = box(4, 4) | {"groups": {"pad": {"faces": "(y == 0) * (x <= width)"}}}
    case = with_solution(mesh, 1, 0) | {"parameters": {"width": 1}, "report": {"out": {"heat_flow": "ymax"}}}
    case["boundaries"] = [{"groups": "ymax", "temperature": 0}, {"groups": "pad", "heat_flux": EARLIER}]
    process = lobatto.run(case | {"sweep": {"parameters.width": [0.5, 1], "materials.0.conductivity": [1, 2]}}, ranks=2)
    assert process.returncode == 0, process.stderr
    assert [point["report"]["out"] for point in lobatto.summary()["sweep"]] == pytest.approx([0.125, 0.125, 0.5, 0.5])
    assert process.stdout.count("solution-000001.pvtu: ") == 3  # once to check the points, and once for each mesh
    error = only_error(lobatto.run(starting_from(box(2, 2), 1, EARLIER | {"from": "out"}), output="other"), 2)
    assert "holds a sweep" in error


def test_each_side_of_a_jump_keeps_its_value(lobatto):
    """The flux along two layers is 1 in the lower, and 3 in the upper."""
    layers = {"groups": {"upper": {"cells": "y > 0.5"}}}
    materials = [{"groups": "upper", "conductivity": 3}, {"conductivity": 1}]
    case = with_solution(box(2, 2) | layers, 1, "-x") | {"materials": materials, "output": {"fields": ["heat_flux"]}}
    lobatto.solve(case, output="first", ranks=2)
    for field in ("heat_flux_x", "heat_flux_magnitude"):
        case = with_solution(box(3, 4, shape="tri"), 2, 0, source=EARLIER | {"field": field})
        assert lobatto.solve(case | {"report": {"out": {"heat_flow": "boundary"}}})["report"]["out"] == pytest.approx(2)


def test_a_faceted_wall_gives_its_nearest_values(lobatto):
    disc = 'SetFactory("OpenCASCADE"); Disk(1) = {0, 0, 0, 1}; Transfinite Curve{1} = %d; Mesh.ElementOrder = %d;\n'
    write_first(lobatto, mesh_with_gmsh(lobatto.folder, 2, disc % (13, 1)), 1, "x")
    process = lobatto.run(starting_from(mesh_with_gmsh(lobatto.folder, 2, disc % (17, 2)), 2, exact="x"), ranks=2)
    assert process.returncode == 0 and "takes the nearest value" in process.stderr
    gap = 1 - math.cos(math.pi / 12)
    assert 0 < lobatto.summary()["errors"]["l2"] < gap / 2


def test_it_need_cover_only_the_groups_that_use_it(lobatto):
    write_first(lobatto, box(2, 2, upper=[0.5, 1]), 1, "y")
    mesh = box(4, 3) | {"groups": {"left": {"cells": "x < 0.5"}}}
    case = with_solution(mesh, 2, 0) | {"report": {"out": {"heat_flow": "boundary"}}}
    case["materials"] = [{"groups": "left", "conductivity": 1, "source": EARLIER}, {"conductivity": 1}]
    assert lobatto.solve(case, ranks=2)["report"]["out"] == pytest.approx(0.25, rel=1e-9)
    case["materials"][1]["source"] = EARLIER
    assert "outside the mesh of the run" in only_error(lobatto.run(case, ranks=2), 2)

    beside = with_solution(box(2, 3, lower=[0.5, 0]), 1, "y")
    beside["boundaries"].append({"groups": "xmin", "temperature": EARLIER})
    assert lobatto.solve(beside)["errors"]["l2"] < 1e-10


def test_the_last_step_of_the_last_stage_is_taken(lobatto):
    def warming(name, start):
        time = {"end": 2, "step": 1, "initial": start}
        return {"name": name, "analysis": "transient", "time": time, "materials": [UNIT | {"source": 1}]}

    lobatto.solve({"mesh": box(2), "stages": [warming("a", 10), warming("b", 20)]}, output="first")
    assert lobatto.solve(starting_from(box(3), 1, exact=22))["errors"]["l2"] < 1e-6
    assert lobatto.solve(starting_from(box(3), 1, {"from": "first/a", "field": "T"}, exact=12))["errors"]["l2"] < 1e-6


def test_a_restart_notices_another_field(lobatto):
    write_first(lobatto, box(2), 1, "x")
    case = starting_from(box(3), 1, materials=[UNIT | {"source": EARLIER}], checkpoint={"every": 1})
    lobatto.solve(case)
    shutil.move(lobatto.folder / "first", lobatto.folder / "moved")
    write_first(lobatto, box(2), 1, "2 * x")
    assert "or a file that it names" in only_error(lobatto.run(case, "--restart", *settings(time__end=2e-20)), 2)
    moved = settings(time__end=2e-20, time__initial__from="moved", materials__0__source__from="moved")
    assert lobatto.solve(case, "--restart", *moved, ranks=2)["solver"]["steps"] == 2


def test_bad_entries(lobatto):
    write_first(lobatto, box(2, 2), 1, "x")
    lobatto.solve(starting_from(box(2, 2), 1, 0), output="bare")
    lobatto.solve({"mesh": box(4, 4), "analysis": "modal", "materials": [UNIT]}, output="modes")
    stopped = with_solution(box(4, 4), 2, 0, source=1) | {"solver": {"max_iterations": 1, "preconditioner": "none"}}
    assert lobatto.run(stopped, output="failed").returncode == 3
    for change, message in [
        ({"from": "absent"}, "there is no folder"),
        ({"from": "."}, "holds no finished run"),
        ({"from": "failed"}, "its status is 'diverged'"),
        ({"from": "bare"}, "has no field files"),
        ({"from": "modes"}, "found modes"),
        ({"field": "temprature"}, "Did you mean 'temperature'?"),
        ({"field": "heat_flux"}, "Name one of these: temperature, heat_flux_x"),
    ]:
        error = only_error(lobatto.run(starting_from(box(2, 2), 1, EARLIER | change)), 2)
        assert error.startswith("input.yaml:") and message in error
    assert "is 2D, and this mesh is 3D" in only_error(lobatto.run(starting_from(box(1, 1, 1), 1), ranks=2), 2)
    assert "mesh.scale" in only_error(lobatto.run(starting_from(box(2, 2) | {"scale": 1.5}, 1), "--dry-run"), 2)
    assert "would replace an input" in only_error(lobatto.run(starting_from(box(2, 2), 1), output="first"), 2)


def test_a_damaged_file_is_refused_or_read_without_a_crash(lobatto):
    write_first(lobatto, box(3, 3), 2, "x")
    file = sorted((lobatto.folder / "first").glob("*.vtu"))[-1]
    whole, draw = file.read_bytes(), random.Random(0)
    file.write_bytes(whole[:-100])
    assert "damaged" in only_error(lobatto.run(starting_from(box(2, 2), 1), ranks=2), 2)
    for _ in range(6):
        at = draw.randrange(whole.index(b"\n_"), len(whole) - 40)
        file.write_bytes(whole[:at] + draw.randbytes(8) + whole[at + 8:])
        assert lobatto.run(starting_from(box(2, 2), 1)).returncode in (0, 2)
