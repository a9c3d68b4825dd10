"""Ties between unlike meshes: patch tests, rates of convergence, and what each physics makes of them."""

import math
import random

import numpy as np
import pytest
from cases import DIMENSIONS
from runner import history, only_error
from solids import hooke, in_vtk_order, linear, mesh_with_gmsh, rotation, solid
from unlike_meshes import TIE, cuboid, outside, two_cuboids, write_cuboids

ESTIMATES = False

PAIRS = [("tri", "quad"), ("hex", "hex"), ("tet", "tet"), ("hex", "tet"), ("line", "line"), ("prism", "pyramid")]


def heat(mesh, boundaries, report=None, contacts=(TIE,), **others):
    return {
        "mesh": mesh,
        "materials": [{"conductivity": 1}],
        "boundaries": boundaries,
        "contacts": list(contacts),
        "solver": {"rtol": 1e-12},
        "report": report or {},
        "output": {"fields": []},
        **others,
    }


def ends(key="temperature"):
    return [{"groups": "a_xmin", key: 1}, {"groups": "b_xmax", key: 0}]


def with_exact(mesh, sides, exact, source=0, **others):
    case = heat(mesh, [{"groups": sides, "temperature": exact}], exact=exact, **others)
    case["materials"][0]["source"] = source
    return case


