"""Cases with stages that are stopped, killed and restarted, by hand, as Slurm jobs and in scaling studies."""

import itertools
import json
import shutil
import signal
import subprocess

import pytest
from cases import box
from runner import history, only_error, settings
from test_checkpoints import EVERYTHING, wait_for
from test_contact import slab
from test_jobs import install, run_job, tools, written  # noqa: F401
from test_lost_work import JOB, assert_refused, needs_strace
from test_scale import scale, table


def rod(steps=3, **more):
    """It conducts steadily, is then insulated and warms so that T = t, and is then pulled."""
    return {
        "mesh": box(3, 1),
        "plane": "stress",
        "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1, "source": 1, "young": 2, "poisson": 0}],
        "output": {"fields": []},
        "stages": [
            {
                "name": "hold",
                "boundaries": [{"groups": "xmin", "temperature": 0}],
                "report": {"peak": {"max": "temperature"}},
            },
            {
                "name": "warm",
                "analysis": "transient",
                "time": {"end": steps, "step": 1, "initial": 0},
                "report": {"mean": {"mean": "temperature"}},
            },
            {
                "name": "pull",
                "physics": "elasticity",
                "boundaries": [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "force": [1, 0]}],
                "report": {"tip": {"max": "displacement_x"}},
            },
        ],
    } | more


def assert_finished(lobatto, steps=3, output="out"):
    summary = lobatto.summary(output)
    assert summary["status"] == "converged" and [stage["status"] for stage in summary["stages"]] == ["converged"] * 3
    assert summary["report"] == pytest.approx({"peak": 0.5, "mean": steps, "tip": 0.5}, rel=1e-6)
    assert history(lobatto, f"{output}/warm")["step"] == list(range(steps + 1))


def stopped(lobatto, case, *arguments, **options):
    """The summary of a run that is asked to stop from its start, and so makes the least progress that it can."""
    (lobatto.folder / "stop").touch()
    lobatto.variables["LOBATTO_STOP_FILE"] = "stop"
    process = lobatto.run(case, "--json", *arguments, **options)
    (lobatto.folder / "stop").unlink()
    assert process.returncode == 5 and "--restart" in process.stderr, process.stderr
    summary = json.loads(process.stdout)
    assert summary == lobatto.summary() and summary["status"] == "interrupted"
    return summary


def test_a_restart_goes_on_in_the_stage_that_was_stopped_on_any_ranks(lobatto):
    (first,) = stopped(lobatto, rod(2), ranks=2)["stages"]
    assert first["status"] == "converged"
    assert_refused(lobatto, rod(2))
    within = stopped(lobatto, rod(2), "--restart", ranks=3)
    assert within["stages"][1]["status"] == "interrupted" and within["report"] == pytest.approx({"peak": 0.5})
    assert_refused(lobatto, rod(2))
    assert_refused(lobatto, {"mesh": box(1), "materials": [{"conductivity": 1, "reaction": 1}]}, "--restart")
    between = stopped(lobatto, rod(2), "--restart")["stages"]
    assert [stage["status"] for stage in between] == ["converged"] * 2

    # The times in the stages' summaries show that none has been solved again.
    assert lobatto.solve(rod(2), "--restart", ranks=2)["stages"][:2] == between and between[0] == first
    assert_finished(lobatto, 2)
    assert not list(lobatto.output.rglob("checkpoint"))


def test_later_stages_get_the_saved_fields_with_their_jumps(lobatto):
    """The later stages are insulated, so their mean temperature is that of their source."""
    case = slab(lobatto.folder, "mixed", 2, 2, 0.25)
    stages = [{"name": "joint", "report": {}} | {key: case.pop(key) for key in ("materials", "boundaries")}]
    for name, source in [("copy", "temperature * (x < 0.5 ? 1 : 2)"), ("again", "temperature")]:
        materials = [{"conductivity": 1, "reaction": 1, "source": source}]
        stages.append({"name": name, "materials": materials, "report": {name: {"mean": "temperature"}}})
    del case["report"]
    case["stages"] = stages
    stopped(lobatto, case, ranks=3)
    saved = stopped(lobatto, case, "--restart", ranks=2)["stages"]
    summary = lobatto.solve(case, "--restart")
    flux = 100 / (0.5 + 0.25 + 0.05)
    mean = (100 - flux / 4) / 2 + flux / 40
    assert summary["stages"][:2] == saved
    assert summary["report"] == pytest.approx({"copy": mean, "again": mean}, rel=1e-9)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_a_later_stage_loses_no_earlier_one(lobatto, number):
    with lobatto.start(rod(10**7, checkpoint={"every": 2}), stdout=subprocess.DEVNULL) as process:
        wait_for(lobatto.output / "warm" / "checkpoint" / "state.bin", process)
        process.send_signal(number)
        process.communicate()
    summary = lobatto.summary()
    assert summary["status"] == ("interrupted" if number == signal.SIGTERM else "unfinished")
    steps = stopped(lobatto, rod(10**7), "--restart")["solver"]["steps"] + 2
    assert lobatto.solve(rod(steps), "--restart")["stages"][0] == summary["stages"][0]
    assert_finished(lobatto, steps)


