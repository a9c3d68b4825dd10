"""Rigid faces, bolts and cyclic symmetry."""

import math

import numpy as np
import pytest
from cases import box, write_gmsh
from runner import SHARED_MESHES, history, only_error
from solids import LAMBDA, MU, YOUNG, mesh_with_gmsh, ring, rotation, solid, turned_block

ESTIMATES = False

MULTIGRID = {"rtol": 1e-11, "preconditioner": "multigrid"}
CLAMP = {"groups": "xmin", "displacement": 0}


def probe(*at):
    return {"probe": "displacement", "at": list(map(float, at))}


# Rigid faces


@pytest.mark.parametrize(("preconditioner", "ranks"), [("multigrid", 3), ("direct", 2), ("amg", 1), ("jacobi", 1)])
def test_a_rigid_end_plate_stretches_and_bends_two_layers_as_one_beam(lobatto, preconditioner, ranks):
    """With no Poisson's ratio, plane sections stay plane exactly, and the plate's loads are those of a beam."""
    force, moment, length = 3, 0.7, 4
    area, first, second = 1 / 2 + 3 / 2, (3 - 1) / 8, (1 + 3) / 24  # of the modulus, about y = 1/2
    strain, curvature = np.linalg.solve([[area, -first], [-first, second]], [force, moment])
    plate = {"groups": "xmax", "rigid": True, "force": [force, 0, 0], "moment": [0, 0, moment]}
    report = {"top": probe(length, 1, 0.3), "force": {"reaction": "xmin"}}
    report["moment"] = {"moment": "xmin", "about": [0, 0.5, 0.5]}
    layers = {"young": "1 + 2 * (y > 0.5)", "poisson": 0}
    case = solid(box(4, 2, 2, upper=[length, 1, 1]), [CLAMP, plate], report, layers)
    case |= {"degree": 2, "solver": {"rtol": 1e-11, "preconditioner": preconditioner}}
    summary = lobatto.solve(case, ranks=ranks)
    found = summary["report"]
    assert found["top"] == pytest.approx([(strain - curvature / 2) * length, curvature * length**2 / 2, 0], abs=1e-7)
    assert found["force"] == pytest.approx([-force, 0, 0], abs=1e-8)
    assert found["moment"] == pytest.approx([0, 0, -moment], abs=1e-8)
    assert summary["solver"]["iterations"] <= {"multigrid": 25, "direct": 2}.get(preconditioner, 200)


@pytest.mark.parametrize(("seed", "ranks"), [(1, 1), (2, 3)])
def test_any_load_moves_a_slanted_rigid_face_rigidly_and_is_balanced(lobatto, seed, ranks):
    random = np.random.default_rng(seed)
    mesh, turn = turned_block(lobatto.folder, random.uniform(0, 3), n=2, hexes=seed == 1)
    force, moment = random.normal(size=3), random.normal(size=3)
    points = [turn @ [1, *random.uniform(size=2)] for _ in range(5)]
    report = {f"u{i}": probe(*at) for i, at in enumerate(points)}
    report |= {"force": {"reaction": "x0"}, "moment": {"moment": "x0", "about": (turn @ [1, 0.5, 0.5]).tolist()}}
    plate = {"groups": "x1", "rigid": True, "force": force.tolist(), "moment": moment.tolist()}
    case = solid(mesh, [{"groups": "x0", "displacement": 0}, plate], report, degree=3, solver=MULTIGRID)
    found = lobatto.solve(case, ranks=ranks)["report"]
    moves = [np.array(found[f"u{i}"]) for i in range(5)]
    assert max(abs((moves[i] - moves[j]) @ (points[i] - points[j])) for i in range(5) for j in range(i)) < 1e-12
    assert np.linalg.svd([move - moves[0] for move in moves], compute_uv=False)[2] < 1e-12
    assert found["force"] == pytest.approx(-force, abs=1e-8)
    assert found["moment"] == pytest.approx(-moment, abs=1e-8)