@pytest.mark.parametrize("seed", range(12))
def test_heat_passes_the_patch_test(lobatto, seed):
    """The fixed sides meet the tie, so some of its nodes keep their values."""
    draw = random.Random(seed)
    kinds = PAIRS[seed % len(PAIRS)]
    dimension = DIMENSIONS[kinds[0]]
    turn = rotation([draw.random() for _ in range(3)] if dimension == 3 else [0, 0, 1], draw.random() * (dimension > 1))
    mesh = two_cuboids(lobatto.folder, kinds, draw.sample([2, 3], 2), 0.15, place=lambda point: turn @ point)
    exact = linear([draw.uniform(1, 2) for _ in range(dimension)])
    case = with_exact(mesh, outside(dimension), exact, degree=1 + (seed + seed // 6) % 3)
    assert lobatto.solve(case, ranks=1 + seed % 3)["errors"]["h1"] < 1e-9


@pytest.mark.parametrize("kinds, degree, ranks", [(PAIRS[0], 3, 1), (PAIRS[1], 1, 2), (PAIRS[3], 2, 3)])
def test_a_solid_passes_the_patch_test_across_a_slanted_tie(lobatto, kinds, degree, ranks):
    """The planes of symmetry hold single components, along which the tie has a traction."""
    dimension = DIMENSIONS[kinds[0]]

    def slant(point):
        return point + (0.3 * point[1] * (1 - abs(point[0] - 1)), 0, 0)

    mesh = two_cuboids(lobatto.folder, kinds, place=slant)
    gradient = np.diag([1e-3, -2e-3, 3e-3][:dimension])
    stress = hooke(gradient)
    lows = [["a_xmin"], ["a_ymin", "b_ymin"], ["a_zmin", "b_zmin"]]
    highs = [["b_xmax"], ["a_ymax", "b_ymax"], ["a_zmax", "b_zmax"]]
    boundaries = [{"groups": lows[axis], "symmetry": True} for axis in range(dimension)]
    boundaries += [{"groups": highs[axis], "pressure": -stress[axis, axis]} for axis in range(dimension)]
    case = solid(mesh, boundaries, {"side": {"reaction": lows[1]}}, contacts=[TIE], degree=degree)
    case["exact"] = [linear(row) for row in gradient]
    summary = lobatto.solve(case | ({"plane": "strain"} if dimension == 2 else {}), ranks=ranks)
    assert summary["errors"]["h1"] < 1e-11
    assert summary["report"]["side"][1] == pytest.approx(-2 * stress[1, 1], rel=1e-9)


@pytest.mark.parametrize("degree", [1, 2])
def test_ties_meet(lobatto, degree):
    """Four cubes meet along one edge."""
    corners = {"a": (0, 0, 0), "b": (1, 0, 0), "c": (0, 1, 0), "d": (1, 1, 0)}
    kinds = {"a": ("tet", 2), "b": ("hex", 3), "c": ("hex", 2), "d": ("prism", 3)}
    parts = {name: cuboid(*kinds[name], at, np.add(at, 1), 0.1) for name, at in corners.items()}
    mesh = write_cuboids(lobatto.folder, parts) | {"seams": "join"}
    gradient = np.array([[1, 2, 3], [-1, 2, 1], [0, 1, -2]]) * 1e-3
    exact = [linear(row) for row in gradient]
    case = solid(mesh, [{"groups": "boundary", "displacement": exact}], degree=degree, exact=exact)
    case["report"]["stress"] = {"probe": "stress", "at": [1.01, 0.99, 0.5]}
    summary = lobatto.solve(case, "--set", "solver.preconditioner=multigrid", ranks=degree)
    assert summary["solver"]["iterations"] < 30
    assert summary["errors"]["h1"] < 1e-11
    assert summary["report"]["stress"] == pytest.approx(in_vtk_order(hooke(gradient)), abs=1e-8)


def test_a_tie_turns_the_corners_of_a_pocket(lobatto):
    """At degree 1, the triangles in the corners have all their nodes on creases or on the fixed boundary."""
    frame = cuboid("hex", 3, (-1, -1, -1), (2, 2, 2))
    frame["cells"] = [cell for cell in frame["cells"] if np.max(cell) < 1.5 and np.min(cell) < -0.5]
    mesh = write_cuboids(lobatto.folder, {"a": frame | {"sides": {}}, "b": cuboid("prism", 3, jitter=0.1)})
    case = with_exact(mesh | {"seams": "join"}, "boundary", "x + 2 * y + 3 * z", degree=1, contacts=[])
    assert lobatto.solve(case, ranks=2)["errors"]["h1"] < 1e-9


def test_an_axisymmetric_tie_that_meets_the_axis(lobatto):
    mesh = two_cuboids(lobatto.folder, PAIRS[0], jitter=0.2, place=lambda point: point[[1, 0, 2]])
    boundaries = [{"groups": "a_xmin", "symmetry": True}, {"groups": "b_xmax", "pressure": 5}]
    report = {name: {name: "stress_yy"} for name in ("min", "max")} | {"support": {"reaction": "a_xmin"}}
    report = lobatto.solve(solid(mesh, boundaries, report, contacts=[TIE], plane="axisymmetric"))["report"]
    assert [report["min"], report["max"], report["support"][1]] == pytest.approx([-5, -5, 5 * math.pi], rel=1e-8)


@pytest.mark.parametrize("kinds, degree, sizes", [(PAIRS[0], 3, (2, 4)), (("prism", "prism"), 2, (1, 2))])
def test_the_error_falls_at_the_optimal_rate(lobatto, kinds, degree, sizes):
    """The prisms meet with their triangles."""
    dimension = DIMENSIONS[kinds[0]]
    exact = "exp(x) * sin(y + 1)" if dimension == 2 else "exp(x) * sin(0.6 * y + 0.8 * z + 1)"
    errors = []
    for n in sizes:
        lower = (0, 0, 1) if dimension == 3 else (0, 1, 0)
        parts = {"a": cuboid(kinds[0], 2 * n), "b": cuboid(kinds[1], 3 * n, lower, np.add(lower, 1))}
        mesh = write_cuboids(lobatto.folder, parts) | {"seams": "join"}
        errors.append(lobatto.solve(with_exact(mesh, "boundary", exact, degree=degree, contacts=[]))["errors"])
    assert math.log2(errors[0]["h1"] / errors[1]["h1"]) > degree - 0.1
    assert math.log2(errors[0]["l2"] / errors[1]["l2"]) > degree + 0.85


def test_multigrid_takes_about_as_many_iterations_as_on_one_mesh(fast_lobatto):
    def iterations(n, **keys):
        boundaries = [{"groups": "a_xmin", "displacement": 0}, {"groups": "b_xmax", "traction": [0, 1, 1]}]
        case = solid(two_cuboids(fast_lobatto.folder, PAIRS[1], n) | {"seams": "join"}, boundaries, **keys)
        return fast_lobatto.solve(case | {"solver": {"preconditioner": "multigrid"}})["solver"]["iterations"]

    assert iterations((5, 7), contacts=[TIE]) <= 1.35 * iterations((6, 6))


@pytest.mark.parametrize("resistance, ranks", [(0.5, 1), (1e-9, 2), (1e4, 1)])
def test_a_tie_takes_a_resistance(lobatto, resistance, ranks):
    mesh = two_cuboids(lobatto.folder, PAIRS[3], jitter=0.15)
    case = heat(mesh, ends(), {"flow": {"heat_flow": "b_xmax"}}, [TIE | {"resistance": resistance}])
    case["solver"] |= {"preconditioner": "multigrid"}
    summary = lobatto.solve(case, ranks=ranks)
    assert summary["report"]["flow"] == pytest.approx(1 / (2 + resistance), rel=1e-8)
    assert summary["solver"]["iterations"] < 50  # a tiny resistance takes 42, and 113 if it is softened too much


def test_nonlinear_heat(lobatto):
    """By Kirchhoff's transformation, T + T^2 / 2 is linear."""
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), ends(), degree=5)
    case["materials"] = [{"conductivity": "1 + T"}]
    case["report"] = {"flow": {"heat_flow": "b_xmax"}, "middle": {"mean": "temperature", "groups": "b_xmin"}}
    summary = lobatto.solve(case, ranks=2)
    assert summary["report"] == pytest.approx({"flow": 0.75, "middle": math.sqrt(2.5) - 1}, rel=1e-6)
    assert len(summary["solver"]["newton_residuals"]) <= 7


