"""Cases with stages: what each stage takes from the top level, the summary and the folders."""

import copy
import json
import random
import resource

import pytest
from cases import box
from runner import PROGRAM, only_error, settings, snapshot
from test_faults import limited

DIVERGING = {"preconditioner": "none", "max_iterations": 1}


def bar():
    """A bar of 2 by 1 by 1 carries a current, conducts heat, and is pulled. All three solutions are linear in x."""
    return {
        "parameters": {"length": 2, "k": 3},
        "mesh": box(2, 1, 1, upper=["length", 1, 1]),
        "materials": [{"electrical_conductivity": 5, "conductivity": "k", "young": 100, "poisson": 0}],
        "boundaries": [
            {"groups": "xmin", "voltage": 0, "temperature": 0, "displacement": [0, 0, 0]},
            {"groups": "xmax", "current": 10},
            {"groups": "xmax", "power": 6, "force": [4, 0, 0]},
        ],
        "solver": {"rtol": 1e-12},
        "stages": [
            {"name": "flow", "physics": "electric", "report": {"volts": {"max": "voltage"}}},
            {"name": "warm", "degree": 1, "report": {"hot": {"max": "temperature"}}},
            {"name": "pull", "physics": "elasticity", "report": {"tip": {"max": "displacement_x"}}},
        ],
    }


ANSWERS = {"volts": 4, "hot": 4, "tip": 0.08}


def changed(case, stage, **keys):
    case = copy.deepcopy(case)
    case["stages"][stage] |= keys
    return case


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_summary_and_the_folders_have_every_stage(lobatto, ranks):
    process = lobatto.run(bar(), ranks=ranks)
    assert process.returncode == 0 and "not used" not in process.stderr, process.stderr
    summary = lobatto.summary()
    stages = summary["stages"]
    assert summary["status"] == "converged" and summary["report"] == pytest.approx(ANSWERS, rel=1e-9)
    assert list(summary["report_at"]) == list(ANSWERS)
    assert [(stage["name"], stage["dofs"]) for stage in stages] == [("flow", 45), ("warm", 12), ("pull", 135)]
    assert all(summary[key] == stages[-1][key] for key in ("dofs", "degree", "solver"))
    for phase, seconds in summary["seconds"].items():
        assert seconds == pytest.approx(sum(stage["seconds"][phase] for stage in stages))
    assert visible(lobatto.output) == ["case.yaml", "flow", "pull", "summary.json", "warm"]
    for stage in stages:
        name = stage.pop("name")
        assert lobatto.summary(f"out/{name}") == stage
        assert {"history.csv", "solution.pvtu"} < set(visible(lobatto.output / name))


def test_stages_give_the_bits_of_separate_runs(fast_lobatto):
    heat = {
        "materials": [{"conductivity": "1 + x", "source": "y"}],
        "boundaries": [{"groups": "xmin", "temperature": 1}],
        "report": {"hot": {"mean": "temperature"}},
    }
    more_heat = heat | {"boundaries": [{"groups": "ymax", "temperature": 2}], "report": {"out": {"heat_flow": "ymax"}}}
    shared = {"mesh": box(3, 2), "solver": {"deterministic": True}}
    stages = [{"name": "one"} | heat, {"name": "two"} | more_heat]
    summary = fast_lobatto.solve(shared | {"stages": stages})
    for stage, alone in zip(summary["stages"], (heat, more_heat), strict=True):
        expected = fast_lobatto.solve(shared | alone, output="alone")
        assert (stage["report"], stage["solver"]) == (expected["report"], expected["solver"])
        piece = "solution_0000.vtu"
        assert (fast_lobatto.output / stage["name"] / piece).read_bytes() == (
            fast_lobatto.folder / "alone" / piece
        ).read_bytes()


def test_a_finished_stage_leaves_nothing_on_the_device(standin):
    case = {
        "mesh": box(64, 64),
        "degree": 1,
        "materials": [{"conductivity": 1, "source": 1}],
        "boundaries": [{"groups": "boundary", "temperature": 0}],
        "solver": {"preconditioner": "jacobi", "rtol": 0.5},
        "stages": [{"name": name} for name in "abc"],
    }
    peaks = [stage["memory"]["device_bytes"] for stage in standin.solve(case, backend="hip/ref")["stages"]]
    partial_sums = 2**18 + 4  # the backend's own buffer, which the first sum allocates after the set-up's peak
    assert peaks[0] > 10 * partial_sums and peaks[1] == peaks[2] <= peaks[0] + partial_sums