def test_half_a_model_beside_a_symmetry_plane_is_like_the_whole(lobatto):
    def pressed(lower, cells, plate, others=()):
        boundaries = [{"groups": "zmin", "displacement": 0}, {"groups": "zmax", "rigid": True} | plate, *others]
        report = {"u": probe(0.7, 0.2, 1), "base": {"reaction": "zmin"}}
        report |= {"plate": {"reaction": "zmax"}} if "displacement" in plate else {}
        report |= {"moment": {"moment": ["zmin", "xmin"], "about": [0.5, 0.5, 1]}} if others else {}
        case = solid(box(cells, 2, 2, lower=[lower, 0, 0]), boundaries, report, {"young": "1 + y"}, degree=2)
        return lobatto.solve(case, ranks=2 if others else 1)["report"]

    mirror = [{"groups": "xmin", "symmetry": True}]
    whole, half = pressed(-1, 4, {"force": [0, 0.2, -2]}), pressed(0, 2, {"force": [0, 0.1, -1]}, mirror)
    assert half["u"] == pytest.approx(whole["u"], abs=1e-9)
    assert half["base"][1:] == pytest.approx([-0.1, 1])
    assert half["moment"] == pytest.approx([0, 0, 0], abs=1e-9)
    whole, half = pressed(-1, 4, {"displacement": {"z": -1}}), pressed(0, 2, {"displacement": {"z": -1}}, mirror)
    assert half["u"] == pytest.approx(whole["u"], abs=1e-9)
    assert half["plate"] == pytest.approx([0, 0, -whole["base"][2] / 2], abs=1e-9)


def test_a_rigid_shaft_turns_in_a_bonded_bush(lobatto):
    """A torque M turns it by M (1 / a² - 1 / b²) / (4 pi mu)."""
    mesh = ring(lobatto.folder, 2, 4, across=2)
    boundaries = [{"groups": "outer", "displacement": 0}, {"groups": "inner", "rigid": True, "moment": 5}]
    case = solid(mesh, boundaries, {"u": probe(1, 0)}, plane="strain", degree=4)
    assert lobatto.solve(case)["report"]["u"] == pytest.approx([0, 5 * 0.75 / (4 * math.pi * MU)], rel=2e-5, abs=1e-9)


def test_a_rigid_face_joins_two_bodies_and_carries_their_modes(lobatto):
    """Two bars of one density and of moduli 1 and 3 vibrate where cot(w) + sqrt(3) cot(w / sqrt(3)) = 0."""
    text = """
        SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 0.1}; Rectangle(2) = {0, 0.2, 0, 1, 0.1};
        Physical Surface("bars") = {1, 2}; Physical Curve("xmin") = {4, 8}; Physical Curve("ends") = {2, 6};
        Physical Curve("sides") = {1, 3, 5, 7}; Mesh.MeshSizeMax = 0.2;
    """
    boundaries = [CLAMP, {"groups": "ends", "rigid": True}, {"groups": "sides", "displacement": {"y": 0}}]
    material = {"young": "1 + 2 * (y > 0.15)", "poisson": 0, "density": 1}
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), boundaries, None, material, plane="stress", degree=4)
    omega = math.sqrt(lobatto.solve(case | {"analysis": "modal", "modes": {"count": 1}}, ranks=2)["eigenvalues"][0])
    assert 1.6 < omega < 2.7
    assert 1 / math.tan(omega) + math.sqrt(3) / math.tan(omega / math.sqrt(3)) == pytest.approx(0, abs=1e-6)


def test_a_rigid_plate_vibrates_with_its_bar(lobatto):
    case = solid(box(2, 1), [CLAMP, {"groups": "xmax", "rigid": True}], {"u": probe(1, 0.3)}, plane="stress", degree=4)
    case["materials"] = [{"young": 1, "poisson": 0, "density": 1}]
    time = {"end": 1, "step": 0.05, "initial_velocity": ["sin(pi * x / 2)", 0]}
    found = lobatto.solve(case | {"analysis": "transient", "time": time}, ranks=2)["report"]
    assert found["u"] == pytest.approx([2 / math.pi, 0], abs=3e-4)


def test_a_rigid_plate_presses_a_confined_rubber(lobatto):
    walls = {"groups": ["xmin", "ymin", "ymax"], "symmetry": True}
    boundaries = [walls, {"groups": "xmax", "rigid": True, "pressure": "2 * y"}]
    case = solid(box(3, 2), boundaries, {"u": probe(1, 0.3)}, {"poisson": 0.499}, plane="strain", solver=MULTIGRID)
    assert lobatto.solve(case, ranks=2)["report"]["u"] == pytest.approx([-1.499 * 0.002 / 0.501 / YOUNG, 0], abs=1e-11)


@pytest.mark.parametrize("smoother", ["jacobi", "lines"])
def test_a_rigid_face_costs_few_iterations(lobatto, smoother):
    """The mesh is large enough for algebraic levels."""

    def iterations(rigid):
        boundaries = [CLAMP, {"groups": "xmax", "rigid": rigid, "force": [1, 1]}]
        case = solid(box(24, 48), boundaries, plane="stress", degree=2, solver=MULTIGRID | {"smoother": smoother})
        return lobatto.solve(case, ranks=2)["solver"]["iterations"]

    assert iterations(True) <= iterations(False) + 4


