"""Groups that a case defines by place."""

import math
import random

import pytest
from assemblies import block, shifted, write_parts
from cases import box, unit_mesh
from runner import only_error
from solids import mesh_with_gmsh

ENDS = {"hot": {"faces": "x < 1e-9"}, "cold": {"faces": "x == length"}}


def through(mesh, groups=ENDS, length=1, **more):
    """Heat flows from the group `hot` to the group `cold`."""
    return {
        "parameters": {"length": length},
        "mesh": mesh | {"groups": groups},
        "degree": 1,
        "materials": [{"conductivity": 1}],
        "boundaries": [{"groups": "hot", "temperature": 1}, {"groups": "cold", "temperature": 0}],
        "solver": {"rtol": 1e-12},
        "report": {"flow": {"heat_flow": "cold"}},
        "output": {"fields": []},
    } | more


def flow_of(lobatto, case, **options):
    return lobatto.solve(case, **options)["report"]["flow"]


@pytest.mark.parametrize(
    "kind, ranks, refine", [("line", 1, 0), ("tri", 2, 1), ("tet", 1, 0), ("hex", 3, 1), ("mixed", 3, 0)]
)
def test_two_layers_in_series(lobatto, kind, ranks, refine):
    mesh = unit_mesh(lobatto.folder, kind, 4) | {"scale": 0.1, "refine": refine}
    groups = ENDS | {"layer": {"cells": "x < length / 4"}}
    case = through(mesh, groups, 0.1, materials=[{"groups": "layer", "conductivity": 5}, {"conductivity": 2}])
    area = {"line": 1, "tri": 0.1}.get(kind, 0.01)
    assert flow_of(lobatto, case, ranks=ranks) == pytest.approx(area / (0.025 / 5 + 0.075 / 2), rel=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_random_patches_have_the_cells_and_faces_that_pass(lobatto, seed):
    draw, n = random.Random(seed), 7
    x, y, radius = draw.uniform(0.4, 0.6), draw.uniform(0.4, 0.6), draw.uniform(0.3, 0.5)
    inside = f"(x - {x!r})^2 + (y - {y!r})^2 < {radius!r}^2"

    def passes(i, j):
        return math.hypot(i / n - x, j / n - y) < radius

    squares = [(i, j) for i in range(n) for j in range(n)]
    cells = sum(passes(i + 0.5, j + 0.5) for i, j in squares)
    faces = sum(all(passes(i + a, j + b) for a in (0, 1) for b in (0, 1)) for i, j in squares)
    groups = {"core": {"cells": inside}, "patch": {"faces": f"({inside}) * (z > 0.9)"}}
    report = {name: {"integral": "temperature", "groups": name} for name in groups}
    boundaries = [{"groups": "boundary", "temperature": 1}]
    case = through(box(n, n, 2) | {"refine": seed % 2}, groups, boundaries=boundaries, report=report)
    found = lobatto.solve(case, ranks=seed + 1)["report"]
    assert found == pytest.approx({"core": cells / n**2, "patch": faces / n**2}, rel=1e-9)


def test_a_faceted_wall_keeps_its_faces_when_refined(lobatto):
    """The new nodes lie inside the circle, so they would not pass."""
    disc = 'SetFactory("OpenCASCADE"); Disk(1) = {0, 0, 0, 1}; Transfinite Curve{1} = 13;\n'
    mesh = mesh_with_gmsh(lobatto.folder, 2, disc) | {"refine": 2}
    report = {"wall": {"integral": "temperature", "groups": "hot"}}
    case = through(mesh, {"hot": {"faces": "x^2 + y^2 == 1"}}, report=report)
    del case["boundaries"][1]
    assert lobatto.solve(case, ranks=2)["report"]["wall"] == pytest.approx(24 * math.sin(math.pi / 12), rel=1e-9)
    assert "mesh.groups" in only_error(lobatto.run(case | {"mesh": mesh}), 2)


def test_only_open_seams_have_outer_faces(lobatto):
    mesh = write_parts(lobatto.folder, "quad", [block("quad", 2), block("quad", 2, shifted(1))])
    groups = {"hot": {"faces": "x == 1"}, "cold": {"faces": "max(x == 0, x == 2)"}}
    assert flow_of(lobatto, through(mesh | {"seams": "apart"}, groups), ranks=2) == pytest.approx(2)
    assert "'hot' is empty" in only_error(lobatto.run(through(mesh | {"seams": "join"}, groups)), 2)


def test_paired_sides_are_outer_unless_periodic(lobatto):
    strip = 'SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 0.5};'
    mesh = mesh_with_gmsh(lobatto.folder, 2, strip + "Periodic Curve{2} = {4} Translate {1, 0, 0};\n")
    assert flow_of(lobatto, through(mesh)) == pytest.approx(0.5)
    assert "periodic sides are not outer" in only_error(lobatto.run(through(mesh | {"periodic": True})), 2)


def test_a_dry_run_finds_a_small_group_in_a_large_box(lobatto):
    process = lobatto.run(through(box(200, 200), ENDS | {"spot": {"cells": "x + y < 0.006"}}), "--dry-run")
    assert process.returncode == 0, process.stderr
    assert "spot: 1 cell, of area 2.5e-05" in process.stdout


def test_a_restart_notices_other_members(lobatto):
    def warming(condition, end):
        materials = [{"conductivity": 1, "density": 1, "specific_heat": 1}]
        case = through(box(4, 4), ENDS | {"hot": {"faces": condition}}, materials=materials, checkpoint={"every": 1})
        return case | {"analysis": "transient", "time": {"end": end, "step": 0.1, "initial": 0}}

    lobatto.solve(warming("x == 0", 0.1))
    assert "another mesh" in only_error(lobatto.run(warming("(x == 0) * (y <= 0.5)", 0.2), "--restart"), 2)
    assert lobatto.solve(warming("x < 0.01", 0.2), "--restart", ranks=2)["solver"]["steps"] == 2


@pytest.mark.parametrize(
    "groups, message",
    [
        ({"top": {"faces": "y > 1"}}, "the group 'top' is empty"),
        ({"core": {"cells": "x < 0.1"}}, "the group 'core' is empty"),
        ({"xmin": {"faces": "x == 0"}}, "has a group 'xmin' already"),
        ({"boundary": {"cells": "x < 2"}}, "has a group 'boundary' already"),
        ({"top": {"faces": "y - 1"}}, "compares nothing"),
        ({"top": {"faces": "sqrt(y - 0.6) > 0"}}, "is not defined at"),
        ({"top": {"faces": "y > t"}}, "depends on the time"),
        ({"top": {"faces": "y == 1", "cells": "y > 0.5"}}, "cells"),
    ],
)
def test_bad_groups(lobatto, groups, message):
    error = only_error(lobatto.run(through(box(2, 2), ENDS | groups), ranks=2 if "defined" in message else 1), 2)
    assert error.startswith("input.yaml:") and message in error
