"""Reports whose exact value is unbounded are called singular, and no others are."""

import math
import random

import pytest
from assemblies import block, write_parts
from runner import csv_rows
from solids import ring
from unlike_meshes import cuboid, write_cuboids

FLUX, STRESS, ENERGY = {"max": "heat_flux_magnitude"}, {"max": "von_mises"}, {"energy": "all"}
STEEL = {"young": 200, "poisson": 0.3}
HOT_AND_COLD = [{"groups": "xmin", "temperature": 1}, {"groups": "xmax", "temperature": 0}]


def box(*cells, groups=None, **keys):
    return {"box": {"cells": list(cells), **keys}, "groups": groups or {}}


def heat(mesh, boundaries, report, material=None, **keys):
    materials = [{"conductivity": 1} | (material or {})]
    return {"mesh": mesh, "materials": materials, "boundaries": boundaries, "report": report} | keys


def solid(mesh, boundaries, report, material=None, plane="strain", **keys):
    keys = {"physics": "elasticity", "materials": [STEEL | (material or {})]} | keys
    return heat(mesh, boundaries, report, **keys) | ({"plane": plane} if plane else {})


def ell(folder, kind, n=2, place=lambda point: point):
    """(-1, 1)^2 less the quadrant x > 0, y > 0; in 3D, it is 2 high."""
    cells = block(kind, n, lambda x, y, z: (2 * x - 1, 2 * y - 1, 2 * z))
    kept = [cell for cell in cells if min(x for x, _, _ in cell) < 0 or min(y for _, y, _ in cell) < 0]
    ends = {"right": "x == 1", "top": "y == 1", "left": "x == -1", "bottom": "y == -1"}
    ends |= {} if kind in ("quad", "tri") else {"back": "z == 0", "front": "z == 2"}
    return write_parts(folder, kind, [kept], place=place) | {"groups": {k: {"faces": v} for k, v in ends.items()}}


ROUND_THE_CORNER = [{"groups": "right", "temperature": 1}, {"groups": "top", "temperature": 0}]
PULLED_ARMS = [{"groups": ["bottom", "left"], "symmetry": True}, {"groups": ["right", "top"], "pressure": -1}]
ROLLERS = [{"groups": ["xmin", "ymin"], "symmetry": True}]
PULL = [{"groups": "xmax", "pressure": -1}]
CLAMPED = [{"groups": "xmin", "displacement": 0}, *PULL]
PAD = {"pad": {"faces": "(y == 1) * (x <= 0.5)"}}
SOURCE = {"points": [{"at": [0.5, 0.5], "power": 1}]}
COLD = [{"groups": "boundary", "temperature": 0}]
LID = [*COLD, {"groups": "ymax", "temperature": 1}]
FORCE = {"points": [{"at": [0.5, 1], "force": [0, -1]}]}


def cracked(report, loads):
    mesh = box(4, 2, lower=[-1, 0], groups={"ligament": {"faces": "(y == 0) * (x >= 0)"}})
    return solid(mesh, [{"groups": ["ligament", "xmax"], "symmetry": True}, *loads], report)


def holed(folder, order, along, dimension=2):
    """A quarter of a ring that is pulled along x. Its peak is on the bore, in a plane of symmetry."""
    loads = [{"groups": ["start", "end", "bottom"][:dimension], "symmetry": True}]
    loads.append({"groups": "outer", "traction": ["x / 2", 0, 0][:dimension]})
    mesh = ring(folder, dimension, order, along=along, quarters=1, layers=1)
    return solid(mesh, loads, STRESS, plane="strain" if dimension == 2 else None)


def punch(folder, contact, report, width=1):
    parts = {"a": cuboid("quad", 3, (0, -1, 0), (width, 0, 0)), "b": cuboid("quad", 2, (0, 0, 0), (1, 1, 0))}
    loads = [{"groups": ["a_xmin", "b_xmin", "a_ymin"], "symmetry": True}]
    loads.append({"groups": "b_ymax", "displacement": {"y": -1e-3}})
    contacts = [{"groups": "b_ymin", "with": "a_ymax"} | contact]
    return solid(write_cuboids(folder, parts), loads, report, contacts=contacts)