def test_a_rigid_plate_pulls_rubber_but_may_not_turn_far(lobatto):
    """With no Poisson's ratio, the neo-Hookean force is mu (stretch - 1 / stretch)."""
    boundaries = [CLAMP, {"groups": "xmax", "rigid": True, "force": [YOUNG / 2 * (1.25 - 1 / 1.25), 0]}]
    case = solid(box(2, 2), boundaries, {"u": probe(1, 0.3)}, {"poisson": 0}, plane="strain", physics="hyperelasticity")
    summary = lobatto.solve(case, ranks=2)
    assert summary["report"]["u"] == pytest.approx([0.25, 0], abs=1e-9)
    assert len(summary["solver"]["newton_residuals"]) <= 7
    boundaries[1]["force"] = [0, 5]
    assert "`rigid` does not work with large rotations" in only_error(lobatto.run(case, output="turned"), 3)


@pytest.mark.parametrize(
    ("boundaries", "message"),
    [
        ([{"groups": "xmax", "rigid": True, "displacement": {"x": "y * y"}}, CLAMP], "would deform them"),
        ([{"groups": "xmax", "rigid": True}, {"groups": "ymax", "rigid": True}, CLAMP], "touch those of another"),
        ([{"groups": "xmax", "rigid": True, "displacement": {"x": 1}}], "free to move: translation along y"),
        ([{"groups": "xmax", "preload": 1}, CLAMP], "acts across inner faces"),
    ],
)
def test_bad_connections_are_refused(lobatto, boundaries, message):
    assert message in only_error(lobatto.run(solid(box(2, 2), boundaries, plane="stress"), ranks=2), 2)


def test_buckling_refuses_a_rigid_face_that_can_turn(lobatto):
    plate = {"groups": "xmax", "rigid": True, "force": [-1, 0]}
    case = solid(box(2, 2), [CLAMP, plate], plane="stress", analysis="buckling")
    assert "a rigid face that is free to turn does not work with linear buckling" in only_error(lobatto.run(case), 2)


# Bolts


def clamped_bars(folder, dimension, angle=0, simplices=False):
    """Along x, a sleeve of width 1 between two bolts of width 1/4. All are 2 long and 1 thick, and turned about z."""
    side, body = ("Curve", "Surface") if dimension == 2 else ("Surface", "Volume")
    layers = "Layers{2};" + ("" if simplices else " Recombine;")
    lines, groups = [], {"base": [], "ends": [], "cuts": [], "bars": []}
    for k, (y, width) in enumerate([(-1, 0.25), (-0.5, 1), (0.75, 0.25)]):
        along, across = rotation([0, 0, 1], angle).T[:2]
        start, step, wide = (", ".join(map(repr, v.tolist())) for v in (y * across, along, width * across))
        lines.append(f"p = newp; Point(p) = {{{start}}}; e[] = Extrude {{{wide}}} {{ Point{{p}}; Layers{{2}}; }};")
        if dimension == 3:
            lines.append(f"e[] = Extrude {{0, 0, 1}} {{ Curve{{e[1]}}; {layers} }};")
        lines.append(f"f{k} = e[1]; a{k}[] = Extrude {{{step}}} {{ {side}{{f{k}}}; {layers} }};")
        lines.append(f"b{k}[] = Extrude {{{step}}} {{ {side}{{a{k}[0]}}; {layers} }};")
        groups["base"].append(f"f{k}")
        groups["ends"].append(f"b{k}[0]")
        groups["bars"] += [f"a{k}[1]", f"b{k}[1]"]
    groups |= {"cuts": ["a0[0]", "a2[0]"], "one": ["a0[0]"], "foot": ["f1"]}
    for name, tags in groups.items():
        lines.append(f'Physical {body if name == "bars" else side}("{name}") = {{{", ".join(tags)}}};')
    return mesh_with_gmsh(folder, dimension, "\n".join(lines) + "\n")


