"""Steady current and electrostatics, with terminals, floating conductors and matrices."""

import json
import math
import random

import numpy as np
import pytest
from assemblies import block, write_parts
from cases import unit_mesh
from mesh_files import run_gmsh
from runner import CONFIGS, PROGRAM, csv_rows, history, only_error
from thermal import jointed_mesh

ESTIMATES = False

WORDS = {
    "electric": {"coefficient": "electrical_conductivity", "total": "current", "matrix": "conductance"},
    "electrostatic": {"coefficient": "permittivity", "total": "charge", "matrix": "capacitance"},
}
GROUND = {"groups": "xmin", "voltage": 0}


def electric(mesh, boundaries, report, coefficient=1, physics="electric", **more):
    return {
        "mesh": mesh,
        "physics": physics,
        "materials": [{WORDS[physics]["coefficient"]: coefficient}],
        "boundaries": boundaries,
        "report": report,
        "output": {"fields": []},
    } | more


def voltage_of(groups):
    return {"mean": "voltage", "groups": groups}


def line_mesh(folder, lengths):
    """Separate rods of two cells, with the ends a0, b0, a1, b1 and so on, and the cells rod0, rod1 and so on."""
    names, nodes, elements = [], [], []
    for rod, length in enumerate(lengths):
        first = 3 * rod + 1
        names += [f'0 {first} "a{rod}"', f'0 {first + 1} "b{rod}"', f'1 {first + 2} "rod{rod}"']
        nodes += [f"{first + i} {10 * rod + length * i / 2} 0 0" for i in range(3)]
        elements += [f"15 2 {first} {first} {first}", f"15 2 {first + 1} {first + 1} {first + 2}"]
        elements += [f"1 2 {first + 2} {first + 2} {first + i} {first + i + 1}" for i in range(2)]
    numbered = [f"{number} {element}" for number, element in enumerate(elements, 1)]
    sections = {"PhysicalNames": names, "Nodes": nodes, "Elements": numbered}
    text = "".join("\n".join([f"${name}", str(len(rows)), *rows, f"$End{name}\n"]) for name, rows in sections.items())
    (folder / "rods.msh").write_text("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + text)
    return {"file": "rods.msh"}


@pytest.mark.parametrize("kind, ranks", [("line", 1), ("tri", 2), ("hex", 1), ("mixed", 3)])
def test_a_current_through_layers_and_a_joint_obeys_ohms_law(lobatto, kind, ranks):
    case = electric(
        jointed_mesh(lobatto.folder, kind, 2),
        [{"groups": "xmin", "voltage": 12}, {"groups": "xmax", "current": 8}, {"groups": "joint", "resistance": 0.25}],
        {
            "terminal": voltage_of("xmax"),
            "out": {"current": "xmin"},
            "in": {"current": "xmax"},
            "field": {"mean": "electric_field_x", "groups": "right"},
            "density": {"mean": "current_density_x"},
            "loss": {"integral": "joule_heat"},
        },
    )
    case["materials"] = [{"groups": "left", "electrical_conductivity": 1}, {"electrical_conductivity": 10}]
    expected = {"terminal": 12 + 8 * 0.8, "out": 8, "in": -8, "field": -0.8, "density": -8, "loss": 64 * 0.55}
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(expected, rel=1e-6)


def test_a_terminal_is_at_one_voltage_however_uneven_its_current(lobatto):
    report = {"low": {"min": "voltage", "groups": "xmax"}, "high": {"max": "voltage", "groups": "xmax"}}
    case = electric({"box": {"cells": [3, 4]}}, [GROUND, {"groups": "xmax", "current": 3}], report, "1 + 4 * y")
    assert lobatto.solve(case, ranks=2)["report"] == pytest.approx({"low": 1, "high": 1}, rel=1e-7)


@pytest.mark.parametrize("permittivity", [1, 8.854e-12])
def test_charges_on_the_plates_balance_a_charge_between_them(lobatto, permittivity):
    """V = x (1 - x) / 2 + 3 x."""
    report = {"left": {"charge": "xmin"}, "right": {"charge": "xmax"}, "energy": {"energy": "all"}}
    boundaries = [GROUND, {"groups": "xmax", "charge": 2.5 * permittivity}]
    mesh = unit_mesh(lobatto.folder, "tet", 2)
    case = electric(mesh, boundaries, report, permittivity, "electrostatic", exact="x * (1 - x) / 2 + 3 * x")
    case["materials"][0]["charge_density"] = permittivity
    summary = lobatto.solve(case, ranks=2)
    expected = {"left": -3.5, "right": 2.5, "energy": (9 + 1 / 12) / 2}
    found = {name: value / permittivity for name, value in summary["report"].items()}
    assert found == pytest.approx(expected, rel=1e-6)
    assert summary["errors"]["l2"] < 1e-6


def test_the_error_falls_at_the_rate_of_the_degree(lobatto):
    exact = "exp(x) * sin(2 * y)"
    errors = []
    for cells in (4, 8):
        mesh = {"box": {"cells": [cells, cells], "warp": 0.05}}
        case = electric(mesh, [{"groups": "boundary", "voltage": exact}], {}, [4, 1], exact=exact, degree=3)
        errors.append(lobatto.solve(case | {"solver": {"rtol": 1e-12}})["errors"]["l2"])
    assert math.log2(errors[0] / errors[1]) == pytest.approx(4, abs=0.2)


def test_a_floating_shell_between_coaxial_cylinders(lobatto):
    run_gmsh(
        lobatto.folder,
        """SetFactory("OpenCASCADE");
        Disk(1) = {0, 0, 0, 1}; Disk(2) = {0, 0, 0, 2}; Disk(3) = {0, 0, 0, 3}; Disk(4) = {0, 0, 0, 5};
        BooleanDifference(5) = {Surface{2}; Delete;}{Surface{1}; Delete;};
        BooleanDifference(6) = {Surface{4}; Delete;}{Surface{3}; Delete;};
        core[] = Curve In BoundingBox{-1.1, -1.1, -1, 1.1, 1.1, 1};
        shell[] = Curve In BoundingBox{-3.1, -3.1, -1, 3.1, 3.1, 1};
        sheath[] = Curve{:}; sheath[] -= {shell[]}; shell[] -= {core[]};
        Physical Curve("core") = core[]; Physical Curve("shell") = shell[]; Physical Curve("sheath") = sheath[];
        Physical Surface("gaps") = {5, 6};
        Mesh.MeshSizeMax = 0.5; Mesh.ElementOrder = 3; Mesh 2; Save "rings.msh";""",
    )
    boundaries = [
        {"groups": "core", "voltage": 10},
        {"groups": "shell", "floating": True},
        {"groups": "sheath", "voltage": 0},
    ]
    report = {"shell": voltage_of("shell"), "charge": {"charge": "core"}, "c": {"capacitance": ["core"]}}
    case = electric({"file": "rings.msh"}, boundaries, report, 2, "electrostatic", degree=4)
    found = lobatto.solve(case, ranks=2)["report"]
    inner, outer = math.log(2), math.log(5 / 3)
    capacitance = 4 * math.pi / (inner + outer)
    assert found["shell"] == pytest.approx(10 * outer / (inner + outer), rel=1e-4)
    assert found["charge"] == pytest.approx(10 * capacitance, rel=1e-4)
    assert found["c"] == [[pytest.approx(capacitance, rel=1e-4)]]


@pytest.mark.parametrize("seed, physics", [(1, "electric"), (2, "electrostatic"), (3, "electric")])
def test_random_networks_of_rods_obey_kirchhoffs_laws(lobatto, seed, physics):
    """Terminals join the rods' ends into a network, whose node 0 is ground and whose node 1 has a given voltage."""
    chance, words, nodes = random.Random(seed), WORDS[physics], 6
    links = [(node, chance.randrange(node)) for node in range(1, nodes)]
    links += [tuple(chance.sample(range(nodes), 2)) for _ in range(4)]
    lengths = [chance.uniform(0.2, 5) for _ in links]
    matrix, ends = np.zeros((nodes, nodes)), [[] for _ in range(nodes)]
    for rod, ((a, b), length) in enumerate(zip(links, lengths)):
        matrix[np.ix_([a, b], [a, b])] += np.array([[1, -1], [-1, 1]]) / length
        ends[a].append(f"a{rod}")
        ends[b].append(f"b{rod}")

    totals = [chance.uniform(-1, 1), 0, chance.uniform(-1, 1), 0]
    conditions = [{"voltage": 0}, {"voltage": 2}] + [{words["total"]: t} if t else {"floating": True} for t in totals]
    boundaries = [{"groups": groups} | condition for groups, condition in zip(ends, conditions)]
    report = {f"v{node}": voltage_of(ends[node]) for node in range(2, nodes)}
    report["matrix"] = {words["matrix"]: [ends[4][0], ends[3][-1]]}
    case = electric(line_mesh(lobatto.folder, lengths), boundaries, report, physics=physics)
    found = lobatto.solve(case, ranks=seed)["report"]

    voltages = np.linalg.solve(matrix[2:, 2:], totals - 2 * matrix[2:, 1])
    assert [found[f"v{node}"] for node in range(2, nodes)] == pytest.approx(list(voltages), abs=1e-6)
    reduced = np.linalg.inv(np.linalg.inv(matrix[2:, 2:])[np.ix_([2, 1], [2, 1])])
    assert np.array(found["matrix"]) == pytest.approx(reduced, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("leak", [1e-6, 1e-14, 1e-20])
def test_a_leak_keeps_its_digits_beside_copper(lobatto, leak):
    """The supply, copper, a floating terminal, copper, another, and insulation to ground."""
    boundaries = [
        {"groups": "a0", "voltage": 230},
        {"groups": ["b0", "a1"], "floating": True},
        {"groups": ["b1", "a2"], "floating": True},
        {"groups": "b2", "voltage": 0},
    ]
    report = {"supplied": {"current": "a0"}, "leaked": {"current": "b2"}, "g": {"conductance": ["a0"]}}
    case = electric(line_mesh(lobatto.folder, [0.3, 0.7, 1]), boundaries, report, 5.8e7)
    case["materials"].append({"groups": "rod2", "electrical_conductivity": 5.8e7 * leak})
    conductance = 5.8e7 / (1 + 1 / leak)
    found = lobatto.solve(case)["report"]
    assert [-found["supplied"], found["leaked"]] == pytest.approx([230 * conductance] * 2, rel=1e-5, abs=0)
    assert found["g"] == [[pytest.approx(conductance, rel=1e-6, abs=0)]]


def layered_bar(folder, sigma, boundaries, report):
    """Six layers of copper in the unit square, with faces f0 to f6 between them. The fourth conducts by sigma."""
    mesh = write_parts(folder, "quad", [block("quad", 12)], {f"f{i}": [i / 6] for i in range(7)})
    return electric(mesh, boundaries, report, f"abs(x - 7 / 12) < 1 / 12 ? {sigma} : 5.8e7")


@pytest.mark.parametrize("sigma, current, ranks", [(1e-12, 0, 1), (1e-8, 3e-8, 3), (5.8e7, 1e-6, 2)])
def test_a_weak_terminal_is_not_swamped_by_a_large_current_elsewhere(lobatto, sigma, current, ranks):
    boundaries = [{"groups": "f0", "voltage": 0}, {"groups": "f2", "voltage": 1}, {"groups": "f6", "current": current}]
    case = layered_bar(lobatto.folder, sigma, boundaries, {"v": voltage_of("f6"), "i": {"current": "f6"}})
    found = lobatto.solve(case, ranks=ranks)["report"]
    assert found["v"] == pytest.approx(1 + current * (1 / sigma + 3 / 5.8e7) / 6, rel=1e-6)
    assert found["i"] == pytest.approx(-current, abs=1e-12)


@pytest.mark.parametrize("sigma", [1e-3, 1e-14])
def test_a_current_that_returns_through_a_terminal_leaves_none_for_a_leak(lobatto, sigma):
    boundaries = [{"groups": "f0", "current": 1}, {"groups": "f3", "current": -1}, {"groups": "f6", "voltage": 0}]
    case = layered_bar(lobatto.folder, sigma, boundaries, {"v": voltage_of("f0")})
    assert lobatto.solve(case)["report"]["v"] == pytest.approx(0.5 / 5.8e7, rel=1e-6)


def test_a_floating_conductor_of_cells_takes_no_space_charge(lobatto):
    """No flux leaves it, so V = (1/4 - (x - 1/2)^2) / 2 in the right half."""
    boundaries = [{"groups": "left", "floating": True}, {"groups": "xmax", "voltage": 0}]
    report = {"v": voltage_of("left"), "q": {"charge": "xmax"}}
    case = electric(jointed_mesh(lobatto.folder, "tri", 4), boundaries, report, physics="electrostatic")
    case["materials"][0]["charge_density"] = 1
    assert lobatto.solve(case, ranks=2)["report"] == pytest.approx({"v": 0.125, "q": -0.5}, rel=1e-6)


@pytest.mark.parametrize("boundaries", [[GROUND], [GROUND, {"groups": "xmax", "current": 5}]])
def test_a_matrix_is_the_same_whatever_the_conditions_of_its_conductors(lobatto, boundaries):
    report = {"g": {"conductance": ["xmin", "xmax"]}, "top": {"max": "voltage"}}
    case = electric({"box": {"cells": [2, 2, 2], "upper": [4, 1, 3]}}, boundaries, report, 2)
    found = lobatto.solve(case, ranks=2)["report"]
    assert np.array(found["g"]) == pytest.approx(np.array([[1.5, -1.5], [-1.5, 1.5]]), rel=1e-7)
    assert found["top"] == pytest.approx(5 / 1.5 if len(boundaries) > 1 else 0)
    assert list(history(lobatto)) == ["step", "time", "g_1_1", "g_1_2", "g_2_1", "g_2_2", "top"]


def test_the_capacitances_of_two_spheres(fast_lobatto):
    """The references are by multipoles."""
    boundaries = [{"groups": "boundary", "voltage": 0}, {"groups": "a", "voltage": 1},
                  {"groups": "b", "floating": True}]
    report = {"c": {"capacitance": ["a", "b"]}, "b": voltage_of("b"), "energy": {"energy": "all"}}
    case = electric({"file": str(CONFIGS / "two-spheres.msh")}, boundaries, report, 1, "electrostatic", degree=4)
    found = fast_lobatto.solve(case, ranks=2)["report"]
    aa, ab, bb = 13.9736645, -5.3870259, 27.9878764
    assert np.array(found["c"]) == pytest.approx(np.array([[aa, ab], [ab, bb]]), rel=1e-3)
    assert found["b"] == pytest.approx(-ab / bb, rel=1e-3)
    assert found["energy"] == pytest.approx((aa - ab**2 / bb) / 2, rel=1e-3)


def test_samples_have_the_default_fields(lobatto):
    case = electric({"box": {"cells": [2]}}, [GROUND, {"groups": "xmax", "voltage": 3}], {}, 2)
    lobatto.solve(case | {"output": {"samples": {"line": {"from": [0], "to": [1], "count": 3}}}})
    expected = {"voltage": 1.5, "electric_field_x": -3, "current_density_x": -6, "joule_heat": 18}
    assert csv_rows(lobatto.output / "line.csv")[1] == pytest.approx({"x": 0.5, "distance": 0.5} | expected)
    assert (lobatto.output / "solution.pvtu").exists()


@pytest.mark.parametrize(
    "boundaries, report, words",
    [
        ([{"groups": "xmax", "current": 1}, {"groups": "xmin", "current": -1}], {}, "nothing fixes the voltage"),
        ([GROUND, {"groups": "xmin", "floating": True}], {}, "nothing fixes the voltage"),
        ([GROUND, {"groups": "ymax", "current": 1}], {}, "'xmin' touches 'ymax'"),
        ([{"groups": "ymax", "current": 1}, GROUND], {}, "'ymax' touches a fixed voltage"),
        ([{"groups": "xmin", "current": 1}, GROUND], {}, "belong to another conductor"),
        ([GROUND], {"conductance": ["xmin", "ymin"]}, "short-circuited"),
        ([GROUND], {"conductance": ["xmax", "xmax"]}, "are one conductor"),
        ([GROUND], {"conductance": ["xmx"]}, "Did you mean 'xmax'"),
        ([GROUND], {"capacitance": ["xmax"]}, "Set `physics:` to electrostatic"),
        ([GROUND, {"groups": "xmax", "current": "y"}], {}, "Give the total as a number"),
        ([GROUND | {"current": 1}], {}, "has both voltage and current"),
        ([GROUND, {"groups": "xmax", "resistance": 1}], {}, "faces between two cells"),
    ],
)
def test_bad_circuits_are_refused_by_a_dry_run_too(lobatto, boundaries, report, words):
    case = electric({"box": {"cells": [3, 3]}}, boundaries, {"it": report} if report else {})
    for arguments in ([], ["--dry-run"]):
        error = only_error(lobatto.run(case, *arguments, ranks=1 if arguments else 2), 2)
        assert words in error and error.startswith("input.yaml:")


def test_a_coefficient_out_of_range_is_named(lobatto):
    case = electric({"box": {"cells": [3, 3]}}, [GROUND], {}, "x - 0.5")
    for arguments in ([], ["--dry-run"]):
        assert "electrical_conductivity is -" in only_error(lobatto.run(case, *arguments), 2)


@pytest.mark.parametrize("physics", WORDS)
def test_dry_runs_jobs_and_studies_need_nothing_more(lobatto, physics):
    words = WORDS[physics]
    boundaries = [GROUND, {"groups": "xmax", words["total"]: 2}]
    case = electric({"box": {"cells": [4, 3, 2]}}, boundaries, {"it": {words["matrix"]: ["xmax"]}}, physics=physics)
    assert json.loads(lobatto.run(case, "--dry-run", "--json").stdout)["dofs"] == 9 * 7 * 5

    job = lobatto.run(case, "--slurm", "generic-cpu", "--no-submit", output="job")
    assert job.returncode == 0, job.stderr
    assert list((lobatto.folder / "job").glob("*.sbatch"))

    study = lobatto.execute([PROGRAM, "scale", "input.yaml", "--ranks", "1,2", "--backend", "cpu/ref", "--output", "s"])
    assert study.returncode == 0, study.stderr
    assert [row["ranks"] for row in csv_rows(lobatto.folder / "s" / "scaling.csv")] == [1, 2]
    assert lobatto.summary("s/ranks-2/run-1")["report"]["it"] == [[pytest.approx(1)]]