def iron(permeability):
    material = {"permeability": permeability, "current_density": [0, 0, 1]}
    walls = [{"groups": ["xmax", "ymax", "zmin", "zmax"], "tangential": [0, 0, 0]}]
    corner = {"probe": "flux_density_magnitude", "at": [0.5, 0.5, 0.25]}
    return heat(box(2, 2, 1, upper=[1, 1, 0.5]), walls, corner, physics="maxwell", materials=[material], degree=1)


def dielectric(permittivity):
    plates = [{"groups": "ymin", "voltage": 0}, {"groups": "ymax", "voltage": 1}]
    materials = [{"permittivity": permittivity}]
    return heat(box(2, 2), plates, {"max": "electric_field_magnitude"}, physics="electrostatic", materials=materials)


# A word of the cause, the place, and the case.
SINGULAR = {
    "L of quads": ("inner corner", "0, 0", lambda f: heat(ell(f, "quad"), ROUND_THE_CORNER, FLUX)),
    "L of triangles": ("inner corner", "0, 0", lambda f: solid(ell(f, "tri", 4), PULLED_ARMS, STRESS)),
    "probe on an edge": (
        "inner edge",
        "0, 0, 0.3",
        lambda f: heat(ell(f, "hex"), ROUND_THE_CORNER, {"probe": "heat_flux_magnitude", "at": [0, 0, 0.3]}),
    ),
    "crack": ("crack", "0, 0", lambda f: cracked(STRESS, [{"groups": "ymax", "pressure": -1}])),
    "clamp": ("rim of a support", "0, ", lambda f: solid(box(2, 2), CLAMPED, STRESS)),
    "electrode": (
        "rim of a fixed",
        "0.5, 1",
        lambda f: heat(box(2, 2, groups=PAD), [{"groups": "pad", "temperature": 1}, HOT_AND_COLD[1]], FLUX),
    ),
    "heater": (
        "given flux",
        "0.5, 1",
        lambda f: heat(
            box(4, 4, groups=PAD),
            [{"groups": "pad", "heat_flux": 1}, {"groups": "ymin", "temperature": 0}],
            {"max": "heat_flux_x"},
        ),
    ),
    "free edge of layers": (
        "unlike materials",
        "0.5, 1",
        lambda f: solid(box(4, 4), ROLLERS + PULL, STRESS, {"young": "x < 0.5 ? 200 : 2"}),
    ),
    "corner of a dielectric": ("unlike materials", "0.5, 0.5", lambda f: dielectric("max(x, y) < 0.5 ? 10 : 1")),
    "corner of iron": ("unlike materials", "0.5, 0.5", lambda f: iron("max(x, y) > 0.5 ? 100 : 1")),
    "tied block": ("inner corner", "1, 0", lambda f: punch(f, {"tied": True}, STRESS, 2)),
    "punch": ("presses on a face", "1, 0", lambda f: punch(f, {}, {"max": "contact_pressure"}, 1.5)),
    "hottest": ("point source", "0.5, 0.5", lambda f: heat(box(2, 2), COLD, {"max": "temperature"}, **SOURCE)),
    "energy of a force": ("point load", "0.5, 1", lambda f: solid(box(2, 2), ROLLERS, ENERGY, **FORCE)),
    "dent": ("point load", "0.5, 1", lambda f: solid(box(2, 2), ROLLERS, {"min": "displacement_y"}, **FORCE)),
    "flow from a lid": ("jump in the fixed", ", 1", lambda f: heat(box(2, 2), LID, {"heat_flow": "ymax"})),
    "energy of a step": (
        "jump in the fixed",
        "0.5, ",
        lambda f: heat(box(2, 2), [{"groups": "ymax", "temperature": "x < 0.5"}], ENERGY),
    ),
}