def joint(mesh, dimension, pull, angle=0, material=None, **others):
    along = rotation([0, 0, 1], angle)[:dimension, 0]
    boundaries = [
        {"groups": "base", "displacement": 0},
        {"groups": "ends", "rigid": True, "force": [f"{pull} * {entry!r}" for entry in along.tolist()]},
        {"groups": "cuts", "preload": 2},
    ]
    report = {"one": {"bolt_force": "one"}, "both": {"bolt_force": "cuts"}, "foot": {"reaction": "foot"}}
    report["u"] = probe(*(2 * along))
    plane = {"plane": "stress"} if dimension == 2 else {}
    return solid(mesh, boundaries, report, {"poisson": 0} | (material or {}), **plane, **others)


@pytest.mark.parametrize(
    ("dimension", "angle", "simplices", "preconditioner", "ranks"),
    [(3, 0, False, "multigrid", 3), (3, 0.6, True, "multigrid", 1), (2, 2, True, "direct", 2)],
)
def test_bolts_take_their_share_of_a_load_after_tightening(lobatto, dimension, angle, simplices, preconditioner, ranks):
    """The bolts have a third of the stiffness, which is their load factor."""
    case = joint(clamped_bars(lobatto.folder, dimension, angle, simplices), dimension, 3, angle, degree=2)
    case["solver"]["preconditioner"] = preconditioner
    found = lobatto.solve(case, ranks=ranks)["report"]
    along = rotation([0, 0, 1], angle)[:dimension, 0]
    assert [found["one"], found["both"]] == pytest.approx([2.5, 5])
    assert found["foot"] == pytest.approx(2 * along, abs=1e-8)
    assert found["u"] == pytest.approx(-2 * 2 / YOUNG * along, abs=1e-10)


def test_heat_comes_after_tightening(lobatto):
    heated = {"expansion": "1e-3 * (abs(y) < 0.6)", "temperature": 3, "reference_temperature": 0}
    found = lobatto.solve(joint(clamped_bars(lobatto.folder, 2), 2, 0, material=heated))["report"]
    assert found["both"] == pytest.approx(4 + YOUNG * 3e-3 / (1 + 1 / 0.5))


@pytest.mark.parametrize(("preconditioner", "ranks"), [("multigrid", 2), ("direct", 1)])
def test_a_path_starts_with_tight_bolts(lobatto, preconditioner, ranks):
    stiff = {"young": 2e7}
    case = joint(clamped_bars(lobatto.folder, 2, 0.6), 2, 3, 0.6, stiff, physics="hyperelasticity", degree=2)
    case["solver"] = {"load_steps": 2, "preconditioner": preconditioner}
    lobatto.solve(case, ranks=ranks)
    assert history(lobatto)["both"] == pytest.approx([4, 4.5, 5], rel=1e-5)


def test_bolts_that_have_yielded_lose_their_preload_and_a_restart_knows_it(lobatto):
    """They yield at a force of 5 in all, and then take a third of the unloading from the peak of 6."""
    case = joint(clamped_bars(lobatto.folder, 2), 2, "6 * (1 - abs(t - 1))", material={"yield": 10}, degree=2)
    case["boundaries"][1]["displacement"] = {"y": 0}
    case |= {"analysis": "quasistatic", "time": {"end": 1, "step": 0.25}, "checkpoint": {"every": 2}}
    lobatto.solve(case)
    lobatto.solve(case, "--restart", "--set", "time.end=2", ranks=3)
    start, yielded, peak, *unloaded = history(lobatto)["both"][::2]
    assert [start, yielded, *unloaded] == pytest.approx([4, 5, peak - 1, peak - 2])
    assert 5 <= peak < 5.001  # the ends keep the bolts from thinning


def test_bolts_clamp_through_ties(lobatto):
    text = """
        SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 1}; Rectangle(2) = {1, 0, 0, 1, 1}; Coherence;
        Rectangle(3) = {2, 0, 0, 1, 1}; MeshSize{PointsOf{Surface{1, 2};}} = 0.5; MeshSize{PointsOf{Surface{3};}} = 0.3;
        Physical Surface("all") = {1, 2, 3}; Physical Curve("xmin") = {4}; Physical Curve("cut") = {2};
        Physical Curve("end") = {6}; Physical Curve("start") = {11}; Physical Curve("far") = {9};
    """
    boundaries = [CLAMP, {"groups": "cut", "preload": 2}, {"groups": "far", "rigid": True, "spring": 100}]
    report = {"bolt": {"bolt_force": "cut"}, "u": probe(2.5, 0.3)}
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), boundaries, report, {"poisson": 0}, plane="stress")
    case |= {"contacts": [{"groups": "start", "with": "end", "tied": True}], "solver": MULTIGRID}
    found = lobatto.solve(case, ranks=2)["report"]
    assert [found["bolt"], *found["u"]] == pytest.approx([2, -2 / 100 - 1 / YOUNG, 0], abs=1e-9)


