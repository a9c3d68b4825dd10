"""The `points` of heat and of solids, and `analysis: fit`."""

import json
import math
import random

import pytest
from cases import write_gmsh
from runner import PROGRAM, only_error, settings

ESTIMATES = False


def write_points(lobatto, header, rows):
    lines = [header, *(",".join(map(repr, row)) for row in rows)]
    (lobatto.folder / "points.csv").write_text("\n".join(lines) + "\n")


def scattered(count, dimension):
    """In the unit box, with a third of them in one corner."""
    draw = random.Random(count)
    return [[draw.random() * (0.2 if i % 3 == 0 else 1) for _ in range(dimension)] for i in range(count)]


def heat(cells, points, shape=None, **more):
    box = {"cells": cells} | ({"shape": shape} if shape else {})
    return {
        "mesh": {"box": box},
        "materials": [{"conductivity": 2}],
        "points": points,
        "solver": {"rtol": 1e-12},
        "output": {"fields": []},
    } | more


def test_source_and_conductance_on_a_bar(lobatto):
    """The conductance alone fixes the level. Each point is a node, so the solution is exact."""
    points = [{"at": [0.25], "power": 6}, {"at": [750], "scale": 1e-3, "conductance": 3, "ambient": 10}]
    report = {name: {"probe": "temperature", "at": [x]} for name, x in {"hot": 0.1, "cold": 0.9}.items()}
    summary = lobatto.solve(heat([4], points, report=report), ranks=2)
    assert summary["report"] == pytest.approx({"cold": 10 + 6 / 3, "hot": 12 + 6 * 0.5 / 2}, rel=1e-10)


@pytest.mark.parametrize("shape, cells", [("hex", [3, 2, 2]), ("tet", [2, 2, 2]), ("tri", [4, 4])])
def test_the_power_of_a_file_flows_out_once(lobatto, shape, cells):
    on_rims = [[0.5] * len(cells), [0.0] * len(cells), [1.0] + [0.5] * (len(cells) - 1)]
    places = scattered(400, len(cells)) + on_rims
    write_points(lobatto, ",".join("xyz"[: len(cells)]) + ",power", [[*at, i + 1] for i, at in enumerate(places)])
    case = heat(cells, [{"file": "points.csv"}], shape, boundaries=[{"groups": "boundary", "temperature": 0}])
    case["report"] = {"out": {"heat_flow": "boundary"}}
    assert lobatto.solve(case, ranks=3)["report"]["out"] == pytest.approx(403 * 404 / 2, rel=1e-10)


def test_every_preconditioner_sees_a_cooling_channel(lobatto):
    write_points(lobatto, "x,y,z", [[(i + 0.5) / 60, 0.4, 0.55] for i in range(60)])
    channel = {"file": "points.csv", "conductance": 0.2, "ambient": 5}
    case = heat([4, 4, 4], [channel], degree=3, report={"peak": {"max": "temperature"}})
    case["materials"][0]["source"] = 1
    case["solver"] = {"rtol": 1e-10}
    choices = [{}, {"solver__smoother": "schwarz"}, {"solver__preconditioner": "amg"}]
    runs = [lobatto.solve(case, *settings(**choice)) for choice in choices]
    assert all(run["solver"]["iterations"] <= 25 for run in runs)
    runs.append(lobatto.solve(case, *settings(solver__preconditioner="jacobi"), ranks=2))
    assert [run["report"]["peak"] for run in runs] == pytest.approx([runs[0]["report"]["peak"]] * 4, rel=1e-8)
    assert runs[0]["report"]["peak"] > 5 + 1 / 12


def transient(points, **more):
    case = heat([4, 4], points, analysis="transient", time={"end": 1, "step": 0.1, "initial": 1}, **more)
    case["materials"][0] |= {"density": 2, "specific_heat": 3}
    case["report"] = {"heat": {"integral": "temperature"}, "sensor": {"probe": "temperature", "at": [0.9, 0.3]}}
    return case


