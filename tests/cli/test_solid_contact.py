"""Contact of solids with rigid shapes and with each other."""

import math
import re

import numpy as np
import pytest
from assemblies import block, faces_at
from cases import DIMENSIONS, GMSH_TYPES, box, write_gmsh
from runner import CONFIGS, history, only_error, settings
from solids import POISSON, YOUNG, rotation, solid

ESTIMATES = False

SIMPLE_TYPES = {2: 1, 3: 2, 4: 3}
FLOOR = {"plane": {"through": [0, 0], "normal": [0, 1]}}


def two_blocks(folder, left, right, gap=0.0, width=1.0, turn=np.identity(3)):
    """Unit blocks side by side along x, each given as (kind, n); the right one is `width` wide.

    From left to right, their ends are `base`, `seat`, `foot` and `end`; `planes` are their sides at y = 0 and z = 0.
    """
    dimension = DIMENSIONS[left[0]]
    parts = [block(*left, lambda x, y=0, z=0: (x - 1, y, z))]
    parts.append(block(*right, lambda x, y=0, z=0: (x + gap, width * y, width * z)))
    names = ["base", "seat", "foot", "end", "planes"]
    numbers, elements = {}, []
    for index, (part, ends) in enumerate(zip(parts, [(-1, 0), (gap, 1 + gap)])):
        rows = [((GMSH_TYPES if dimension == 3 else SIMPLE_TYPES)[len(cell)], 11 + index, cell) for cell in part]
        faces = [(2 * index + side + 1, face) for side in (0, 1) for face in faces_at(part, ends[side], dimension)]
        for axis in range(1, dimension):
            rolled = [[tuple(np.roll(vertex, -axis)) for vertex in cell] for cell in part]
            faces += [(5, [np.roll(vertex, axis) for vertex in face]) for face in faces_at(rolled, 0, dimension)]
        for code, tag, vertices in rows + [(SIMPLE_TYPES[len(face)], tag, face) for tag, face in faces]:
            listed = " ".join(str(numbers.setdefault((index, *vertex), len(numbers) + 1)) for vertex in vertices)
            elements.append(f"{len(elements) + 1} {code} 2 {tag} {tag} {listed}")
    nodes = [f"{n} " + " ".join(repr(float(x)) for x in turn @ key[1:]) for key, n in numbers.items()]
    groups = [f'{dimension - 1} {tag} "{name}"' for tag, name in enumerate(names, 1)]
    groups += [f'{dimension} 11 "left"', f'{dimension} 12 "right"']
    return write_gmsh(folder / "blocks.msh", PhysicalNames=groups, Nodes=nodes, Elements=elements)


def pressed_blocks(mesh, friction=0, **others):
    """Only the contact holds the right block along x."""
    boundaries = [{"groups": ["base", "planes"], "symmetry": True}, {"groups": "end", "pressure": 1}]
    report = {
        "least": {"min": "principal_3"},
        "most": {"max": "principal_3"},
        "on_foot": {"contact_force": "foot"},
        "on_seat": {"contact_force": "seat"},
    }
    for side in ("foot", "seat"):
        report |= {f"{end}_{side}": {end: "contact_pressure", "groups": side} for end in ("min", "max")}
    contacts = [{"groups": "foot", "with": "seat", "friction": friction}]
    return solid(mesh, boundaries, report, contacts=contacts, **others)


def assert_uniform(report, force, tolerance=1e-8):
    pressures = [report[f"{end}_{side}"] for end in ("min", "max") for side in ("foot", "seat")]
    assert [-report["least"], -report["most"], *pressures] == pytest.approx([1] * 6, rel=tolerance)
    assert report["on_foot"] == pytest.approx(force, abs=tolerance)
    assert report["on_seat"] == pytest.approx([-component for component in force], abs=tolerance)


def on_floor(boundaries, report=None, friction=0, floor=FLOOR, cells=(6, 3), **others):
    """A block 2 wide and 1 high."""
    contacts = [{"groups": "ymin", "with": floor, "friction": friction}]
    report = {"floor": {"contact_force": "ymin"}} | (report or {})
    return solid(box(*cells, upper=[2, 1]), boundaries, report, **{"plane": "stress", "contacts": contacts} | others)


def in_steps(end, step=1):
    return {"analysis": "quasistatic", "time": {"end": end, "step": step}}