def test_each_stage_takes_the_defaults_that_are_for_it(lobatto):
    case = {
        "mesh": box(2, 1),
        "plane": "strain",
        "materials": [{"conductivity": 1, "source": 2, "density": 1, "specific_heat": 1, "young": 10, "poisson": 0}],
        "boundaries": [{"groups": "xmin", "displacement": [0, 0]}],
        "points": [{"at": [0.5, 0.5], "power": 1}, {"at": [1, 0.5], "force": [3, 0]}],
        "time": {"end": 1, "step": 0.5, "initial": 0},
        "checkpoint": {"every": 1},
        "output": {"fields": ["temperature", "displacement"], "every": 2},
        "report": {"warmth": {"mean": "temperature"}, "held": {"reaction": "xmin"}, "twice": {"value": "2 * warmth"}},
        "stages": [{"name": "warm", "analysis": "transient"}, {"name": "pull", "physics": "elasticity"}],
    }
    process = lobatto.run(case)
    assert process.returncode == 0 and "not used" not in process.stderr, process.stderr
    report = lobatto.summary()["report"]
    assert report["warmth"] == pytest.approx(3, rel=1e-6) and report["held"] == pytest.approx([-3, 0], abs=1e-6)
    assert report["twice"] == 2 * report["warmth"]


def test_a_default_that_no_stage_takes_gets_a_notice(lobatto):
    held = [{"groups": "xmin", "displacement": [0, 0, 0]}]
    case = changed(bar(), 2, boundaries=held, degree=1)
    process = lobatto.run(changed(case, 0, degree=1), "--dry-run", *settings(degree=3))
    assert "boundaries at the top level has force, which no stage uses" in process.stderr
    assert "degree at the top level is not used" in process.stderr


def test_the_completed_case_repeats_the_run_in_place(lobatto):
    # The mesh keeps the top level's length, whatever a stage calls so.
    first = lobatto.solve(changed(bar(), 1, parameters={"k": 6, "length": 7}))
    assert first["report"] == pytest.approx(ANSWERS | {"hot": 2})
    stored = lobatto.output / "case.yaml"
    text = stored.read_text()
    assert lobatto.solve(stored)["report"] == pytest.approx(first["report"], rel=1e-10)
    assert stored.read_text() == text
    assert visible(lobatto.output) == ["case.yaml", "flow", "pull", "summary.json", "warm"]
    longer = lobatto.solve(stored, *settings(parameters__length=4), output="longer")
    assert longer["report"] == pytest.approx({"volts": 8, "hot": 4, "tip": 0.16})


def test_set_reaches_stages_by_name_and_by_index(lobatto):
    changes = settings(
        stages__pull__materials__0__young=50,  # the stage keeps the top level's other keys
        stages__1__parameters__k=12,
        stages__flow__name="current",
        stages__current__degree=3,
        materials__0__electrical_conductivity=10,
    )
    process = lobatto.run(bar(), *changes)
    assert process.returncode == 0 and "not used" not in process.stderr, process.stderr
    summary = lobatto.summary()
    assert summary["report"] == pytest.approx({"volts": 2, "hot": 1, "tip": 0.16})
    assert [(stage["name"], stage["degree"]) for stage in summary["stages"]][0] == ("current", 3)
    assert "Did you mean 'pull'?" in only_error(lobatto.run(bar(), *settings(stages__pul__degree=1)), 2)
    assert "no parameter 'lenght'" in only_error(lobatto.run(bar(), *settings(parameters__lenght=1)), 2)
    assert "for the whole case" in only_error(lobatto.run(bar(), *settings(stages__0__mesh__refine=1)), 2)


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_stages_gives_the_same_answers(lobatto, seed):
    chance, case = random.Random(seed), bar()
    chance.shuffle(case["stages"])
    if chance.random() < 0.5:
        case["report"] = {name: entry for stage in case["stages"] for name, entry in stage.pop("report").items()}
    for stage in case["stages"]:
        stage["degree"] = chance.randint(1, 3)
    assert lobatto.solve(case)["report"] == pytest.approx(ANSWERS, rel=1e-9)