def test_a_checkpoint_is_refused_if_an_earlier_stage_has_changed(lobatto):
    stopped(lobatto, rod())
    before = stopped(lobatto, rod(), "--restart")
    for change, key in [("stages.hold.boundaries.0.temperature=1", "boundaries"), ("stages.hold.degree=3", "degree")]:
        message = only_error(lobatto.run(rod(), "--restart", "--set", change), 2)
        assert "stage 'warm': " in message and f"in the earlier stage 'hold', `{key}` has changed" in message
    assert "followed other stages" in only_error(lobatto.run(rod(), "--restart", "--set", "stages.hold=null"), 2)
    assert "`materials` has" in only_error(lobatto.run(rod(), "--restart", "--set", "stages.1.materials.0.source=2"), 2)
    assert lobatto.summary() == before

    # Other output leaves its solution the same, so it is solved again and the next stage goes on.
    process = lobatto.run(rod(), "--restart", *settings(stages__hold__output__fields=["temperature"]))
    assert "checkpoint of step 1" in process.stdout and (lobatto.output / "hold" / "solution.pvtu").exists()
    assert_finished(lobatto)


def test_a_damaged_or_outdated_stage_is_solved_again(lobatto):
    stopped(lobatto, rod())
    summary = lobatto.solve(rod(), "--restart", *settings(stages__hold__boundaries__0__temperature=1))
    assert summary["report"]["peak"] == pytest.approx(1.5)

    stopped(lobatto, rod())
    file = lobatto.output / "hold" / "checkpoint" / "solution.bin"
    file.write_bytes(file.read_bytes()[:-1] + b"\1")
    assert "so the stage is solved again" in lobatto.run(rod(), "--restart").stderr
    assert_finished(lobatto)


def test_a_finished_stage_can_be_extended_and_later_ones_follow(lobatto):
    case = rod(checkpoint={"every": 1})
    case["stages"][2] |= {"physics": "hyperelasticity", "solver": {"load_steps": 2}}
    first = lobatto.solve(case)
    process = lobatto.run(case, "--restart", *settings(stages__warm__time__end=5))
    assert process.stdout.count("checkpoint of step") == 1 and "nothing is solved" not in process.stderr
    summary = lobatto.summary()
    assert summary["report"] == pytest.approx(first["report"] | {"mean": 5}, rel=1e-6)
    assert summary["stages"][0] == first["stages"][0]


def test_overwrite_discards_the_checkpoints_of_all_stages(lobatto):
    stopped(lobatto, rod())
    stopped(lobatto, rod(), "--restart")
    stopped(lobatto, rod(), "--overwrite")
    assert not (lobatto.output / "warm" / "checkpoint").exists()
    stopped(lobatto, rod(), "--restart")
    lobatto.solve({"mesh": box(1), "materials": [{"conductivity": 1, "reaction": 1}]}, "--overwrite")
    assert not [path for path in lobatto.output.iterdir() if path.is_dir()]


def test_a_requeued_job_goes_on_by_itself(lobatto):
    stopped(lobatto, rod(2))
    old = stopped(lobatto, rod(2), "--restart")["stages"][0]
    job = written(lobatto, rod(2), "--overwrite")
    install(lobatto, srun='touch "$LOBATTO_STOP_FILE"; exec "$@"')
    assert run_job(lobatto, *job).returncode == 5
    (first,) = lobatto.summary()["stages"]
    assert first != old
    assert [run_job(lobatto, *job, restarts=count).returncode for count in (1, 2, 3)] == [5, 5, 0]
    assert lobatto.summary()["stages"][0] == first
    assert_finished(lobatto, 2)


def test_a_scaling_study_runs_all_stages(lobatto):
    process = scale(lobatto, rod(), "--weak", "--ranks", "1,2", "--repeats", "1")
    assert process.returncode == 0, process.stderr
    assert [row["dofs"] for row in table(lobatto.folder / "study")] == [2 * 7 * 3, 2 * 13 * 3]
    assert_finished(lobatto, output="study/ranks-2/run-1")


def test_a_job_of_a_study_does_not_take_a_finished_stage_for_the_run(lobatto):
    assert scale(lobatto, rod(2), "--ranks", "1", "--repeats", "1", *JOB).returncode == 0
    install(lobatto, srun='while [[ $1 == -* ]]; do shift; done; touch "$LOBATTO_STOP_FILE"; exec "$@"')
    job = ["env", "--chdir=study/ranks-1", "SLURM_JOB_ID=1", "bash", "--posix", "job.sbatch"]
    assert [lobatto.execute(job).returncode for _ in range(4)] == [5, 5, 5, 0]
    assert_finished(lobatto, 2, "study/ranks-1/run-1")
    assert len((lobatto.folder / "study/ranks-1/run-1.launches").read_text().splitlines()) == 1 + 4


@needs_strace
def test_a_kill_at_any_rename_leaves_a_true_summary_and_a_way_on(lobatto):
    lobatto.backend = "cpu/ref"
    lobatto.solve(rod(1), output="old")
    case = rod(2, checkpoint={"every": 1})
    calls = "rename,renameat,renameat2"
    for count in itertools.count(1, 1 if EVERYTHING else 7):
        shutil.rmtree(lobatto.output, ignore_errors=True)
        shutil.copytree(lobatto.folder / "old", lobatto.output)
        killer = ["strace", "-o", "/dev/null", "-e", f"trace={calls}", "-e", f"inject={calls}:signal=KILL:when={count}"]
        if lobatto.run(case, wrapper=killer).returncode == 0:
            break
        if (lobatto.output / "summary.json").exists():
            for stage in lobatto.summary()["stages"]:
                assert lobatto.summary(f"out/{stage.pop('name')}") == stage
        lobatto.solve(case, "--restart")
        assert_finished(lobatto, 2)
    assert count > 10