@pytest.mark.parametrize(
    ("left", "right", "degree", "plane", "friction", "ranks"),
    [
        (("quad", 3), ("tri", 2), 1, "stress", 0, 1),
        (("tri", 2), ("quad", 5), 4, "strain", 0.3, 3),
        (("tet", 2), ("tet", 3), 2, None, 0.2, 2),
        (("hex", 3), ("prism", 2), 3, None, 0, 1),
        (("pyramid", 1), ("tet", 2), 4, None, 0, 1),
    ],
)
def test_a_uniform_stress_passes_between_unlike_meshes(lobatto, left, right, degree, plane, friction, ranks):
    """The blocks are turned at random, and start with a gap."""
    random = np.random.default_rng(degree)
    turn = rotation([0, 0, 1] if plane else random.normal(size=3), random.uniform(0, 3))
    mesh = two_blocks(lobatto.folder, left, right, gap=0.01, turn=turn)
    case = pressed_blocks(mesh, friction, degree=degree) | ({"plane": plane} if plane else {})
    summary = lobatto.solve(case, ranks=ranks)
    assert_uniform(summary["report"], turn[: 2 if plane else 3, 0])
    assert summary["solver"]["newton_iterations"] <= 4


@pytest.mark.parametrize("preconditioner", ["multigrid", "direct", "amg"])
def test_every_preconditioner_knows_the_contact(lobatto, preconditioner):
    case = pressed_blocks(two_blocks(lobatto.folder, ("hex", 3), ("hex", 2)), degree=3)
    summary = lobatto.solve(case, *settings(solver__preconditioner=preconditioner), ranks=2)
    assert_uniform(summary["report"], [1, 0, 0])
    assert summary["solver"]["iterations"] < (100 if preconditioner == "amg" else 45)


def test_compiled_kernels(fast_lobatto):
    case = pressed_blocks(two_blocks(fast_lobatto.folder, ("quad", 3), ("quad", 2)), 0.2, plane="stress")
    assert_uniform(fast_lobatto.solve(case, *settings(solver__preconditioner="multigrid"))["report"], [1, 0])


def test_the_kernels_of_a_gpu(standin):
    case = pressed_blocks(two_blocks(standin.folder, ("quad", 2), ("quad", 1)), 0.2, plane="stress", degree=1)
    assert_uniform(standin.solve(case)["report"], [1, 0])


def test_an_overlap_is_a_load(lobatto):
    case = pressed_blocks(two_blocks(lobatto.folder, ("tri", 3), ("quad", 2), gap=-2 / YOUNG), plane="stress")
    case["boundaries"] = [{"groups": ["base", "planes", "end"], "symmetry": True}]
    assert_uniform(lobatto.solve(case, *settings(solver__load_steps=2))["report"], [1, 0])
    assert history(lobatto)["max_foot"] == pytest.approx([0, 0.5, 1])


def test_a_gap_stays_open_until_it_is_crossed(lobatto):
    case = pressed_blocks(two_blocks(lobatto.folder, ("quad", 2), ("tri", 3), gap=0.01), plane="stress", **in_steps(4))
    way = {"table": [[0, 0], [1, -0.005], [2, -0.03], [4, 0.01]], "of": "t"}
    case["boundaries"][1] = {"groups": "end", "displacement": {"x": way}}
    lobatto.solve(case)
    assert history(lobatto)["max_foot"] == pytest.approx([0, 0, 0.01 * YOUNG, 0, 0], abs=1e-8)


@pytest.mark.parametrize("swapped", [False, True])
def test_a_small_block_on_a_large_one(lobatto, swapped):
    """Its edge crosses a cell. The answer is that of the same blocks with meshes that match there."""
    def sinking(left, right):
        case = pressed_blocks(two_blocks(lobatto.folder, left, right, width=0.6), plane="strain", degree=3)
        case["report"]["sinking"] = {"mean": "displacement_x", "groups": "end"}
        report = lobatto.solve(case)["report"]
        assert report["on_seat"] == pytest.approx([-0.6, 0], abs=1e-9)
        return report["sinking"]

    unlike = (("quad", 7), ("quad", 2)) if swapped else (("quad", 4), ("quad", 5))
    assert sinking(*unlike) == pytest.approx(sinking(("quad", 10), ("quad", 6)), rel=5e-3)


def test_a_fixed_body_is_a_rigid_one(lobatto):
    case = pressed_blocks(two_blocks(lobatto.folder, ("quad", 4), ("quad", 2)), plane="stress")
    case["boundaries"].append({"groups": "left", "displacement": [0, 0]})
    case["contacts"] = [{"groups": "seat", "with": "foot"}]
    case["report"] = {"moved": {"probe": "displacement", "at": [1, 1]}}
    assert lobatto.solve(case)["report"]["moved"] == pytest.approx([-1 / YOUNG, POISSON / YOUNG])