BOUNDED = {
    "L in uniform flow": lambda f: heat(ell(f, "tri"), [{"groups": "boundary", "temperature": "x + y"}], FLUX),
    "L under pressure all round": lambda f: solid(
        ell(f, "quad"),
        [{"groups": "boundary", "pressure": 1}, {"groups": ["left", "bottom"], "symmetry": True}],
        {"probe": "stress_xx", "at": [0, 0]},
    ),
    "L with a smooth peak at its corner": lambda f: heat(
        ell(f, "quad", 4),
        [{"groups": "boundary", "temperature": "sin(x + y)"}],
        {"probe": "heat_flux_x", "at": [0, 0]},
        {"source": "2 * sin(x + y)"},
    ),
    "beside it": lambda f: heat(ell(f, "quad"), ROUND_THE_CORNER, {"probe": "heat_flux_x", "at": [-0.3, -0.3]}),
    "group away from it": lambda f: heat(ell(f, "quad"), ROUND_THE_CORNER, FLUX | {"groups": "left"}),
    "pull along a crack": lambda f: cracked({"probe": "von_mises", "at": [0, 0]}, [{"groups": "xmin", "pressure": -1}]),
    "clamp without contraction": lambda f: solid(box(2, 2), CLAMPED, STRESS, {"poisson": 0, "body_force": ["x^2", 0]}),
    "yielding clamp": lambda f: solid(box(2, 2), CLAMPED, STRESS, {"yield": 0.95}),
    "convex corner": lambda f: heat(box(1, 1), [{"groups": "boundary", "temperature": "exp(2 * x) * sin(y)"}], FLUX),
    "hole in two cells": lambda f: holed(f, 2, 2),
    "axis": lambda f: heat(
        box(3, 3),
        [{"groups": "ymax", "temperature": "cos(pi * x)"}, {"groups": "ymin", "temperature": -1}],
        FLUX,
        plane="axisymmetric",
    ),
    "patch of pressure": lambda f: solid(
        box(4, 4, groups=PAD), [*ROLLERS, {"groups": "pad", "pressure": 1}], {"probe": "stress_xx", "at": [0.5, 1]}
    ),
    "layers": lambda f: dielectric("y < 0.5 ? 10 + 20 * x^2 : 1"),
    "layers of iron": lambda f: iron("x > 0.5 ? 100 : 1"),
    "flush blocks": lambda f: punch(f, {"tied": True}, STRESS),
    "beside a source": lambda f: heat(box(4, 4), COLD, {"probe": "temperature", "at": [0.3, 0.3]}, **SOURCE),
    "source on a rod": lambda f: heat(box(2), COLD, {"max": "temperature"}, points=[{"at": [0.5], "power": 1}]),
    "force on a support": lambda f: solid(box(2, 2), ROLLERS + PULL, STRESS, points=[{"at": [0, 0], "force": [1, 1]}]),
    "idle spring": lambda f: solid(
        box(2, 2), [{"groups": "xmin", "symmetry": True}, *PULL], STRESS, points=[{"at": [0, 0], "stiffness": 1}]
    ),
    "flow past a lid": lambda f: heat(box(2, 2), LID, {"heat_flow": "boundary"}, {"source": 1}),
    "lid that fades out": lambda f: heat(box(2, 2), [*COLD, {"groups": "ymax", "temperature": "sin(pi * x)"}], ENERGY),
}


def completed(case, **keys):
    common = {"degree": 2, "estimate": "quick", "output": {"fields": []}}
    return common | case | {"report": {"it": case["report"]}} | keys


def on_three_meshes(lobatto, case):
    """The run, the verdicts, and the last two changes of the value as fractions of it."""
    process = lobatto.run(completed(case, sweep={"mesh.refine": [0, 1, 2]}))
    assert process.returncode == 0, process.stderr
    rows = csv_rows(lobatto.output / "sweep.csv", str)
    coarse, middle, fine = (abs(float(row["it"])) for row in rows)
    verdicts = [row.get("it_error") == "singular" for row in rows]
    return process, verdicts, (middle - coarse) / fine, (fine - middle) / fine


def is_singular(lobatto, case, ranks=1, **keys):
    return lobatto.solve(completed(case, **keys), ranks=ranks)["report_error"].get("it") == "singular"


@pytest.mark.parametrize("name", SINGULAR)
def test_what_keeps_growing_is_singular_on_every_mesh(lobatto, name):
    cause, place, make = SINGULAR[name]
    process, verdicts, first, second = on_three_meshes(lobatto, make(lobatto.folder))
    assert second > max(0.03, 0.7 * first)
    assert verdicts == [True] * 3
    notice = next(line for line in process.stderr.splitlines() if "is singular" in line)
    assert cause in notice and place in notice.split(" at (")[1].split(")")[0]


@pytest.mark.parametrize("name", BOUNDED)
def test_what_settles_is_never_singular(lobatto, name):
    _, verdicts, first, second = on_three_meshes(lobatto, BOUNDED[name](lobatto.folder))
    assert abs(second) < max(0.02, 0.6 * abs(first))
    assert verdicts == [False] * 3


