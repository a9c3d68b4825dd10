"""A hyperelastic body that loses its stability ends with status 3, and is told at what load."""

import math
import re

import numpy
import pytest
from cases import box, write_gmsh
from runner import history, only_error
from solids import mesh_with_gmsh

ESTIMATES = False

DEPTH = 0.02  # of strips with E I = L = 1
AXIAL_STIFFNESS = 12 / DEPTH**2
CLAMP = {"groups": "xmin", "displacement": [0, 0]}
TAN_X_IS_X = 4.493409


def strip(boundaries, cells=8, **material):
    return {
        "mesh": box(cells, 1, upper=[1, DEPTH]),
        "physics": "hyperelasticity",
        "plane": "stress",
        "degree": 4,
        "materials": [{"young": AXIAL_STIFFNESS / DEPTH, "poisson": 0} | material],
        "boundaries": boundaries,
        "report": {"thrust": {"reaction": "xmin"}},
        "output": {"fields": []},
    }


def column(*ends, **material):
    return strip([CLAMP, *({"groups": "xmax"} | end for end in ends)], **material)


# For each kind of load: the column under a thrust, and its critical thrust by the theory of beams.
COLUMNS = {
    "force": (lambda p: column({"force": [-p, 0]}), math.pi**2 / 4),
    "traction": (lambda p: column({"traction": [-p / DEPTH, 0]}), math.pi**2 / 4),
    "point": (lambda p: column() | {"points": [{"at": [1, DEPTH / 2], "force": [-p, 0]}]}, math.pi**2 / 4),
    "weight": (lambda p: column(body_force=[-p / DEPTH, 0]), 7.8373),
    "pressure": (lambda p: column({"displacement": {"y": 0}}, {"pressure": p / DEPTH}, cells=3), TAN_X_IS_X**2),
    "displacement": (lambda p: column({"displacement": [-p / AXIAL_STIFFNESS, 0]}), 4 * math.pi**2),
    "heating": (lambda p: column({"displacement": {"x": 0}}, expansion=p / AXIAL_STIFFNESS, temperature=1), math.pi**2),
}


def last_stable_factor(lobatto, case, how, **options):
    message = only_error(lobatto.run(case, **options), 3)
    assert "unstable" in message and how in message
    summary = lobatto.summary()
    assert (summary["status"], summary["solver"]["reason"]) == ("diverged", "unstable")
    assert not summary.get("report")
    factor = float(re.search(r"beyond (\S+) times", message)[1])
    assert history(lobatto)["time"][-1] == pytest.approx(factor, rel=1e-4)
    return factor


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_perfect_column_ends_at_eulers_load(lobatto, kind):
    loaded, critical = COLUMNS[kind]
    factor = last_stable_factor(lobatto, loaded(1.5 * critical), "buckles", ranks=2 if kind == "displacement" else 1)
    assert 1.5 * factor == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("kind", COLUMNS)
def test_just_below_eulers_load_it_stays_straight(lobatto, kind):
    loaded, critical = COLUMNS[kind]
    summary = lobatto.solve(loaded(0.99 * critical))
    assert summary["report"]["thrust"] == pytest.approx([0.99 * critical, 0], abs=2e-3 * critical)
    assert summary["solver"]["steps"] == 1


@pytest.mark.parametrize("excess", [1.01, 1e4])
def test_the_critical_load_is_found_from_any_load_above_it(lobatto, excess):
    loaded, critical = COLUMNS["force"]
    assert excess * last_stable_factor(lobatto, loaded(excess * critical), "buckles") == pytest.approx(1, abs=1e-3)


def test_a_bar_buckles_about_its_weak_axis(lobatto):
    boundaries = [{"groups": "xmin", "displacement": [0, 0, 0]}, {"groups": "xmax", "force": [-4, 0, 0]}]
    case = strip(boundaries, young=AXIAL_STIFFNESS / DEPTH / 0.04) | {"mesh": box(2, 1, 1, upper=[1, 0.04, DEPTH])}
    del case["plane"]
    factor = last_stable_factor(lobatto, case | {"degree": 3, "quadrature": 4}, "buckles")
    assert 4 * factor == pytest.approx(math.pi**2 / 4, rel=2e-3)


def test_a_pressure_on_a_free_end_makes_becks_column_flutter(lobatto):
    def loaded(thrust):
        return column({"pressure": thrust / DEPTH}, cells=4)

    assert lobatto.solve(loaded(19))["report"]["thrust"][0] == pytest.approx(19, rel=1e-6)
    assert 30 * last_stable_factor(lobatto, loaded(30), "flutters") == pytest.approx(20.05, rel=0.01)


def padded_column(folder, thrust, softness):
    """Beck's column, with a pad that stands on the same wall and has dozens of modes below the column's first."""
    mesh = mesh_with_gmsh(
        folder,
        2,
        f"""SetFactory("OpenCASCADE"); Rectangle(1) = {{0, 0, 0, 1, {DEPTH}}}; Rectangle(2) = {{0, 0.5, 0, 1, 0.5}};
        Transfinite Curve{{:}} = 2; Transfinite Curve{{1, 3}} = 3; Transfinite Surface{{:}}; Recombine Surface{{:}};
        Physical Surface("column") = {{1}}; Physical Surface("pad") = {{2}}; Physical Curve("xmin") = {{4, 8}};
        Physical Curve("xmax") = {{2}};\n""",
    )
    case = column({"pressure": thrust / DEPTH}) | {"mesh": mesh}
    stiff = case["materials"][0]
    return case | {"materials": [stiff | {"groups": "column"}, stiff | {"young": softness * stiff["young"]}]}