def test_a_moving_source_puts_in_its_energy(lobatto):
    case = transient([{"at": ["t", "0.5 + 0.4 * sin(6 * t)"], "power": "24 * t"}])
    report = lobatto.solve(case)["report"]
    assert report["heat"] == pytest.approx(1 + 12 / 6, rel=1e-8)
    assert lobatto.solve(case, ranks=3)["report"] == pytest.approx(report, rel=1e-9)
    case["points"][0]["at"][0] = "2 * t"
    assert "input.yaml:" in only_error(lobatto.run(case, ranks=2), 2)
    assert "at t = 0.5" in only_error(lobatto.run(case), 2)
    assert "inf at t = 0" in only_error(lobatto.run(transient([{"at": [0, 0], "power": "1 / t"}])), 2)


def passing(mesh, at, end, **time):
    """Its report is the time for which the point counts."""
    case = heat([1], [{"at": at, "power": 1, "outside": "skip"}], analysis="transient", mesh=mesh)
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    case["time"] = {"end": end, "initial": 0} | (time or {"step": end})
    return case | {"report": {"heat": {"integral": "temperature"}}}


SQUARE = {"box": {"cells": [4, 4]}}
SHEET = {"box": {"cells": [2, 2], "upper": [1, 0.01]}}


@pytest.mark.parametrize(
    ("case", "inside", "ranks"),
    [
        (passing(SHEET, [0.5, "t - 4.33"], 10), 0.01, 1),
        (passing(SHEET, [0.5, "t - 4.33"], 10, tolerance=1e-3), 0.01, 2),
        (passing(SHEET, ["t - 4", "0.1 * (t - 4.33)"], 10), 0.1, 1),
        (passing(SQUARE, ["t - 43", "0.002 - (t - 43)"], 100), 0.002, 3),
        (passing(SQUARE, [0.3, "0.9999 + (t - 3.3)^2"], 10), 0.02, 1),
        (passing(SQUARE, [0.3, "2 + 1.001 * cos(t)"], 10), 4 * math.acos(1 / 1.001), 1),
        (passing(SQUARE, ["t < 3.3 ? 5 : t < 3.4 ? 0.5 : -5", 1], 10), 0.1, 1),
        (passing({"box": {"cells": [2, 2, 2], "shape": "tet"}}, ["t - 4", 0.3, "4.01 - t"], 10), 0.01, 2),
        (passing({"box": {"cells": [2]}}, ["3 * t - 4"], 10), 1 / 3, 1),
        (passing(SQUARE, ["t - 0.5", 1], 2), 1, 2),
        (passing(SQUARE, ["t - 0.5", 1.00001], 2), 1, 1),
    ],
)
def test_a_passing_source_counts_while_it_is_inside(lobatto, case, inside, ranks):
    assert lobatto.solve(case, ranks=ranks)["report"]["heat"] == pytest.approx(inside, rel=2e-5)


def test_a_source_above_the_surface_is_skipped_with_a_notice(lobatto):
    assert "is 0.005 outside the mesh, and is skipped" in lobatto.run(passing(SQUARE, ["t", 1.005], 1)).stderr
    assert lobatto.summary()["report"]["heat"] == 0


def ring(folder, angle, cells):
    """From radius 0.8 to 1, in straight cells."""
    turns = [angle * i / cells for i in range(cells + 1)]
    points = [(r * math.cos(turn), r * math.sin(turn)) for turn in turns for r in (0.8, 1)]
    nodes = [f"{i + 1} {x!r} {y!r} 0" for i, (x, y) in enumerate(points)]
    rows = [f"{i + 1} 3 2 1 1 {2 * i + 1} {2 * i + 2} {2 * i + 4} {2 * i + 3}" for i in range(cells)]
    return write_gmsh(folder / "ring.msh", Nodes=nodes, Elements=rows)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_source_follows_a_faceted_wall_and_skips_a_slit(lobatto, ranks):
    angle = 2 * math.pi - 0.002
    process = lobatto.run(passing(ring(lobatto.folder, angle, 12), ["cos(t)", "sin(t)"], 7), ranks=ranks)
    assert process.stderr.count("moved onto it") == 1
    assert lobatto.summary()["report"]["heat"] == pytest.approx(7 - 0.002, rel=1e-6)


