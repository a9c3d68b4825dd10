"""The fields of earlier stages in the expressions of later ones."""

import itertools
import math
import random

import pytest
from runner import CONFIGS, history, only_error
from thermal import STEFAN_BOLTZMANN, jointed_mesh

ESTIMATES = False

NO_FILES = {"output": {"fields": []}}
STEEL = {"young": 200e9, "poisson": 0, "expansion": 1e-5, "reference_temperature": 20}


def stage(name, boundaries, **more):
    return {"name": name, "boundaries": boundaries} | more


def chain_of_polynomials(box, seed):
    """The first stage finds a quadratic. Each later one has an exact answer only if it reads that one exactly."""
    a, b = (round(random.Random(seed + i).uniform(0.5, 2), 3) for i in range(2))
    first = f"2 + {a} * x^2 + {b} * x * y"
    laplacian = 2 * a
    slope = f"({2 * a} * x + {b} * y)"
    inner_sides = ["xmin", "ymin", "ymax"] + (["zmin", "zmax"] if len(box["cells"]) == 3 else [])
    stages = [
        stage("first", [{"groups": "boundary", "temperature": first}], degree=2)
        | {"materials": [{"conductivity": 1, "source": -laplacian}]},
        # -div(u grad x) = -du/dx: the field in a coefficient, a derived field in cells, and the field on faces.
        stage("second", [{"groups": inner_sides, "temperature": "x"}, {"groups": "xmax", "heat_flux": "temperature"}])
        | {"materials": [{"conductivity": "temperature", "source": "heat_flux_x"}], "exact": "x", "degree": 3},
    ]
    # A fixed value, a derived field on faces, and two fields in one expression.
    taken = [{"groups": inner_sides, "temperature": "T"}, {"groups": "xmax", "heat_flux": "-heat_flux_x"}]
    third = stage("third", taken)
    third |= {"materials": [{"conductivity": 1, "source": f"temperature * (heat_flux_x + {slope}) - {laplacian}"}]}
    common = {"mesh": {"box": box}, "solver": {"rtol": 1e-12}} | NO_FILES
    return [common | {"stages": stages}, common | {"stages": [stages[0], third | {"exact": first}]}]


@pytest.mark.parametrize(
    ("shape", "cells", "ranks"), [("quad", [3, 5], 1), ("tri", [3, 2], 3), ("hex", [3, 1, 2], 2), ("tet", [2, 1, 2], 1)]
)
def test_fields_pass_at_full_order(lobatto, shape, cells, ranks):
    for case in chain_of_polynomials({"cells": cells, "shape": shape}, seed=len(shape) + ranks):
        assert lobatto.solve(case, ranks=ranks)["errors"]["h1"] < 1e-9


def test_compiled_kernels_read_the_same_fields(fast_lobatto):
    case = chain_of_polynomials({"cells": [3, 3], "shape": "quad"}, seed=1)[0]
    assert fast_lobatto.solve(case)["errors"]["h1"] < 1e-9


def test_a_gpu_reads_the_same_fields(standin):
    case = chain_of_polynomials({"cells": [3, 2], "shape": "quad"}, seed=2)[0]
    assert standin.solve(case, backend="hip/ref")["errors"]["h1"] < 1e-9


@pytest.mark.parametrize(("plane", "ranks"), [("strain", 1), ("axisymmetric", 2)])
def test_the_joule_heat_is_what_the_current_puts_in(lobatto, plane, ranks):
    """The field is singular where the terminal ends, and the balance holds all the same."""
    mesh = {"box": {"cells": [4, 4], "warp": 0.08}, "groups": {"pad": {"faces": "(y > 0.99) * (x < 0.51)"}}}
    drive = stage("drive", [{"groups": "ymin", "voltage": 5}, {"groups": "pad", "current": 3}], physics="electric")
    warm = stage("warm", [{"groups": "xmax", "temperature": 0}], report={"lost": {"heat_flow": "xmax"}})
    case = {
        "mesh": mesh,
        "plane": plane,
        "degree": 3,
        "materials": [{"electrical_conductivity": ["2 + x", 1], "conductivity": 7, "source": "joule_heat"}],
        "stages": [drive | {"report": {"top": {"mean": "voltage", "groups": "pad"}}}, warm],
    }
    report = lobatto.solve(case | NO_FILES, ranks=ranks)["report"]
    assert report["lost"] == pytest.approx(3 * (report["top"] - 5), rel=1e-7)


