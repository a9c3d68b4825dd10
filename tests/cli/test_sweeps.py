"""Sweeps: their tables, failures and restarts. test_sweep_reuse.py compares points with runs of their own."""

import json
import shutil
import signal
import subprocess

import jsonschema
import pytest
from runner import CONFIGS, PROGRAM, csv_rows, only_error, snapshot

# The hot end is at 20 + 10 / h + 10 / k.
BAR = {
    "parameters": {"h": 1, "k": 2},
    "mesh": {"box": {"cells": [4, 2]}},
    "materials": [{"conductivity": "k"}],
    "boundaries": [
        {"groups": "xmin", "heat_flux": 10},
        {"groups": "xmax", "convection": {"coefficient": "h", "ambient": 20}},
    ],
    "report": {"hot": {"max": "temperature"}, "rise": {"value": "(hot - 20) * h"}},
    "output": {"fields": []},
}
FILMS = BAR | {"sweep": {"parameters.h": [1, 2, 5, 10]}}
PEAKS = [35, 30, 27, 26]


def table(lobatto, output="out"):
    return csv_rows(lobatto.folder / output / "sweep.csv", str)


def statuses(lobatto):
    found = [row["status"] for row in table(lobatto)]
    assert found == [point["status"] for point in lobatto.summary()["sweep"]]
    return found


def peaks(lobatto, output="out"):
    return [float(row["hot"]) for row in table(lobatto, output)]


def solved_points(process):
    return [int(line.split()[1]) for line in process.stdout.splitlines() if line.startswith("point ")]


def stop_after_one_point(lobatto, case, *arguments, **options):
    (lobatto.folder / "stop").touch()
    lobatto.variables["LOBATTO_STOP_FILE"] = str(lobatto.folder / "stop")
    process = lobatto.run(case, *arguments, **options)
    del lobatto.variables["LOBATTO_STOP_FILE"]
    assert process.returncode == 5 and "--restart" in process.stderr, process.stderr
    return process


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_combination_with_the_last_key_fastest(lobatto, ranks):
    case = BAR | {"sweep": {"parameters.h": [0.5, 4], "degree": [1, 3]}, "output": {"fields": ["temperature"]}}
    process = lobatto.run(case, "--json", ranks=ranks)
    assert process.returncode == 0, process.stderr
    summary = lobatto.summary()
    assert json.loads(process.stdout) == summary and summary["status"] == "converged"
    combinations = [(0.5, 1), (0.5, 3), (4, 1), (4, 3)]
    rows = table(lobatto)
    assert list(rows[0]) == ["parameters.h", "degree", "status", "hot", "rise", "hot_error", "rise_error"]
    for (h, degree), row, point in zip(combinations, rows, summary["sweep"], strict=True):
        assert point["set"] == {"parameters.h": h, "degree": degree}
        assert point["report"] == pytest.approx({"hot": 25 + 10 / h, "rise": 10 + 5 * h}, rel=1e-7)
        assert list(row.values())[:3] == [str(h), str(degree), "converged"]
        assert float(row["hot"]) == point["report"]["hot"]
        own = lobatto.summary(f"out/{point['folder']}")
        assert (own["degree"], own["parameters"]["h"], own["report"]) == (degree, h, point["report"])
        assert (lobatto.output / point["folder"] / "solution.pvtu").exists()


def test_each_mesh_is_loaded_once(lobatto):
    parameters = {"h": 1, "k": 2, "length": 1}
    case = BAR | {"parameters": parameters, "mesh": {"box": {"cells": [4, 2]}, "scale": "length"}}
    process = lobatto.run(case | {"sweep": {"parameters.h": [1, 2, 5], "parameters.length": [1, 2]}})
    assert solved_points(process) == [1, 3, 5, 2, 4, 6]
    assert sum(line.startswith("mesh ") for line in process.stdout.splitlines()) == 2
    assert peaks(lobatto) == pytest.approx([35, 40, 30, 35, 27, 32], rel=1e-7)