@pytest.mark.parametrize("tie, capacity", [(TIE, 1), (TIE | {"resistance": 1e-8}, "1 + 1e-9 * T")])
def test_heat_decays_at_the_rate_of_its_mode(lobatto, tie, capacity):
    rate, shape = math.pi**2 * 1.25, "cos(pi * x / 2) * cos(pi * y)"
    case = heat(two_cuboids(lobatto.folder, PAIRS[0], (3, 4)), [], contacts=[tie], degree=4, analysis="modal")
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    expected = [0, math.pi**2 / 4, math.pi**2, math.pi**2, rate]
    values = lobatto.solve(case | {"modes": {"count": 5}, "solver": {}})["eigenvalues"]
    assert values == pytest.approx(expected, abs=1e-4)
    case["materials"][0]["specific_heat"] = capacity
    case |= {"analysis": "transient", "time": {"end": 0.05, "step": 0.0025, "initial": f"3 + {shape}"}}
    case["report"] = {"mean": {"mean": "temperature"}, "corner": {"probe": "temperature", "at": [0, 0]}}
    lobatto.solve(case)
    rows = history(lobatto)
    assert rows["corner"][-1] == pytest.approx(3 + math.exp(-rate * 0.05), rel=1e-4)
    assert rows["mean"] == pytest.approx([rows["mean"][0]] * len(rows["mean"]), rel=1e-9)


def test_a_terminal_beyond_a_tie(lobatto):
    boundaries = [{"groups": "a_xmin", "current": 3}, {"groups": "b_xmax", "voltage": 0}]
    report = {"in": {"mean": "voltage", "groups": "a_xmin"}, "out": {"current": "b_xmax"}}
    case = heat(two_cuboids(lobatto.folder, PAIRS[3]), boundaries, report, physics="electric")
    case["materials"] = [{"electrical_conductivity": 2}]
    assert lobatto.solve(case, ranks=2)["report"] == pytest.approx({"in": 3, "out": 3}, rel=1e-9)
    case["contacts"] = [TIE | {"resistance": 0.25}]
    assert lobatto.solve(case)["report"] == pytest.approx({"in": 3.75, "out": 3}, rel=1e-9)