@pytest.mark.parametrize("kind", ["quad", "tri"])
def test_a_cylinder_on_its_axis_has_a_uniform_pressure(lobatto, kind):
    report = {end: {end: "contact_pressure", "groups": "ymin"} for end in ("min", "max")}
    case = on_floor([{"groups": "ymax", "pressure": 3}], report, plane="axisymmetric")
    case["mesh"]["box"]["shape"] = kind
    found = lobatto.solve(case)["report"]
    assert [found["min"], found["max"], found["floor"][1]] == pytest.approx([3, 3, 12 * math.pi])


def test_a_rigid_sphere_dents_a_block_as_hertz_says(lobatto):
    """The sphere comes from afar, and leaves again."""
    case = on_floor([{"groups": "ymax", "displacement": [0, 0]}], {"peak": {"max": "contact_pressure"}}, **in_steps(2))
    centre = [0, {"table": [[0, -11], [1, -10 + 1e-3], [2, -10.5]], "of": "t"}]
    case |= {"plane": "axisymmetric", "mesh": box(16, 6, upper=[0.6, 0.6]), "degree": 4}
    case["contacts"][0]["with"] = {"sphere": {"centre": centre, "radius": 10}}
    lobatto.solve(case)
    columns = history(lobatto)
    force, modulus = columns["floor_y"][1], YOUNG / (1 - POISSON**2)
    assert columns["peak"] == pytest.approx([0, (6 * force * modulus**2 / 100) ** (1 / 3) / math.pi, 0], rel=0.02)


def test_a_sphere_finds_its_area_of_contact_from_one_point(lobatto):
    summary = lobatto.solve(CONFIGS / "hertz-sphere.yaml", ranks=2)
    assert summary["report"]["force"] == pytest.approx([0, 100])
    assert summary["solver"]["newton_iterations"] < 16  # 20 if all points that sink in are taken at once


def test_the_tractions_of_cattaneo_and_mindlin(lobatto):
    places = [-0.09, -0.065, -0.04, -0.02, 0, 0.03, 0.045, 0.06, 0.085]
    report = {
        f"{field}_{k}": {"probe": field, "at": [x, x * x / 20 + 1e-7]}
        for k, x in enumerate(places)
        for field in ("contact_pressure", "stress_xy")
    }
    found = lobatto.solve(CONFIGS / "cattaneo-mindlin.yaml", *settings(report=report), ranks=3)["report"]
    peak, half_width, stick = 836.410, 0.0761133, 0.0538203
    for k, x in enumerate(places):
        whole, stuck = (peak / half_width * math.sqrt(max(a * a - x * x, 0)) for a in (half_width, stick))
        assert found[f"contact_pressure_{k}"] == pytest.approx(whole, abs=0.02 * peak)
        assert found[f"stress_xy_{k}"] == pytest.approx(0.3 * (whole - stuck), abs=0.02 * peak)


@pytest.mark.parametrize("dragged", ["ymax", "xmin"])
def test_a_dragged_block_meets_coulombs_force_both_ways(lobatto, dragged):
    """The side `xmin` has a node on the floor, which its support drags."""
    way = {"table": [[0, 0], [1, 0], [3, 0.5], [5, -0.5]], "of": "t"}
    boundaries = [{"groups": "ymax", "pressure": 1}, {"groups": dragged, "displacement": {"x": way}}]
    lobatto.solve(on_floor(boundaries, {"pull": {"reaction": dragged}}, friction=0.3, **in_steps(5)))
    columns = history(lobatto)
    assert columns["floor_y"] == pytest.approx([2] * 6)
    assert columns["floor_x"][2:] == pytest.approx([-0.6, -0.6, 0.6, 0.6])
    assert columns["pull_x"][2:] == pytest.approx([0.6, 0.6, -0.6, -0.6])


def test_a_moving_plane_carries_a_block(lobatto):
    floor = {"plane": {"through": ["3 * t", "t"], "normal": [0, 2]}}
    case = on_floor([{"groups": "ymax", "pressure": 1}], {"u": {"mean": "displacement_x"}}, 0.5, floor, **in_steps(2))
    assert lobatto.solve(case)["report"]["u"] == pytest.approx(6, rel=1e-9)