@pytest.mark.parametrize(("preconditioner", "ranks"), [("multigrid", 2), ("direct", 1)])
def test_a_bolt_carries_all_the_load_once_its_joint_has_opened(lobatto, preconditioner, ranks):
    """The sleeve only stands on the ground, and lifts off at a pull of 6."""
    case = joint(clamped_bars(lobatto.folder, 2), 2, 9, degree=2)
    case["mesh"]["groups"] = {"nuts": {"faces": "(x < 1e-6) * (abs(y) > 0.6)"}}
    case["boundaries"][0]["groups"] = "nuts"
    case["contacts"] = [{"groups": "foot", "with": {"plane": {"through": [0, 0], "normal": [1, 0]}}, "friction": 0.2}]
    case["report"]["foot"] = {"contact_force": "foot"}
    case["solver"] = {"load_steps": 2, "preconditioner": preconditioner}
    found = lobatto.solve(case, ranks=ranks)["report"]
    assert history(lobatto)["both"] == pytest.approx([4, 5.5, 9])
    assert found["foot"] == pytest.approx([0, 0], abs=1e-7)


def test_a_bolt_of_revolution_clamps_its_sleeve(lobatto):
    text = """
        SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 1}; Rectangle(2) = {0, 1, 0, 1, 1};
        Rectangle(3) = {2, 0, 0, 1, 2}; Coherence; Physical Surface("all") = {1, 2, 3}; Mesh.MeshSizeMax = 0.5;
        Physical Curve("base") = Curve In BoundingBox{-1, -0.1, -1, 4, 0.1, 1};
        Physical Curve("cut") = Curve In BoundingBox{-1, 0.9, -1, 4, 1.1, 1};
        Physical Curve("ends") = Curve In BoundingBox{-1, 1.9, -1, 4, 2.1, 1};
    """
    boundaries = [{"groups": "base", "displacement": 0}, {"groups": "cut", "preload": 10}]
    case = solid(mesh_with_gmsh(lobatto.folder, 2, text), boundaries, {"bolt": {"bolt_force": "cut"}}, {"poisson": 0})
    case["plane"] = "axisymmetric"
    assert "clamps nothing" in only_error(lobatto.run(case), 2)
    boundaries.append({"groups": "ends", "rigid": True, "force": [0, 6]})
    assert lobatto.solve(case, ranks=2)["report"]["bolt"] == pytest.approx(10 + 6 / (1 + 5))


def test_a_bolt_may_be_halved_by_a_symmetry_plane(lobatto):
    mesh = clamped_bars(lobatto.folder, 3)
    mesh["groups"] = {"mirror": {"faces": "z < 1e-6"}}
    case = joint(mesh, 3, 3, degree=2, solver=MULTIGRID)
    case["boundaries"].append({"groups": "mirror", "symmetry": True})
    case["report"]["mirror"] = {"reaction": "mirror"}
    found = lobatto.solve(case, ranks=2)["report"]
    assert found["both"] == pytest.approx(5)
    assert found["mirror"] == pytest.approx([0, 0, 0], abs=1e-8)


# Cyclic symmetry