def test_a_conductance_that_jumps_equals_two_that_take_turns(lobatto):
    tie = {"conductance": 30, "ambient": 7}
    moving = lobatto.solve(transient([tie | {"at": ["t < 0.5 ? 0.2 : 0.8", 0.3]}]), ranks=2)["report"]
    first = tie | {"at": [0.2, 0.3], "conductance": "t < 0.5 ? 30 : 0"}
    second = tie | {"at": [0.8, 0.3], "conductance": "t < 0.5 ? 0 : 30"}
    assert lobatto.solve(transient([first, second]))["report"] == pytest.approx(moving, rel=1e-8)
    assert moving["sensor"] > 4


def test_nonlinear_heat_takes_points(lobatto):
    """T + T^2 / 2 falls linearly from the point, whose temperature of 2 lets 4 flow on and 6 into the conductance."""
    case = heat([8], [{"at": [0], "power": 10, "conductance": 3}], degree=4)
    case |= {"materials": [{"conductivity": "1 + T"}], "boundaries": [{"groups": "xmax", "temperature": 0}]}
    case["report"] = {"hot": {"max": "temperature"}, "out": {"heat_flow": "xmax"}}
    assert lobatto.solve(case)["report"] == pytest.approx({"hot": 2, "out": 4}, rel=1e-8)


def solid(cells, points, young=100, **more):
    case = heat(cells, points, physics="elasticity") | more
    case["materials"] = [{"young": young, "poisson": 0.3, "density": 2}]
    return case | ({"plane": "stress"} if len(cells) == 2 else {})


@pytest.mark.parametrize("physics", ["elasticity", "hyperelasticity"])
def test_supports_balance_point_forces(lobatto, physics):
    write_points(lobatto, "FZ,x,y,z", [[0.01, *at] for at in scattered(30, 3)])
    points = [{"file": "points.csv"}, {"at": [1, 0.3, 0.6], "force": [0.1, -0.2, 0]}]
    case = solid([2, 2, 2], points, physics=physics, boundaries=[{"groups": "xmin", "displacement": [0, 0, 0]}])
    case["report"] = {"support": {"reaction": "xmin"}}
    assert lobatto.solve(case, ranks=2)["report"]["support"] == pytest.approx([-0.1, 0.2, -0.3], rel=1e-8)


def test_springs_alone_hold_a_body(lobatto):
    """They share the load by the rule of the lever."""
    springs = [{"at": [x, 0.4], "stiffness": 5} for x in (0.1, 0.9)]
    case = solid([3, 3], [{"at": [0.3, 0.4], "force": [0, 4]}, *springs])
    sides = {"left": 0.1, "right": 0.9}
    case["report"] = {name: {"probe": "displacement_y", "at": [x, 0.4]} for name, x in sides.items()}
    assert lobatto.solve(case)["report"] == pytest.approx({"left": 3 / 5, "right": 1 / 5}, rel=1e-8)
    del case["points"][2]
    assert "rotat" in only_error(lobatto.run(case), 2)


def test_a_stiff_plate_with_a_mass_swings_on_its_springs(lobatto):
    springs = [{"at": [x, y], "stiffness": 3} for x in (0.1, 0.9) for y in (0.1, 0.9)]
    case = solid([2, 2], [{"at": [0.5, 0.5], "mass": 4}, *springs], young=1e7, analysis="modal", modes={"count": 3})
    del case["solver"]
    turning = 4 * 3 * 0.32 / (2 / 6)
    assert lobatto.solve(case, ranks=2)["eigenvalues"] == pytest.approx([12 / 6, 12 / 6, turning], rel=1e-4)


def test_a_conductance_gives_heat_its_slowest_mode(lobatto):
    """cos(w x) on the unit bar, where k w tan(w) is the conductance at x = 1."""
    case = heat([4], [{"at": [1], "conductance": 2 * math.tan(1)}], degree=6, analysis="modal", modes={"count": 1})
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    del case["solver"]
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx([2], rel=1e-8)