@pytest.mark.parametrize("dimension, degree", [(2, 6), (3, 3)])
def test_the_facets_of_a_hole_are_no_corners(lobatto, dimension, degree):
    assert not is_singular(lobatto, holed(lobatto.folder, 1, 3, dimension), degree=degree)


@pytest.mark.parametrize("kind", ["quad", "tri"])
def test_a_singular_peak_does_not_drive_refinement(lobatto, kind):
    case = completed(heat(ell(lobatto.folder, kind), ROUND_THE_CORNER, FLUX), accuracy=1e-3)
    both = lobatto.solve(case | {"report": {"it": FLUX, "flow": {"heat_flow": "top"}}})
    alone = lobatto.solve(case | {"report": {"flow": {"heat_flow": "top"}}}, output="alone")
    assert both["report_error"]["it"] == "singular"
    assert len(both["adaptation"]) > 1 and both["dofs"] == alone["dofs"]


@pytest.mark.parametrize("offset", [1e3, 1e5])
def test_an_offset_hides_no_corner_from_later_passes(lobatto, offset):
    ends = [{"groups": "right", "temperature": offset + 1}, {"groups": "top", "temperature": offset}]
    case = completed(heat(ell(lobatto.folder, "tri"), ends, FLUX), accuracy=1e-5, solver={"rtol": 1e-10})
    summary = lobatto.solve(case | {"report": {"it": FLUX, "flow": {"heat_flow": "top"}}})
    assert summary["report_error"]["it"] == "singular" and len(summary["adaptation"]) > 2
    assert is_singular(lobatto, heat(ell(lobatto.folder, "tri", 8), ends, FLUX))


@pytest.mark.parametrize("coefficient", [0.5, 1000, "1000 * (1 + x)"])
def test_a_fixed_temperature_clashes_with_convection(lobatto, coefficient):
    film = {"groups": "ymax", "convection": {"coefficient": coefficient, "ambient": 0}}
    case = heat(box(2, 2), [HOT_AND_COLD[0], film], FLUX)
    assert is_singular(lobatto, case) and is_singular(lobatto, case, degree=6)
    film["convection"]["ambient"] = 1
    assert not is_singular(lobatto, heat(box(2, 2), [*HOT_AND_COLD, film], {"probe": "heat_flux_x", "at": [0, 1]}))


def test_a_peak_beside_a_loaded_point_support_is_its_own(lobatto):
    points = [{"at": [0, 1], "force": [0, -1]}, {"at": [10, 0], "stiffness": 1e9}]
    loads = [{"groups": "xmin", "symmetry": True}]
    case = solid(box(20, 2, upper=[10, 1]), loads, {"max": "stress_xx"}, plane="stress", points=points)
    assert is_singular(lobatto, case, degree=6)


def strip_load(load):
    """At the rim of a strip load of 1, the exact extremes are -1 and 1 / pi (Timoshenko and Goodier, section 36)."""
    mesh = box(10, 5, upper=[10, 5], groups={"strip": {"faces": "(y == 5) * (x <= 2)"}})
    reports = {"down": {"min": "stress_yy"}, "shear": {"max": "stress_xy"}, "deep": STRESS}
    return completed(solid(mesh, [*ROLLERS, load], None)) | {"report": reports}


@pytest.mark.parametrize(
    "load",
    [
        {"groups": "strip", "pressure": 1},
        {"groups": "strip", "force": [0, -2]},
        {"groups": "ymax", "pressure": "x < 2"},
    ],
)
def test_the_error_covers_the_overshoot_at_the_rim_of_a_pressure(lobatto, load):
    summary = lobatto.solve(strip_load(load) | {"degree": 4, "estimate": "thorough"})
    values, errors = summary["report"], summary["report_error"]
    assert 0.03 < abs(values["down"] + 1) < errors["down"] < 0.3
    assert abs(values["shear"] - 1 / math.pi) < errors["shear"] < 0.3
    assert errors["deep"] < 0.01