def test_a_soft_part_does_not_hide_flutter(lobatto):
    summary = lobatto.solve(padded_column(lobatto.folder, 19, 1e-7), ranks=2)
    assert summary["report"]["thrust"][0] == pytest.approx(19, rel=1e-6)
    factor = last_stable_factor(lobatto, padded_column(lobatto.folder, 30, 1e-7), "flutters")
    assert 30 * factor == pytest.approx(20.05, rel=0.01)


def test_flutter_that_cannot_be_ruled_out_ends_the_run(lobatto):
    case = padded_column(lobatto.folder, 30, 1)
    case["materials"] = [{"young": f"{AXIAL_STIFFNESS / DEPTH} * (1e-7 + (y < 0.25))", "poisson": 0}]
    assert "flutter cannot be ruled out" in only_error(lobatto.run(case), 3)


def band(folder, places):
    """A row of quadrilaterals between pairs of places. Its ends are the groups 1 and 2, and its right side is 3."""
    last = len(places)
    elements = ["1 2 1 1 1 2", f"1 2 2 2 {last - 1} {last}"]
    for i in range(1, last - 2, 2):
        elements += [f"1 2 3 3 {i} {i + 2}", f"3 2 4 4 {i} {i + 2} {i + 3} {i + 1}"]
    return write_gmsh(
        folder / "band.msh",
        Nodes=[f"{number} {x} {y} 0" for number, (x, y) in enumerate(places, 1)],
        Elements=[f"{number} {element}" for number, element in enumerate(elements, 1)],
    )


def test_a_ring_buckles_under_a_pressure_that_follows_it(lobatto):
    """At 3 E I / R^3. If the load kept its direction, it would take 4."""
    angles = numpy.linspace(0, math.pi / 2, 13)
    places = [(r * math.cos(a), r * math.sin(a)) for a in angles for r in (1 + DEPTH / 2, 1 - DEPTH / 2)]
    case = strip([{"groups": [1, 2], "symmetry": True}, {"groups": 3, "pressure": 3.5}])
    case |= {"mesh": band(lobatto.folder, places), "plane": "strain", "degree": 2, "report": {}}
    assert 3.5 * last_stable_factor(lobatto, case, "buckles") == pytest.approx(3, rel=0.01)


THICKNESS, RISE = 0.01, 0.015  # of an arch with E I = L = 1


def arch_load(rise):
    """The amplitude of the load cos(2 pi x) that holds a shallow clamped arch at the shape rise sin(pi x)^2."""
    thrust = 3 * math.pi**2 / THICKNESS**2 * (RISE**2 - rise**2)
    return 8 * math.pi**4 * (RISE - rise) + 2 * math.pi**2 * thrust * rise


LIMIT_RISE = math.sqrt(RISE**2 / 3 - 4 * THICKNESS**2 / 9)  # where that peaks
LIMIT_LOAD = arch_load(LIMIT_RISE)


def half_arch(folder, load):
    stations = numpy.linspace(0, 0.5, 25)
    mesh = band(folder, [(x, RISE * math.sin(math.pi * x) ** 2 + y) for x in stations for y in (0, THICKNESS)])
    boundaries = [CLAMP | {"groups": 1}, {"groups": 2, "symmetry": True}]
    case = strip(boundaries, young=12 / THICKNESS**3, body_force=[0, f"{load / THICKNESS} * cos(2 * pi * x)"])
    return case | {"mesh": mesh, "degree": 2, "report": {"crown": {"mean": "displacement_y", "groups": 2}}}


@pytest.mark.parametrize("excess, ranks", [(1.05, 1), (3, 2), (30, 1), (1e5, 1)])
def test_an_arch_is_not_stepped_through_its_snap(lobatto, excess, ranks):
    factor = last_stable_factor(lobatto, half_arch(lobatto.folder, excess * LIMIT_LOAD), "snap through", ranks=ranks)
    assert excess * factor == pytest.approx(1, abs=0.01)


def test_an_arch_carries_a_load_just_below_its_limit(lobatto):
    crown = lobatto.solve(half_arch(lobatto.folder, 0.97 * LIMIT_LOAD))["report"]["crown"]
    assert RISE + crown > LIMIT_RISE
    assert arch_load(RISE + crown) == pytest.approx(0.97 * LIMIT_LOAD, rel=0.01)


def test_a_huge_force_does_not_leap_over_the_snap_of_a_steep_frame(lobatto):
    """It would end upside down, in a state that is stable and close to its tangent."""

    def limit_load(applied):
        mesh = band(lobatto.folder, [(x, x / 5 + y) for x in numpy.linspace(0, 20, 13) for y in (0, 0.5)])
        boundaries = [CLAMP | {"groups": 1}, {"groups": 2, "symmetry": True}, {"groups": 2, "force": [0, -applied]}]
        case = strip(boundaries, young=1000) | {"mesh": mesh, "plane": "strain", "degree": 2, "report": {}}
        return applied * last_stable_factor(lobatto, case, "snap through")

    assert limit_load(500) == pytest.approx(limit_load(0.2), rel=1e-3)