def test_completed_case_repeats_the_sweep_from_any_folder(lobatto):
    for name in ("a.msh", "b.msh"):
        shutil.copy(CONFIGS / "nafems-t4.msh", lobatto.folder / name)
    case = {
        "mesh": {"file": "a.msh"},
        "materials": [{"conductivity": 1, "source": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "report": {"hot": {"max": "temperature"}},
        "sweep": {"mesh.file": ["a.msh", "b.msh"], "degree": [None, 5]},
    }
    lobatto.solve(case, "--set", "output.fields=[]", "--set", "sweep.materials.0.source=[3]")
    lobatto.solve(lobatto.output / "case.yaml", output="again")
    assert peaks(lobatto, "again") == pytest.approx(peaks(lobatto), rel=1e-7)
    assert [lobatto.summary(f"again/point-00{n}")["degree"] for n in (3, 4)] == [2, 5]
    alone = lobatto.solve(lobatto.output / "point-004" / "case.yaml", output="alone")
    assert alone["report"]["hot"] == pytest.approx(peaks(lobatto)[3], rel=1e-7)


def test_values_of_any_kind_stay_text_in_the_table(lobatto):
    sweep = {"materials.0.conductivity": ["+k", [2, 7]], "boundaries.1.convection.ambient": [-5]}
    report = {"status": {"max": "temperature"}, "flux": {"mean": "heat_flux"}}
    summary = lobatto.solve(BAR | {"sweep": sweep, "report": report})
    assert [point["set"]["materials.0.conductivity"] for point in summary["sweep"]] == ["+k", [2, 7]]
    rows = table(lobatto)
    errors = ["status_error", "flux_x_error", "flux_y_error"]
    assert list(rows[0]) == [*sweep, "status", "status_", "flux_x", "flux_y", *errors]
    assert [list(row.values())[:2] for row in rows] == [["'+k", "-5"], ["[2,7]", "-5"]]
    assert [float(row["status_"]) for row in rows] == pytest.approx([10, 10], rel=1e-7)


@pytest.mark.parametrize(
    "sweep, words",
    [
        ("[1, 2]", "input.yaml:2: error: sweep is not a map"),
        ("{degree: 3}", "input.yaml:2: error: in sweep, 'degree' has no list"),
        ("{degree: []}", "has no list"),
        ("{parameters: {h: [1]}}", "dots between its parts"),
        ("{a..b: [1]}", "no key to sweep"),
        ("{mesh.refine: [0], mesh: [{box: {cells: [1]}}]}", "mesh would replace mesh.refine"),
        ("{degre: [2]}", "Did you mean 'degree'"),
        ("{parameters.H: [1, 2]}", "Did you mean 'h'"),
        ("\n  degree:\n  - 2\n  - 40", "input.yaml:5: error: point 2 (degree=40): "),
        ("{parameters.h: [1, 2, -1]}", "point 3 (parameters.h=-1): "),
        ("{parameters.h: [1, 0]}", "point 2 (parameters.h=0): nothing fixes the temperature"),
        ("{boundaries.0.groups: [xmin, xmid]}", "point 2"),
        ("{mesh.box.cells: [[2, 2], [2]], boundaries.0.groups: [ymin]}", "point 2"),
        ("{report.hot: [{max: temperature}, {probe: temperature, at: [3, 0]}]}", "outside the mesh"),
        ("{parameters.h: &a [1, 2, 3, 4, 5, 6, 7, 8], a: *a, b: *a, c: *a, d: *a, e: *a}", "262144 points"),
    ],
)
def test_bad_point_is_refused_before_the_first_is_solved(lobatto, sweep, words):
    text = f"#\nsweep: {sweep}\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in BAR.items())
    process = lobatto.run(text)
    assert words in only_error(process, 2)
    assert solved_points(process) == [] and not lobatto.output.exists()


def test_set_and_sweep_together(lobatto):
    assert "is swept" in only_error(lobatto.run(FILMS, "--set", "parameters.h=3"), 2)
    alone = lobatto.solve(FILMS, "--set", "sweep.parameters.h=null", "--set", "parameters.h=5")
    assert "sweep" not in alone and alone["report"]["hot"] == pytest.approx(27)
    assert "sweep=null" in only_error(lobatto.execute([PROGRAM, "scale", "input.yaml", "--ranks", "1"]), 2)


@pytest.mark.parametrize("ranks", [1, 2])
def test_point_that_fails_does_not_stop_the_others(lobatto, ranks):
    lobatto.solve(FILMS)
    sweep = {"solver.max_iterations": [1, 1000], "materials.0.conductivity": ["x - 0.5", 5]}
    process = lobatto.run(BAR | {"solver": {"preconditioner": "jacobi"}, "sweep": sweep}, ranks=ranks)
    assert "no answer at 3 of 4 points" in only_error(process, 3)
    assert statuses(lobatto) == ["failed", "diverged", "failed", "converged"]
    assert [row["hot"] and round(float(row["hot"]), 4) for row in table(lobatto)] == ["", "", "", 32]
    summary = lobatto.summary()
    assert summary["status"] == "diverged" and summary["sweep"][1]["report"] == {}
    assert "conductivity" in summary["sweep"][2]["error"] and "point 3 (" in process.stderr
    assert not (lobatto.output / "point-003" / "summary.json").exists()  # the earlier sweep's has been set aside


def test_stopped_sweep_goes_on_and_does_not_mix(lobatto):
    stop_after_one_point(lobatto, FILMS)
    assert statuses(lobatto) == ["converged", "pending", "pending", "pending"]
    assert lobatto.summary()["status"] == "interrupted"
    before = snapshot(lobatto.output)
    assert "add --restart" in only_error(lobatto.run(FILMS), 2)
    assert "another case" in only_error(lobatto.run(FILMS, "--restart", "--set", "parameters.k=3"), 2)
    assert "the same sweep" in only_error(lobatto.run(BAR, "--restart"), 2)
    assert snapshot(lobatto.output) == before

    with open(lobatto.output / "checkpoint" / "sweep.jsonl", "a", encoding="utf-8") as progress:
        progress.write('{"point":1,"conv')  # as a kill might leave it
    assert solved_points(stop_after_one_point(lobatto, FILMS, "--restart", ranks=2)) == [2]
    assert solved_points(lobatto.run(FILMS, "--restart")) == [3, 4]
    assert peaks(lobatto) == pytest.approx(PEAKS, rel=1e-7)
    shutil.rmtree(lobatto.output / "point-002")
    assert solved_points(lobatto.run(FILMS, "--restart")) == [2]
    assert statuses(lobatto) == 4 * ["converged"]


def test_changed_input_file_or_format_is_refused(lobatto):
    (lobatto.folder / "gauges.csv").write_text("x,y\n0.5,0.5\n")
    case = FILMS | {"output": {"fields": [], "samples": {"gauges": {"file": "gauges.csv"}}}}
    stop_after_one_point(lobatto, case)
    (lobatto.folder / "gauges.csv").write_text("x,y\n0.25,0.5\n")
    assert "other input files" in only_error(lobatto.run(case, "--restart"), 2)
    (lobatto.output / "checkpoint" / "sweep.jsonl").write_text('{"format":2}\n')
    assert "format 2" in only_error(lobatto.run(case, "--restart"), 2)
    assert solved_points(lobatto.run(case, "--overwrite")) == [1, 2, 3, 4]


def test_killed_sweep_keeps_its_finished_points(lobatto):
    case = BAR | {"sweep": {"parameters.h": list(range(1, 41))}}
    process = lobatto.start(case)
    next(line for line in process.stdout if line.startswith("point    3 "))
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert not {1, 2} & set(solved_points(lobatto.run(case, "--restart")))
    assert peaks(lobatto) == pytest.approx([25 + 10 / h for h in range(1, 41)], rel=1e-7)


def test_requeued_job_goes_on_within_a_transient_stage(lobatto):
    warm = {"name": "warm", "report": {"hot": {"max": "temperature"}}}
    cool = {
        "name": "cool",
        "analysis": "transient",
        "materials": [{"conductivity": "k", "density": 1, "specific_heat": 1}],
        "time": {"end": 0.5, "step": 0.1, "initial": 50},
        "report": {"last": {"mean": "temperature"}, "gap": {"value": "last - hot"}},
    }
    sweep = {"stages.cool.time.end": [0.3], "parameters.h": [1, 2]}
    case = BAR | {"report": {}, "stages": [warm, cool], "sweep": sweep}
    whole = lobatto.solve(case, output="whole")["sweep"]
    assert list(whole[0]["report"]) == ["hot", "last", "gap"]
    lobatto.variables |= {"LOBATTO_JOB": "cluster:7", "SLURM_RESTART_COUNT": "1"}
    for _ in range(2):  # after the first stage, and after the first step of the second
        stop_after_one_point(lobatto, case)
        assert statuses(lobatto) == ["interrupted", "pending"]
    process = lobatto.run(case)
    assert process.returncode == 0 and "from the checkpoint of step 1" in process.stdout
    for point, expected in zip(lobatto.summary()["sweep"], whole, strict=True):
        assert point["report"] == pytest.approx(expected["report"], rel=1e-7)

    lobatto.solve(BAR)  # a plain run replaces all of it
    assert set(snapshot(lobatto.output)) == {".lobatto-files", "case.yaml", "history.csv", "summary.json"}


def test_shorter_sweep_replaces_a_longer_one(lobatto):
    lobatto.solve(FILMS)
    (lobatto.output / "point-004" / "notes.txt").write_text("mine")
    lobatto.solve(FILMS, "--set", "sweep.parameters.h=[2, 1]")
    assert peaks(lobatto) == pytest.approx([30, 35], rel=1e-7)
    assert not (lobatto.output / "point-003").exists() and not (lobatto.output / "earlier-results").exists()
    assert [path.name for path in (lobatto.output / "point-004").iterdir()] == ["notes.txt"]


def test_dry_run_job_script_and_schema(lobatto):
    case = BAR | {"sweep": {"mesh.refine": [0, 5, 1], "degree": [4, 2]}}
    plan = json.loads(lobatto.run(case, "--dry-run", "--json").stdout)
    assert (plan["points"], plan["degree"], plan["dofs"]) == (6, 4, 513 * 257)
    assert "point 2" in only_error(lobatto.run(FILMS, "--dry-run", "--set", "sweep.parameters.h=[1, 0]"), 2)
    assert not lobatto.output.exists()

    assert lobatto.run(FILMS, "--slurm", "generic-cpu", "--no-submit").returncode == 0
    lobatto.solve(lobatto.output / "job-case.yaml")
    assert peaks(lobatto) == pytest.approx(PEAKS, rel=1e-7)

    schema = json.loads(subprocess.run([PROGRAM, "schema"], capture_output=True, check=True).stdout)
    jsonschema.validate(BAR | {"sweep": {"parameters.h": [0.5], "mesh.box.cells": [[1, 2]]}}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(BAR | {"sweep": {"degree": 2}}, schema)


def test_table_has_the_stages_before_a_failure_or_a_restart(lobatto):
    modes = {"name": "modes", "analysis": "modal", "modes": {"count": 2}, "report": {"top": {"max": "temperature"}}}
    case = BAR | {
        "materials": [{"conductivity": "k", "density": 1, "specific_heat": 1}],
        "stages": [modes, {"name": "warm"}],
        "sweep": {"stages.warm.boundaries.0.heat_flux": [10, "sqrt(0.94 - y)"]},
    }
    stop_after_one_point(lobatto, case)
    assert lobatto.run(case, "--restart").returncode == 3
    first, second = table(lobatto)
    assert (first["status"], second["status"], second["hot"]) == ("converged", "failed", "")
    for column in ("top_1", "top_2", "modes_eigenvalue_2"):
        assert float(first[column]) == pytest.approx(float(second[column]))
    assert lobatto.summary("out/point-002/modes")["status"] == "converged"