def test_the_error_covers_the_overshoot_at_the_corner_of_a_patch(lobatto):
    mesh = box(3, 3, 2, upper=[3, 3, 2], groups={"patch": {"faces": "(z == 2) * (x <= 2) * (y <= 2)"}})
    loads = [{"groups": ["xmin", "ymin", "zmin"], "symmetry": True}, {"groups": "patch", "pressure": 1}]
    summary = lobatto.solve(completed(solid(mesh, loads, {"min": "stress_zz"}, plane=None), degree=3), ranks=2)
    assert 0.15 < abs(summary["report"]["it"] + 1) < summary["report_error"]["it"] < 0.5


def test_an_overshoot_does_not_stand_in_the_way_of_accuracy(lobatto):
    process = lobatto.run(strip_load({"groups": "strip", "pressure": 1}) | {"accuracy": 0.01})
    assert process.returncode == 0, process.stderr
    assert "'down' is singular: it is bounded" in process.stderr and "jump in the pressure at (2, 5)" in process.stderr
    assert "'deep' is singular" not in process.stderr


def test_a_hanging_node_is_no_corner(lobatto):
    mesh = box(2, 2, 2) | {"refine_to": "x + y + z < 0.8 ? 0.3 : 1"}
    case = heat(mesh, [{"groups": "boundary", "temperature": "exp(3 * x) * sin(3 * y)"}], None)
    places = [[0.5, 0.25, 0.25], [0.5, 0.5, 0.25], [0.5, 0.5, 0.5], [0.5, 0.25, 0]]
    probes = {f"at{i}": {"probe": "heat_flux_x", "at": at} for i, at in enumerate(places)}
    assert "singular" not in lobatto.solve(completed(case) | {"report": probes})["report_error"].values()


def test_rounding_errors_are_no_peak(lobatto):
    loads = [{"groups": ["left", "bottom"], "symmetry": True}]
    corner = {"probe": "von_mises", "at": [0, 0]}
    case = solid(ell(lobatto.folder, "tri", 4), loads, corner, {"expansion": 1e-5, "temperature": 100}, plane="stress")
    assert not is_singular(lobatto, case, solver={"preconditioner": "jacobi"})


def test_a_mode_has_a_singular_peak_but_a_bounded_eigenvalue(lobatto):
    case = heat(ell(lobatto.folder, "quad", 4), COLD, FLUX, {"density": 1, "specific_heat": 1}, analysis="modal")
    summary = lobatto.solve(completed(case, modes={"count": 3}))
    # The third mode is sin(pi x) sin(pi y).
    assert [error == "singular" for error in summary["report_error"]["it"]][::2] == [True, False]
    assert "singular" not in summary["eigenvalue_errors"]


def test_each_physics_of_a_coupled_case_has_its_own_corners(lobatto):
    material = STEEL | {"conductivity": 1, "expansion": 1e-3, "reference_temperature": 0}
    case = solid(box(2, 2), HOT_AND_COLD + CLAMPED, None, material, physics=["heat", "elasticity"])
    errors = lobatto.solve(completed(case) | {"report": {"flux": FLUX, "stress": STRESS}})["report_error"]
    assert errors["stress"] == "singular" and errors.get("flux") != "singular"


@pytest.mark.parametrize("kind, ranks", [("hex", 4), ("tet", 3), ("prism", 1), ("pyramid", 1)])
def test_an_edge_is_found_between_any_cells(lobatto, kind, ranks):
    assert is_singular(lobatto, heat(ell(lobatto.folder, kind), ROUND_THE_CORNER, FLUX), ranks=ranks)


def test_the_verdict_follows_the_angle_of_a_wedge(lobatto):
    """Between a fixed flank and an insulated one, the flux is unbounded beyond a right angle."""
    draw = random.Random(1)
    for angle in (draw.uniform(30, 90), draw.uniform(115, 170), draw.uniform(30, 90), draw.uniform(115, 170)):
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        cells = block("quad", 2, lambda x, y, z: (x + cosine * y, sine * y, 0))
        groups = {"base": {"faces": "y == 0"}, "top": {"faces": f"y > {0.99 * sine}"}}
        mesh = write_parts(lobatto.folder, "quad", [cells]) | {"groups": groups}
        ends = [{"groups": "base", "temperature": 0}, {"groups": "top", "temperature": 1}]
        case = heat(mesh, ends, {"probe": "heat_flux_y", "at": [0, 0]})
        assert is_singular(lobatto, case) == (angle > 90)