def test_a_conductor_is_the_master_although_it_is_finer(lobatto):
    boundaries = [{"groups": "a_xmin", "voltage": 0}, {"groups": "b", "charge": 4}]
    report = {"voltage": {"mean": "voltage", "groups": "b"}, "c": {"capacitance": ["b"]}}
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), boundaries, report, physics="electrostatic")
    case["materials"] = [{"permittivity": 2}]
    report = lobatto.solve(case)["report"]
    assert [report["voltage"], *np.ravel(report["c"])] == pytest.approx([2, 2], rel=1e-9)


@pytest.mark.parametrize("thermal", [0, 1])
def test_the_heat_of_a_ties_resistance_goes_half_to_either_side(lobatto, thermal):
    """A current of 1/4 sets free 1/16 in each bar, and 1/8 in the tie."""
    tie = TIE | {"electrical_resistance": 2} | ({"thermal_resistance": thermal} if thermal else {})
    boundaries = [*ends("voltage"), {"groups": ["a_xmin", "b_xmax"], "temperature": 0}]
    report = {name: {"heat_flow": name} for name in ("a_xmin", "b_xmax")}
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), boundaries, report, [tie], physics=["heat", "electric"])
    case["materials"][0]["electrical_conductivity"] = 1
    assert lobatto.solve(case, ranks=2)["report"] == pytest.approx({"a_xmin": 1 / 8, "b_xmax": 1 / 8}, rel=1e-8)


def test_a_heated_solid_is_bonded_across_a_thermal_resistance(lobatto):
    boundaries = [*ends(), {"groups": ["a_xmin", "a_ymin", "b_ymin"], "symmetry": True}]
    report = {"flow": {"heat_flow": "b_xmax"}, "tip": {"mean": "displacement_x", "groups": "b_xmax"}}
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), boundaries, report, [TIE | {"resistance": 2}])
    case |= {"physics": ["heat", "elasticity"], "plane": "stress"}
    case["materials"][0] |= {"young": 1, "poisson": 0, "expansion": 1e-3, "reference_temperature": 0}
    assert lobatto.solve(case)["report"] == pytest.approx({"flow": 1 / 4, "tip": 1e-3}, rel=1e-8)


def test_rubber_is_stretched_evenly(lobatto):
    boundaries = [{"groups": ["a_xmin", "a_ymin", "b_ymin"], "symmetry": True}]
    boundaries.append({"groups": "b_xmax", "displacement": {"x": 1}})
    report = {name: {name: "stress_xx"} for name in ("min", "max")} | {"pull": {"reaction": "b_xmax"}}
    mesh = two_cuboids(lobatto.folder, PAIRS[0], jitter=0.2)
    tied = solid(mesh, boundaries, report, contacts=[TIE], physics="hyperelasticity", plane="strain")
    report = lobatto.solve(tied)["report"]
    whole = tied | {"mesh": two_cuboids(lobatto.folder, PAIRS[0], (1, 1)) | {"seams": "join"}, "contacts": []}
    assert report["min"] == pytest.approx(report["max"], rel=1e-8)
    assert report["pull"][0] == pytest.approx(lobatto.solve(whole)["report"]["pull"][0], rel=1e-8)