BAD = """mesh: {box: {cells: [2, 1]}}
plane: strain
materials: [{conductivity: 1, young: 1, poisson: 0}]
boundaries: [{groups: xmin, temperature: 0, displacement: [0, 0]}]
stages:
  - {name: warm, report: {hot: {max: temperature}}}
  - name: pull
    physics: elasticity
"""


@pytest.mark.parametrize(
    "line, words",
    [
        ("degre: 2", "unknown key 'degre'"),
        ("mesh: {refine: 1}", "mesh is for the whole case"),
        ("report: {hot: {max: von_mises}}", "stage 'warm' has a report 'hot' too"),
        ("report: {far: {probe: von_mises, at: [5, 5]}}", "outside"),
        ("boundaries: [{groups: xmid, displacement: [0, 0]}]", "'xmid'"),
        ("boundaries: [{groups: xmin, temperature: 0}]", "temperature is not a key of elasticity"),
        ("materials: [{young: x - 0.5, poisson: 0}]", "young"),
    ],
)
def test_a_fault_in_a_later_stage_is_refused_before_any_solve(lobatto, line, words):
    process = lobatto.run(f"{BAD}    {line}\n", ranks=2 if "far" in line else 1)
    message = only_error(process, 2)
    assert message.startswith("input.yaml:9: error: stage 'pull': ") and words in message
    assert "solver" not in process.stdout and not lobatto.output.exists()


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("elasticity", "elasticty", "8: error: stage 'pull': physics cannot be 'elasticty'"),
        ("young: 1", "young: 1, permittivity: 1", "3: error: stage 'warm': in this entry of materials, permittivity"),
        ("poisson", "poison", "3: error: stage 'pull': unknown key 'poison' in this entry of materials\n  Did you"),
        (", young: 1, poisson: 0", "", "3: error: stage 'pull': "),
        ("elasticity", "elasticity\n  - {name: disc, plane: axisymmetric}", "9: error: stage 'disc': `plane` is axi"),
        ("[2, 1]", "[2, 0]", "1: error: mesh.box.cells"),
        ("name: pull", "name: Warm", "7: error: an earlier stage has the name 'warm'"),
        ("name: pull", "name: ../pull", "7: error: '../pull' cannot name a stage"),
        ("name: pull", "name: summary.json", "cannot name a stage"),
        ("name: pull", "name: 1", "cannot name a stage"),
        ("name: pull", "name: Checkpoint", "another use for the name"),
        ("name: pull", "degree: 1", "7: error: this entry of stages needs name"),
        (BAD[BAD.index("stages:"):], "stages: []", "5: error: stages is not a list of one stage or more"),
    ],
)
def test_bad_names_and_defaults_are_refused(lobatto, old, new, words):
    assert words in only_error(lobatto.run(BAD.replace(old, new)), 2)


def test_one_resistance_cannot_be_both_thermal_and_electrical(lobatto):
    case = bar()
    case["boundaries"].append({"groups": "joint", "resistance": 1})
    assert "one meaning in stage 'flow', and another in stage 'warm'" in only_error(lobatto.run(case), 2)


def test_a_stage_that_diverges_keeps_those_before_it(lobatto):
    lobatto.solve(bar())
    old_tip = snapshot(lobatto.output / "pull")
    case = changed(bar(), 1, degree=4, solver=DIVERGING)
    process = lobatto.run(case, "--json", *settings(materials__0__electrical_conductivity=10), ranks=2)
    assert "error: stage 'warm': " in only_error(process, 3)
    summary = lobatto.summary()
    assert json.loads(process.stdout) == summary
    assert summary["status"] == "diverged" and summary["report"] == pytest.approx({"volts": 2})
    assert [stage["status"] for stage in summary["stages"]] == ["converged", "diverged"]
    assert "solution.pvtu" in visible(lobatto.output / "flow")
    # The earlier run's later stages are kept, but do not pass for this run's.
    assert visible(lobatto.output / "pull") == ["earlier-results"]
    assert snapshot(lobatto.output / "pull" / "earlier-results") == old_tip
    assert lobatto.summary("out/earlier-results")["report"] == pytest.approx(ANSWERS)

    lobatto.solve(bar())
    assert not list(lobatto.output.rglob("earlier-results"))