def sector(folder, dimension, count, bore=1):
    """`count` sixths of a ring of straight cells about z, from r = `bore` to 2 and 0.5 high. One is periodic."""
    numbers, nodes, elements = {}, [], []

    def node(i, j, k):
        j = 0 if i == bore == 0 else j % 12
        if (i, j, k) not in numbers:
            radius, angle = bore + (2 - bore) * i / 2, j * math.pi / 6
            numbers[i, j, k] = len(numbers) + 1
            nodes.append(f"{len(numbers)} {radius * math.cos(angle)!r} {radius * math.sin(angle)!r} {k / 2}")
        return numbers[i, j, k]

    def add(tag, corners, layers):
        corners = list(dict.fromkeys(node(*corner, k) for k in layers for corner in corners))
        if tag != 7 and len(corners) == 4 and len(layers) == 2:
            corners[2:] = corners[:1:-1]
        kind = {2: 1, 3: 2, 4: 3, 6: 6, 8: 5}[len(corners)]
        elements.append(" ".join(map(str, [len(elements) + 1, kind, 2, tag, tag, *corners])))

    height = range(dimension - 1)
    for j in range(2 * count):
        for i in range(2):
            quad = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)]
            add(7, quad, height)
            for k in height if dimension == 3 else ():
                add(3 + k, quad, [k])
        for i in (0, 2) if bore else (2,):
            add(1 + i // 2, [(i, j), (i, j + 1)], height)
    names = [f'{dimension - 1} {tag} "{name}"' for tag, name in enumerate(["inner", "outer", "bottom", "top"], 1)]
    periods = {}
    if count == 1:
        for i in range(2):
            add(5, [(i, 0), (i + 1, 0)], height)
            add(6, [(i, 2), (i + 1, 2)], height)
        pairs = [f"{node(i, 2, k)} {node(i, 0, k)}" for i in range(3) for k in height]
        periods["Periodic"] = ["\n".join([f"{dimension - 1} 6 5", str(len(pairs)), *pairs])]
    write_gmsh(folder / "ring.msh", PhysicalNames=names, Nodes=nodes, Elements=elements, **periods)
    return {"file": "ring.msh"} | ({"periodic": True} if periods else {})


WAVY = "(1 + sin(6 * atan2(y, x) + 1))"


@pytest.mark.parametrize(
    ("dimension", "bore", "supports", "ranks"),
    [
        (2, 1, [{"groups": "inner", "displacement": ["0.01 * x", "0.01 * y"]}], 3),
        (3, 1, [{"groups": "bottom", "displacement": 0}, {"groups": "top", "rigid": True}], 2),
        (3, 0, [{"groups": "bottom", "displacement": 0}], 2),
    ],
)
def test_a_sector_is_like_the_whole_ring(lobatto, dimension, bore, supports, ranks):
    load = {"groups": "outer", "traction": [f"{WAVY} * (x - y)", f"{WAVY} * (x + y)", WAVY][:dimension]}
    places = {"side": [1.5, 0, 0.4], "other": [0.8, 0.8 * math.sqrt(3), 0.4], "near": [bore, 0, 0.5]}
    report = {name: probe(*at[:dimension]) for name, at in places.items()}
    report["torque"] = {"moment": supports[0]["groups"], "about": [0] * dimension}
    found = {}
    for count in (6, 1):
        case = solid(sector(lobatto.folder, dimension, count, bore=bore), [*supports, load], report, degree=2)
        case |= {"solver": MULTIGRID} | ({"plane": "stress"} if dimension == 2 else {})
        found[count] = lobatto.solve(case, ranks=ranks if count == 1 else 1)["report"]
    for name in places:
        assert found[1][name] == pytest.approx(found[6][name], abs=1e-8)
    assert 6 * np.ravel(found[1]["torque"])[-1] == pytest.approx(np.ravel(found[6]["torque"])[-1])


def test_a_sector_in_a_sleeve_has_the_exact_displacement_and_reaction(lobatto):
    """The public sector is 60 degrees of a ring from r = 1 to 2. u = a (r - 4 / r), under a pressure of 1."""
    path = SHARED_MESHES / "periodic-annulus-sector.msh"
    if not path.exists():
        pytest.skip("the public meshes are missing")
    a = -1 / (2 * LAMBDA + 10 * MU)
    boundaries = [{"groups": "2", "displacement": {"normal": 0}}, {"groups": "1", "pressure": 1}]
    report = {"u": probe(1.2, 0.5), "sleeve": {"reaction": "2"}}
    case = solid({"file": str(path), "periodic": True}, boundaries, report, plane="strain", degree=4)
    assert "free to move: rotation about z through (0, 0)" in only_error(lobatto.run(case), 2)
    boundaries[0]["displacement"] = 0
    found = lobatto.solve(case, ranks=2)["report"]
    assert found["u"] == pytest.approx(a * (1 - 4 / 1.69) * np.array([1.2, 0.5]), rel=1e-4)
    assert found["sleeve"] == pytest.approx(a * (2 * LAMBDA + 4 * MU) * np.array([math.sqrt(3), 1]), rel=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"analysis": "modal"}, "`analysis: modal` does not work with cyclic symmetry"),
        ({"gravity": [1, 0]}, "gravity is not along the axis"),
        ({"spin": {"rate": 1, "through": [1, 0]}}, "the spin is not about the axis"),
        ({"boundaries": [{"groups": "inner", "displacement": [1, 0]}]}, "not that of its cyclic partner"),
    ],
)
def test_a_sector_refuses_what_is_not_cyclic(lobatto, changes, message):
    boundaries = [{"groups": "inner", "displacement": 0}]
    case = solid(sector(lobatto.folder, 2, 1), boundaries, None, {"density": 1}, plane="stress")
    assert message in only_error(lobatto.run(case | changes), 2)