def test_the_latest_stage_wins_and_a_parameter_beats_a_field(lobatto):
    def at(name, value):
        return stage(name, [{"groups": "boundary", "temperature": value}], report={name: {"mean": "temperature"}})

    stages = [at("a", 1), at("b", "T + 10"), at("c", {"table": [[0, 0], [100, 200]]}), at("d", "heat_flux_x")]
    case = {"mesh": {"box": {"cells": [2]}}, "parameters": {"heat_flux_x": 4}, "materials": [{"conductivity": 1}]}
    assert lobatto.solve(case | {"stages": stages})["report"] == pytest.approx({"a": 1, "b": 11, "c": 22, "d": 4})


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_transient_starts_from_the_steady_state(lobatto, ranks):
    """A sine that its source has held up decays once that is gone. Its ends radiate, in kelvin, at no loss."""
    ends = [{"groups": "boundary", "temperature": 300, "radiation": {"emissivity": 1, "ambient": 300}}]
    material = {"conductivity": 1, "density": 1, "specific_heat": 1}
    held = stage("held", ends, materials=[material | {"source": "pi^2 * sin(pi * x)"}])
    free = stage("free", ends, materials=[material], analysis="transient", time={"end": 0.1, "step": 0.002}, degree=5)
    free["report"] = {"peak": {"max": "temperature"}}
    case = {"mesh": {"box": {"cells": [4]}}, "degree": 6, "stages": [held, free]}
    lobatto.solve(case | NO_FILES, ranks=ranks)
    peaks = history(lobatto, "out/free")["peak"]
    assert peaks[0] == pytest.approx(301, abs=1e-5)
    assert peaks[-1] - 300 == pytest.approx(math.exp(-0.1 * math.pi**2), rel=1e-4)


@pytest.mark.parametrize("ranks", [1, 3])
def test_each_side_of_a_thermal_contact_keeps_its_temperature(lobatto, ranks):
    """The halves are at 120 and 20. With no Poisson's ratio, the stress between the held sides is -E alpha dT."""
    joint = [{"groups": "xmin", "temperature": 120}, {"groups": "xmax", "temperature": 20}]
    joint += [{"groups": "joint", "resistance": 1e9}]
    mesh = jointed_mesh(lobatto.folder, "quad", 4) | {"groups": {"sides": {"faces": "abs(y - 0.5) > 0.499"}}}
    pairs = itertools.product(("min", "max"), ("left", "right"))
    extremes = {f"{kind}_{part}": {kind: "stress_yy", "groups": part} for kind, part in pairs}
    later = stage("later", joint, analysis="transient", time={"end": 1e-6, "step": 1e-6})
    later["report"] = {"warm": {"min": "temperature", "groups": "left"}}
    later["report"]["cold"] = {"max": "temperature", "groups": "right"}
    strain = stage("strain", [{"groups": ["xmin", "sides"], "symmetry": True}], physics="elasticity", report=extremes)
    case = {
        "mesh": mesh,
        "plane": "stress",
        "materials": [STEEL | {"conductivity": 1, "density": 1, "specific_heat": 1}],
        "stages": [stage("steady", joint), later, strain],
    }
    report = lobatto.solve(case, ranks=ranks)["report"]
    assert [report.pop("warm"), report.pop("cold")] == pytest.approx([120, 20], abs=1e-5)
    assert report == pytest.approx({"min_left": -2e8, "max_left": -2e8, "min_right": 0, "max_right": 0}, abs=100)


def test_large_deformation_takes_the_temperature_too(lobatto):
    case = {
        "mesh": {"box": {"cells": [2, 1, 1]}},
        "materials": [STEEL | {"conductivity": 1, "young": "1e6 * (1 - T / 1000)", "expansion": 1e-3}],
        "stages": [
            stage("warm", [{"groups": "xmin", "temperature": 220}]),
            stage("grow", [{"groups": ["xmin", "ymin", "zmin"], "symmetry": True}], physics="hyperelasticity")
            | {"report": {"tip": {"max": "displacement_x"}, "stress": {"max": "von_mises"}}},
        ],
    }
    assert lobatto.solve(case | NO_FILES)["report"] == pytest.approx({"tip": 0.2, "stress": 0}, rel=1e-7, abs=1e-2)