def rings(folder, order, sizes=(0.45, 0.3)):
    """From radius 1 to 2 and on to 3."""
    text = 'SetFactory("OpenCASCADE"); Geometry.AutoCoherence = 0;'
    for k, (inner, size) in enumerate(zip((1, 2), sizes), 1):
        text += f"""Circle({2 * k}) = {{0, 0, 0, {inner}}}; Circle({2 * k + 1}) = {{0, 0, 0, {inner + 1}}};
            Curve Loop({10 * k}) = {{{2 * k + 1}}}; Curve Loop({10 * k + 1}) = {{{2 * k}}};
            Plane Surface({k}) = {{{10 * k}, {10 * k + 1}}}; MeshSize{{PointsOf{{Surface{{{k}}};}}}} = {size};"""
    text += 'Physical Surface("all") = {1, 2}; Physical Curve("bore") = {2}; Physical Curve("rim") = {5};'
    return mesh_with_gmsh(folder, 2, f"{text} Mesh.ElementOrder = {order};\n") | {"seams": "join"}


def test_curved_parts_that_were_meshed_apart(lobatto):
    boundaries = [{"groups": "bore", "temperature": 1}, {"groups": "rim", "temperature": 0}]
    report = {"flow": {"heat_flow": "rim"}, "outside": {"integral": "temperature", "groups": "boundary"}}
    case = heat(rings(lobatto.folder, 3) | {"refine": 1}, boundaries, report, [], degree=3)
    expected = {"flow": 2 * math.pi / math.log(3), "outside": 2 * math.pi}
    assert lobatto.solve(case, ranks=3)["report"] == pytest.approx(expected, rel=1e-4)


def test_parts_with_gaping_facets_turn_together_freely(lobatto):
    case = solid(rings(lobatto.folder, 1), [], material={"density": 1}, plane="stress", analysis="modal", solver={})
    values = lobatto.solve(case | {"modes": {"count": 4}}, ranks=2)["eigenvalues"]
    assert max(map(abs, values[:3])) < 1e-8 * values[3]


@pytest.mark.parametrize("corner", [(0.2, 0.3), (0.7, 0.6)])
def test_a_block_that_covers_part_of_a_face(lobatto, corner):
    """It stands on the other, or hangs over its edge."""
    lower = (1, *corner)
    parts = {"a": cuboid("hex", 4), "b": cuboid("tet", 2, lower, np.add(lower, (1, 0.5, 0.5)))}
    boundaries = [{"groups": "a_xmin", "displacement": 0}, {"groups": "b_xmax", "force": [1, 2, 3]}]
    report = {"force": {"reaction": "a_xmin"}, "moment": {"moment": "a_xmin", "about": [0, 0, 0]}}
    case = solid(write_cuboids(lobatto.folder, parts), boundaries, report, contacts=[TIE])
    report = lobatto.solve(case, ranks=2)["report"]
    assert report["force"] == pytest.approx([-1, -2, -3], rel=1e-8)
    assert report["moment"] == pytest.approx(-np.cross(np.add(lower, (1, 0.25, 0.25)), [1, 2, 3]), rel=1e-8)


def test_join_leaves_the_gap_beside_a_shim_open(lobatto):
    parts = {
        "a": cuboid("quad", 3),
        "shim": cuboid("quad", 2, (1, 0.25, 0), (1.02, 0.7, 1)),
        "b": cuboid("quad", 4, (1.02, 0, 0), (2, 1, 1)),
    }
    case = heat(write_cuboids(lobatto.folder, parts) | {"seams": "join"}, ends(), {"flow": {"heat_flow": "b_xmax"}}, [])
    case["materials"].append({"groups": "shim", "conductivity": 1e-9})
    assert lobatto.solve(case)["report"]["flow"] == pytest.approx(1e-9 * 0.45 / 0.02, rel=1e-5)


def test_bars_that_cross_within_their_cells_are_refused(lobatto):
    parts = {"a": cuboid("hex", 1, (0, 0.4, 0), (1, 0.6, 1)), "b": cuboid("hex", 1, (1, 0, 0.4), (2, 1, 0.6))}
    assert "overlap by too little" in only_error(lobatto.run(heat(write_cuboids(lobatto.folder, parts), ends())), 2)