def slipping_cube(**others):
    """It is turned and dragged askew, so that every point slips in a direction of its own."""
    moved = {"x": "(0.05 - 0.04 * y) * t", "y": "(0.02 + 0.04 * x) * max(t - 0.25, 0)", "z": -0.005}
    floor = {"plane": {"through": [0, 0, 0], "normal": [0, 0, 1]}}
    contacts = [{"groups": "zmin", "with": floor, "friction": 0.3}]
    report = {"floor": {"contact_force": "zmin"}, "u": {"probe": "displacement", "at": [0.5, 0.5, 0]}}
    mesh = box(3, 3, 1, upper=[1, 1, 0.3], shape="tet")
    return solid(mesh, [{"groups": "zmax", "displacement": moved}], report, contacts=contacts, **others)


def test_newton_converges_quadratically_while_points_slip(lobatto):
    residuals = lobatto.solve(slipping_cube(**in_steps(1)))["solver"]["newton_residuals"]
    assert len([residual for residual in residuals if 1e-11 < residual < 1e-4]) <= 3, residuals


def test_friction_survives_a_restart_on_other_ranks(lobatto):
    whole = lobatto.solve(slipping_cube(**in_steps(1, 0.25)), output="whole")["report"]
    lobatto.solve(slipping_cube(**in_steps(0.5, 0.25), checkpoint={"every": 1}), ranks=2)
    resumed = lobatto.solve(slipping_cube(**in_steps(1, 0.25), checkpoint={"every": 1}), "--restart", ranks=3)["report"]
    for name in whole:
        assert resumed[name] == pytest.approx(whole[name], rel=1e-8)


def test_friction_holds_a_block_up_to_its_limit_and_no_further(lobatto):
    case = on_floor([{"groups": "ymax", "traction": ["0.1 * t", -1]}], friction=0.25, **in_steps(3))
    limit = re.search(r"beyond t = ([\d.]+): .* slips away", only_error(lobatto.run(case), 3))
    assert float(limit[1]) == pytest.approx(2.5, abs=0.01)
    assert history(lobatto)["floor_x"] == pytest.approx([0, -0.2, -0.4], abs=1e-9)


@pytest.mark.parametrize(("traction", "friction", "ranks"), [([0, 1], 0.3, 1), ([1.5, -1], 2, 2)])
def test_a_block_that_lifts_off_or_tips_over(lobatto, traction, friction, ranks):
    process = lobatto.run(on_floor([{"groups": "ymax", "traction": traction}], friction=friction), ranks=ranks)
    assert "lifts off or tips over" in only_error(process, 3)


def test_bodies_that_slide_far_say_so(lobatto):
    case = pressed_blocks(two_blocks(lobatto.folder, ("quad", 4), ("quad", 3)), 0.1, plane="stress", **in_steps(2))
    case["boundaries"] = [
        {"groups": "base", "displacement": [0, 0]},
        {"groups": "end", "displacement": [-0.01, "0.03 * t^4"]},
    ]
    assert "small sliding ends at" in only_error(lobatto.run(case), 3)
    columns = history(lobatto)
    assert columns["on_foot_y"][1] == pytest.approx(-0.1 * columns["on_foot_x"][1])


def test_rubber_between_two_planes(lobatto):
    """It is squeezed to 0.7 of its height. The pressure is per deformed area, as Cauchy's stress is."""
    lid = {"plane": {"through": [0, 0.7], "normal": [0, -1]}}
    report = {"stress": {"mean": "stress_yy"}, "height": {"min": "displacement_y"}}
    report |= {end: {end: "contact_pressure", "groups": "ymin"} for end in ("min", "max")}
    case = on_floor([{"groups": "xmin", "symmetry": True}], report, physics="hyperelasticity", plane="strain")
    case["contacts"].append({"groups": "ymax", "with": lid})
    found = lobatto.solve(case)["report"]
    assert [found["min"], found["max"], found["height"]] == pytest.approx([-found["stress"]] * 2 + [-0.3])


def test_a_block_yields_between_two_planes(lobatto):
    lid = {"plane": {"through": [0, {"table": [[0, 1], [1, 0.98], [2, 1]], "of": "t"}], "normal": [0, -1]}}
    case = on_floor([{"groups": "xmin", "symmetry": True}], material={"yield": 1, "hardening": 50}, **in_steps(2, 0.5))
    case["contacts"].append({"groups": "ymax", "with": lid})
    lobatto.solve(case)
    assert history(lobatto)["floor_y"] == pytest.approx([0, 2 * 1.2, 2 * 1.6, 0, 0], abs=1e-7)