FIRST = "mesh: {box: {cells: [2, 2]}}\nplane: strain\nstages:\n- {name: a, materials: [{conductivity: 1}], "
FIRST += "boundaries: [{groups: xmin, temperature: 50}]}\n- name: b\n  boundaries: [{groups: xmin, temperature: 0}]\n"
SOLID = FIRST.replace("temperature: 0", "displacement: 0") + "  physics: elasticity\n"
MISTAKES = [
    (FIRST + "  materials: [{conductivity: 1, source: joule_heat}]", 7, "unknown name 'joule_heat'"),
    (FIRST + "  materials: [{conductivity: 1, source: heat_flux}]", 7, "unknown name 'heat_flux'"),
    (FIRST + "  materials: [{conductivity: 1, source: heat_flux_z}]", 7, "on this mesh there is no field"),
    (FIRST + "  materials: [{conductivity: 1, power: temperature}]", 7, "cannot vary in space"),
    (FIRST + "  materials: [{conductivity: 1}]\n  exact: temperature", 8, "exact cannot use a computed field"),
    (SOLID + "  materials: [{young: 1, poisson: 0, expansion: 1}]", 8, "needs reference_temperature"),
    (SOLID + "  gravity: [0, 1]\n  materials: [{young: 1, poisson: 0, density: 1 + t}]", 9, "depends on the time"),
]


@pytest.mark.parametrize(("case", "line", "words"), MISTAKES, ids=[words for _, _, words in MISTAKES])
def test_a_mistake_is_refused_before_the_first_stage(lobatto, case, line, words):
    error = only_error(lobatto.run(case), 2)
    assert f"input.yaml:{line}: error: stage 'b'" in error and words in error
    assert not (lobatto.output / "a" / "summary.json").exists()


def test_a_value_that_only_the_earlier_result_shows_to_be_bad_keeps_that_result(lobatto):
    error = only_error(lobatto.run(FIRST + "  materials: [{conductivity: 10 - temperature}]", ranks=2), 2)
    assert "input.yaml:7: error: stage 'b'" in error and "conductivity" in error
    assert lobatto.summary("out/a")["status"] == "converged"


def test_a_dry_run_needs_no_earlier_result(lobatto):
    process = lobatto.run(CONFIGS / "power-switch.yaml", "--dry-run")
    assert process.returncode == 0, process.stderr
    assert "warm" in process.stdout and "strain" in process.stdout


def test_stages_share_their_scale_of_temperature(lobatto):
    """The second stage alone would pass for kelvin. It radiates 1000 to surroundings at 300 degrees Celsius."""
    glowing = [{"groups": "xmax", "radiation": {"emissivity": 1, "ambient": 300}}]
    stages = [stage("a", glowing, absolute_zero=-273.15), stage("b", [*glowing, {"groups": "xmin", "heat_flux": 1000}])]
    stages[1]["report"] = {"skin": {"min": "temperature"}}
    case = {"mesh": {"box": {"cells": [2]}}, "materials": [{"conductivity": 50}], "stages": stages}
    expected = (573.15**4 + 1000 / STEFAN_BOLTZMANN) ** 0.25 - 273.15
    assert lobatto.solve(case)["report"]["skin"] == pytest.approx(expected, rel=1e-8)
    stages[1]["absolute_zero"] = 0
    assert "differs from that of stage 'a'" in only_error(lobatto.run(case), 2)


def test_the_joule_heat_is_not_counted_twice(lobatto):
    ends = [{"groups": "xmin", "voltage": 0, "temperature": 0}, {"groups": "xmax", "voltage": 1}]
    case = {"mesh": {"box": {"cells": [2]}}, "boundaries": ends}
    case["materials"] = [{"conductivity": 1, "electrical_conductivity": 1, "source": "joule_heat"}]
    case["stages"] = [{"name": "a", "physics": "electric"}, {"name": "b", "physics": ["electric", "heat"]}]
    assert "would count twice" in only_error(lobatto.run(case), 2)


def test_a_field_with_two_values_on_a_face_is_refused_there(lobatto):
    def stages(resistance):
        ends = [{"groups": "xmin", "temperature": 0}, {"groups": "xmax", "heat_flux": 1}]
        drive = [{"groups": "xmin", "voltage": 0}, {"groups": "xmax", "current": 1}]
        return [
            stage("a", ends + ([{"groups": "joint", "resistance": resistance}] if resistance else [])),
            stage("b", [*drive, {"groups": "joint", "resistance": "T"}], physics="electric")
            | {"report": {"drop": {"max": "voltage"}}},
        ]

    case = {"mesh": jointed_mesh(lobatto.folder, "quad", 2)}
    case["materials"] = [{"conductivity": 1, "electrical_conductivity": 1}]
    assert "on either side" in only_error(lobatto.run(case | {"stages": stages(3)}, ranks=2), 2)
    assert lobatto.solve(case | {"stages": stages(0)})["report"]["drop"] == pytest.approx(1.5)