@pytest.mark.parametrize(
    "entry, words",
    [
        ({"at": [0.5, 0.5]}, "nothing acts"),
        ({"at": [0.5], "power": 1}, "has 1 coordinate"),
        ({"at": [0.5, 2], "power": 1}, "outside the mesh"),
        ({"at": [0.5, 0.5], "ambient": 1}, "no conductance"),
        ({"at": [0.5, 0.5], "power": 1, "conductance": 0}, "nothing fixes the temperature"),
        ({"file": "points.csv"}, "points.csv:3: error: the conductance is -2"),
        ({"file": "points.csv", "conductance": 1}, "the file has the column"),
    ],
)
def test_bad_points(lobatto, entry, words):
    write_points(lobatto, "x,y,conductance", [[0.1, 0.1, 1], [0.2, 0.2, -2]])
    assert words in only_error(lobatto.run(heat([2, 2], [entry])), 2)


def fit(cells, degree, shape=None, **keys):
    case = heat(cells, [], shape, analysis="fit", degree=degree, fit={"file": "points.csv"} | keys)
    return {key: value for key, value in case.items() if key not in ("materials", "points")}


@pytest.mark.parametrize("shape, cells, ranks", [("quad", [3, 3], 1), ("tet", [1, 1, 2], 3)])
def test_a_fit_recovers_a_polynomial(lobatto, shape, cells, ranks):
    rows = [[*at, 300 + at[0] ** 2 - 3 * at[0] * at[-1]] for at in scattered(1500, len(cells))]
    write_points(lobatto, ",".join("xyz"[: len(cells)]) + ",Measured", rows)
    case = fit(cells, 2, shape, column="measured") | {"exact": f"300 + x^2 - 3 * x * {'xyz'[len(cells) - 1]}"}
    summary = lobatto.solve(case, ranks=ranks)
    assert summary["fit"] == {"points": 1500, "rms": pytest.approx(0, abs=1e-10)}
    assert summary["errors"]["l2"] < 1e-10


def test_smoothing_weighs_the_means_as_documented(lobatto):
    """For u = a (x - 1) on [0, 2], the sum is (a - 1)^2 + smoothing a^2."""
    write_points(lobatto, "x,value", [[0, -1], [2, 1], [0, -1], [2, 1], [3, 9]])
    case = fit([5], 3, smoothing=3, outside="skip") | {"report": {"top": {"max": "value"}}, "output": {}}
    case["mesh"]["box"] |= {"lower": [0], "upper": [2]}
    summary = lobatto.solve(case)
    assert summary["report"]["top"] == pytest.approx(1 / 4, rel=1e-9)
    assert summary["fit"] == {"points": 4, "rms": pytest.approx(3 / 4, rel=1e-9)}
    assert (lobatto.output / "solution.pvtu").exists()


@pytest.mark.parametrize("places", ["few", "in a corner", "on lines"])
def test_a_fit_that_the_points_do_not_determine_is_refused(lobatto, places):
    rows = {
        "few": scattered(10, 2),
        "in a corner": [[x / 3, y / 3] for x, y in scattered(300, 2)],
        "on lines": [[x, (i % 4 + 0.5) / 4] for i, (x, _) in enumerate(scattered(300, 2))],
    }[places]
    write_points(lobatto, "x,y,value", [[x, y, x] for x, y in rows])
    assert "fit.smoothing" in only_error(lobatto.run(fit([2, 2], 2)), 2)
    assert lobatto.solve(fit([2, 2], 2, smoothing=1e-6))["fit"]["rms"] < 1e-3


@pytest.mark.parametrize("crowding", [[], ["--crowded"]])
def test_bench_checks_and_times_the_mass_at_points(lobatto, crowding):
    options = ["--bp", "1", "--degree", "2", "--shape", "quad", "--points", "800", "--cell-points", "8", *crowding]
    process = lobatto.execute([PROGRAM, "bench", *options, "--backend", lobatto.backend, "--json"])
    (record,) = json.loads(process.stdout)
    assert (record["points"], record["dofs"]) == (800, 21 * 21)
    assert record["gpoints_per_second"] == pytest.approx(800e-9 / record["seconds"])