def test_a_sphere_leaves_a_dent(lobatto):
    """Under it, the mean pressure of full yielding is about three times the yield stress (Tabor)."""
    ball = {"sphere": {"centre": [0, "-5 + 0.02 * min(t, 2 - t)"], "radius": 5}}
    report = {"dent": {"probe": "displacement_y", "at": [0, 0]}}
    case = on_floor([{"groups": "ymax", "displacement": [0, 0]}], report, 0.1, ball, **in_steps(2, 0.5))
    case |= {"plane": "axisymmetric", "mesh": box(10, 6, upper=[2, 1.5])}
    case["materials"] = [{"young": 200e3, "poisson": 0.3, "yield": 300, "hardening": 1000}]
    report = lobatto.solve(case)["report"]
    assert report["floor"] == [0, 0]
    assert 0.015 < report["dent"] < 0.02
    assert history(lobatto)["floor_y"][2] / (2 * math.pi * 5 * 0.02) == pytest.approx(3 * 300, rel=0.25)


def test_an_incompressible_ring_is_squeezed_with_friction(lobatto):
    case = on_floor([{"groups": "ymax", "displacement": [0, -0.15]}], {"lid": {"reaction": "ymax"}}, friction=0.3)
    case |= {"physics": "hyperelasticity", "plane": "axisymmetric", "mesh": box(4, 3, lower=[2, 0], upper=[3, 1])}
    case["materials"] = [{"young": 3, "poisson": 0.5}]
    case["contacts"][0]["groups"] = ["ymin", "xmin", "xmax"]
    case["report"]["floor"] = {"contact_force": ["ymin", "xmin", "xmax"]}
    case["report"]["low"] = {"probe": "displacement_y", "at": [2.5, 0]}
    report = lobatto.solve(case, ranks=2)["report"]
    assert [report["floor"][1], report["low"]] == pytest.approx([-report["lid"][1], 0], abs=1e-9)
    assert report["floor"][1] > 3 * 0.15 * 5 * math.pi


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"boundaries": []}, "free to move: translation along x"),
        ({"analysis": "modal", "report": {}}, "contact does not work with"),
        ({"report": {"f": {"contact_force": "ymax"}}}, "no contact acts on"),
        ({"contacts": [{"groups": "ymin", "with": "xmax", "friction": 1}]}, "lie opposite"),
        ({"contacts": [{"groups": "ymin", "with": "boundary"}]}, "on both sides"),
        ({"contacts": [{"groups": "ymin", "with": {"plane": {"through": [0, 0], "normal": [0, 0]}}}]}, "normal is 0"),
        ({"contacts": [{"groups": "ymin", "with": {"sphere": {"centre": [0, 0, 0], "radius": 1}}}]}, "2D"),
        ({"boundaries": [{"groups": "ymin", "displacement": [0, 0]}]}, "free to be pushed"),
    ],
)
def test_bad_input(lobatto, change, words):
    case = on_floor([{"groups": "xmin", "symmetry": True}], material={"density": 1}) | change
    assert words in only_error(lobatto.run(case), 2)


def against_a_wall(side, normal, boundaries, material=None, gap=0):
    wall = {"plane": {"through": [1 + gap, 0], "normal": normal}}
    case = solid({"box": {"cells": [2, 2]}}, boundaries, material=material, plane="strain")
    return case | {"contacts": [{"groups": side, "with": wall}], "solver": {}}


@pytest.mark.parametrize("rigid", ["ymin", "xmax"])
def test_faces_that_meet_a_rigid_one_are_refused(lobatto, rigid):
    boundaries = [{"groups": rigid, "rigid": True}, {"groups": "xmin", "symmetry": True}]
    case = against_a_wall("ymin", [0, 1], [*boundaries, {"groups": "ymax", "pressure": 1}])
    assert "contact does not work with faces that meet" in only_error(lobatto.run(case), 2)


def test_an_overfilled_groove_has_no_equilibrium(lobatto):
    boundaries = [{"groups": ["xmin", "ymin"], "symmetry": True}, {"groups": "ymax", "displacement": {"y": -0.05}}]
    message = only_error(lobatto.run(against_a_wall("xmax", [-1, 0], boundaries, {"poisson": 0.5}, gap=0.01)), 3)
    assert float(re.search(r"beyond ([\d.]+) times", message)[1]) == pytest.approx(0.2, rel=1e-2)


def test_a_contact_that_is_given_twice_is_refused(lobatto):
    case = against_a_wall("xmax", [-1, 0], [{"groups": "xmin", "displacement": [0.01, 0]}])
    case["contacts"].append(case["contacts"][0] | {"friction": 0.1})
    assert "has this contact already" in only_error(lobatto.run(case), 2)