def test_a_transient_restarts_on_other_ranks(lobatto):
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), ends(), {"flow": {"heat_flow": "b_xmax"}}, analysis="transient")
    case["materials"][0] |= {"conductivity": "1 + T", "density": 1, "specific_heat": 1}
    case |= {"time": {"end": 0.4, "step": 0.1, "initial": "1 - x / 2"}, "checkpoint": {"every": 1}}
    whole = lobatto.solve(case, output="whole")["report"]
    lobatto.solve(case, "--set", "time.end=0.2")
    assert lobatto.solve(case, "--restart", ranks=3)["report"] == pytest.approx(whole, rel=1e-8)


def test_join_leaves_the_faces_of_contacts_apart(lobatto):
    parts = {name: cuboid("quad", 2, (k, 0, 0), (k + 1, 1, 1)) for k, name in enumerate("abc")}
    boundaries = [{"groups": "a_xmin", "temperature": 1}, {"groups": "c_xmax", "temperature": 0}]
    case = heat(write_cuboids(lobatto.folder, parts), boundaries, {"flow": {"heat_flow": "c_xmax"}})
    case["contacts"] = [TIE | {"resistance": 1}]
    assert "(6 nodes, one at (2, 0))" in only_error(lobatto.run(case), 2)
    case["mesh"]["seams"] = "join"
    assert lobatto.solve(case, ranks=2)["report"]["flow"] == pytest.approx(1 / 4, rel=1e-9)


def test_each_stage_takes_what_it_needs_of_a_tie(lobatto):
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), ends(), contacts=[TIE | {"resistance": 2}])
    case["materials"][0] |= {"young": 1, "poisson": 0}
    pull = [{"groups": "a_xmin", "displacement": 0}, {"groups": "b_xmax", "pressure": -1}]
    case["stages"] = [
        {"name": "warm", "report": {"flow": {"heat_flow": "b_xmax"}}},
        {"name": "pull", "physics": "elasticity", "plane": "stress", "boundaries": pull},
    ]
    case["stages"][1]["report"] = {"tip": {"max": "displacement_x"}}
    assert lobatto.run(case).returncode == 0
    assert lobatto.summary("out/warm")["report"]["flow"] == pytest.approx(1 / 4, rel=1e-9)
    assert lobatto.summary("out/pull")["report"]["tip"] == pytest.approx(2, rel=1e-9)


SOLID = {"physics": "elasticity", "plane": "stress", "materials": [{"young": 1, "poisson": 0}], "boundaries": []}
EDGES = {"physics": "maxwell", "materials": [{"permeability": 1, "permittivity": 1}]}


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"contacts": [TIE | {"tied": False}]}, "heat across faces that may slide or part is not built"),
        ({"contacts": [TIE, TIE | {"with": "b_xmax"}]}, "this entry ties nothing"),
        ({"contacts": [TIE | {"with": {"plane": {"through": [1, 0], "normal": [-1, 0]}}}]}, "tied to a rigid shape"),
        ({"contacts": [TIE | {"resistance": "y - 0.5"}]}, "Make it positive everywhere"),
        ({"report": {"q": {"heat_flow": "b_xmin"}}}, "it has tied faces"),
        ({"boundaries": []}, "nothing fixes the temperature, so"),
        (SOLID | {"contacts": [TIE | {"friction": 0.3}]}, "tied faces do not slide"),
        (SOLID | {"boundaries": [{"groups": "a_xmin", "symmetry": True}]}, "the body is free to move: translation"),
    ],
)
def test_refusals(lobatto, changes, words):
    case = heat(two_cuboids(lobatto.folder, PAIRS[0]), ends()) | changes
    assert words in only_error(lobatto.run(case), 2)


def test_edge_elements_refuse_a_seam_that_needs_a_tie(lobatto):
    case = {"mesh": two_cuboids(lobatto.folder, PAIRS[1]) | {"seams": "join"}, "analysis": "modal", **EDGES}
    assert "ties are not built for maxwell" in only_error(lobatto.run(case), 2)