def test_a_full_disk_in_a_later_stage_keeps_those_before_it(lobatto):
    case = changed(bar(), 2, degree=5)
    process = lobatto.run(case, backend="cpu/ref", before_start=limited(resource.RLIMIT_FSIZE, 12000))
    assert "stage 'pull': cannot write" in only_error(process, 4)
    summary = lobatto.summary()
    assert summary["status"] == "unfinished" and summary["report"] == pytest.approx({"volts": 4, "hot": 4})
    assert visible(lobatto.output) == ["case.yaml", "flow", "summary.json", "warm"]


def test_a_rerun_removes_stale_stages_and_nothing_of_the_users(lobatto):
    lobatto.solve(bar())
    (lobatto.output / "flow" / "notes.txt").write_text("mine")
    (lobatto.output / "warm").rename(lobatto.output / "my-warm")
    saved = snapshot(lobatto.output / "my-warm")
    lobatto.solve(bar(), *settings(stages__flow__name="current", stages__pull__name="stretch"))
    assert visible(lobatto.output) == ["case.yaml", "current", "flow", "my-warm", "stretch", "summary.json", "warm"]
    assert [path.name for path in (lobatto.output / "flow").iterdir()] == ["notes.txt"]

    plain = {"mesh": box(2), "materials": [{"conductivity": 1, "reaction": 1}], "output": {"fields": []}}
    assert "stages" not in lobatto.solve(plain)
    assert visible(lobatto.output) == ["case.yaml", "flow", "history.csv", "my-warm", "summary.json"]
    lobatto.solve(bar())
    assert "history.csv" not in visible(lobatto.output) and snapshot(lobatto.output / "my-warm") == saved


def test_a_stage_spares_the_users_files_and_the_inputs(lobatto):
    lobatto.output.mkdir()
    (lobatto.output / "pull").write_text("mine")
    assert "stage 'pull': cannot use" in only_error(lobatto.run(bar()), 2)
    assert snapshot(lobatto.output) == {"pull": b"mine"}

    (lobatto.output / "pull").unlink()
    (lobatto.output / "warm").mkdir()
    (lobatto.output / "warm" / "history.csv").write_text("x,y,z,fx,fy,fz\n1,1,1,1,0,0\n")
    case = changed(bar(), 2, points=[{"file": "out/warm/history.csv"}])
    assert "a result would replace an input" in only_error(lobatto.run(case), 2)


@pytest.mark.parametrize("ranks", [1, 2])
def test_json_prints_the_summary_and_nothing_else(lobatto, ranks):
    case = {"mesh": box(3), "materials": [{"conductivity": 1, "reaction": 1, "source": "x"}]}
    process = lobatto.run(case, "--json", *settings(solver__krylov="petsc"), "--", "-ksp_monitor", ranks=ranks)
    assert process.returncode == 0 and "KSP" in process.stderr
    assert process.stdout == (lobatto.output / "summary.json").read_text()
    assert lobatto.run(case | {"degree": 0}, "--json", ranks=ranks).stdout == ""


def test_a_dry_run_plans_every_stage(lobatto):
    plan = json.loads(lobatto.run(bar(), "--dry-run", "--json").stdout)
    stages = plan["stages"]
    assert [(stage["name"], stage["dofs"]) for stage in stages] == [("flow", 45), ("warm", 12), ("pull", 135)]
    assert plan["dofs"] == 135 and plan["memory"]["host_bytes"] == max(s["memory"]["host_bytes"] for s in stages)
    case = changed(bar(), 2, boundaries=[{"groups": "xmax", "force": [1, 0, 0]}])
    assert "error: stage 'pull': " in only_error(lobatto.run(case, "--dry-run"), 2)
    assert not lobatto.output.exists()


def test_the_json_schema_gives_a_stage_the_keys_of_a_case(lobatto):
    schema = json.loads(lobatto.execute([PROGRAM, "schema"]).stdout)
    stage = schema["properties"]["stages"]["items"]
    assert stage["required"] == ["name"] and stage["additionalProperties"] is False
    assert set(schema["properties"]) - set(stage["properties"]) <= {"format", "mesh", "stages", "sweep"}
    assert stage["properties"]["materials"] == {"$ref": "#/properties/materials"} and "mesh" not in stage["properties"]
