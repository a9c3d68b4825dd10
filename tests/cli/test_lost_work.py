"""No run destroys an unfinished run's checkpoint, an input, or another file of the user's."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from cases import poisson
from runner import PROGRAM, history, only_error, settings, snapshot
from test_checkpoints import EVERYTHING, STATE, results, wait_for
from test_released import unpack

ESTIMATES = False

STEADY = poisson({"box": {"cells": [2]}}, 1)
DIVERGING = settings(solver__preconditioner="none", solver__max_iterations=1, degree=4)
needs_strace = pytest.mark.skipif(
    not shutil.which("strace") or subprocess.run(["strace", "true"], capture_output=True).returncode != 0,
    reason="strace is missing, or may not trace",
)


def warming(steps, **more):
    """It is insulated, so T = t."""
    return {
        "mesh": {"box": {"cells": [3]}},
        "analysis": "transient",
        "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1, "source": 1}],
        "time": {"end": steps, "step": 1, "initial": 0},
        "checkpoint": {"every": 2},
        "solver": {"deterministic": True},
        "report": {"mean": {"mean": "temperature"}},
        "output": {"fields": []},
    } | more


def stop(lobatto, number=signal.SIGTERM, output="out"):
    """Leaves the checkpoint of a long run of `warming`."""
    with lobatto.start(warming(10**7), stdout=subprocess.DEVNULL, output=output) as process:
        wait_for(lobatto.folder / output / "checkpoint" / "state.bin", process)
        process.send_signal(number)
        process.communicate()


def diverge(lobatto):
    """The source stops being uniform after a few steps, and then takes more iterations than there may be."""
    case = warming(9, solver={"preconditioner": "none", "max_iterations": 1})
    case["materials"][0]["source"] = "t < 4.5 ? 0 : x^2"
    only_error(lobatto.run(case), 3)


def assert_refused(lobatto, case, *arguments, **options):
    before = snapshot(lobatto.output)
    before.pop(".lobatto-lock", None)  # a killed run leaves it
    process = lobatto.run(case, *arguments, **options)
    assert re.search("--restart.*--overwrite", only_error(process, 2)) and process.stdout == ""
    assert snapshot(lobatto.output) == before


@pytest.mark.parametrize(
    "leave", [stop, lambda lobatto: stop(lobatto, signal.SIGKILL), diverge], ids=["stopped", "killed", "diverged"]
)
def test_an_unfinished_run_is_replaced_only_on_request(lobatto, leave):
    leave(lobatto)
    assert_refused(lobatto, Path("input.yaml"), ranks=2)
    assert_refused(lobatto, STEADY | {"mesh": {"file": "absent.msh"}})
    assert_refused(lobatto, STEADY, "--restart")

    state = (lobatto.folder / STATE).read_bytes()
    only_error(lobatto.run(warming(3), "--overwrite", *settings(report__mean__mean="nothing")), 2)
    only_error(lobatto.run(warming(3), "--overwrite", "--restart"), 2)
    assert (lobatto.folder / STATE).read_bytes() == state
    lobatto.solve(warming(3), "--overwrite", ranks=2)
    assert history(lobatto)["mean"] == pytest.approx([0, 1, 2, 3])


def test_overwriting_discards_the_checkpoint_even_if_the_run_then_diverges(lobatto):
    stop(lobatto)
    only_error(lobatto.run(STEADY, "--overwrite", *DIVERGING), 3)
    assert not (lobatto.output / "checkpoint").exists()


def test_a_finished_run_is_simply_replaced(lobatto):
    lobatto.solve(warming(4), ranks=2)
    lobatto.solve(warming(5))
    lobatto.solve(warming(7), "--restart")
    only_error(lobatto.run(STEADY, *DIVERGING), 3)
    assert (lobatto.folder / STATE).exists()
    lobatto.solve(STEADY)
    assert not (lobatto.output / "checkpoint").exists()


@pytest.mark.parametrize("name", ["killed", "radiating", "load-steps", "two-ranks"])
def test_the_unfinished_runs_of_the_release(lobatto, name):
    case = unpack(lobatto, name)
    assert_refused(lobatto, case)
    assert "restart" not in lobatto.run(case, "--overwrite").stdout
    lobatto.solve(case)


def test_a_finished_run_of_the_release_is_simply_replaced(lobatto):
    assert lobatto.solve(unpack(lobatto, "from-zero"), *settings(time__end=0.02))["solver"]["steps"] == 2


def test_a_dry_run_foretells_the_refusal(lobatto):
    stop(lobatto)
    before = snapshot(lobatto.output)
    for flags in [], ["--restart"], ["--overwrite"]:
        process = lobatto.run(warming(3), "--dry-run", *flags)
        assert process.returncode == 0 and ("would be refused" in process.stderr) == (not flags)
    assert snapshot(lobatto.output) == before


def test_a_study_goes_on_from_a_run_that_was_stopped(lobatto):
    options = ["--ranks", "1", "--repeats", "1", "--backend", lobatto.backend, "--output", "out"]
    case = unpack(lobatto, "load-steps")
    stopped = lobatto.output.rename(lobatto.folder / "stopped")
    assert lobatto.execute([PROGRAM, "scale", case, *options]).returncode == 0
    shutil.rmtree(lobatto.output / "ranks-1/run-1")
    stopped.rename(lobatto.output / "ranks-1/run-1")
    assert lobatto.execute([PROGRAM, "scale", case, *options]).returncode == 0
    assert "checkpoint of step 3" in (lobatto.output / "ranks-1/job.log").read_text()


def test_a_folder_of_the_users_may_be_called_checkpoint(lobatto):
    mine = {"state.bin": b"mine", "notes.kept": b"mine too"}
    (lobatto.output / "checkpoint").mkdir(parents=True)
    for name, text in mine.items():
        (lobatto.output / "checkpoint" / name).write_bytes(text)
    lobatto.solve(STEADY)
    assert snapshot(lobatto.output / "checkpoint") == mine
    lobatto.solve(warming(2))
    lobatto.solve(STEADY)
    assert snapshot(lobatto.output / "checkpoint") == {"state.bin.bak": b"mine", "notes.kept": b"mine too"}


def traced(lobatto, case, *arguments, calls, options=(), **more):
    """The process, and the system calls that it made of those kinds."""
    log = lobatto.folder / "calls"
    process = lobatto.run(case, *arguments, wrapper=["strace", "-o", log, "-e", f"trace={calls}", *options], **more)
    return process, re.findall(r"^(\w+)\(.*= (\S+)", log.read_text(), re.M)


@needs_strace
@pytest.mark.parametrize("has_users_file", [False, True])
def test_a_kill_at_any_change_to_the_folder_loses_nothing(lobatto, has_users_file):
    """A finished run is extended. LOBATTO_CONFORMANCE=all tries every call, and not just a few."""
    case = warming(5, output={"every": 2, "samples": {"line": {"from": [0], "to": [1], "count": 2}}})
    lobatto.solve(case, *settings(time__end=2), output="begun")
    if has_users_file:
        (lobatto.folder / "begun" / "notes.txt").write_text("mine")
    changes = "/^(rename|link|symlink|unlink|mkdir|rmdir|fsync|truncate|pwrite)"

    def extend(*options):
        shutil.rmtree(lobatto.output, ignore_errors=True)
        shutil.copytree(lobatto.folder / "begun", lobatto.output)
        return traced(lobatto, case, "--restart", calls=changes, options=options)

    names = [name for name, _ in extend()[1]]
    old, new = results(lobatto, "begun"), results(lobatto, "out")
    assert history(lobatto)["mean"] == pytest.approx(range(6))
    moments = [(name, names[: index + 1].count(name)) for index, name in enumerate(names)]
    for name, count in moments if EVERYTHING else random.Random(3).sample(moments, 6):
        assert extend("-e", f"inject={name}:signal=SIGKILL:when={count}")[0].returncode == -signal.SIGKILL
        assert results(lobatto, "out") in (old, new)
        lobatto.solve(case, "--restart")
        assert results(lobatto, "out") == new
        assert [path.name for path in lobatto.folder.rglob(".*")] == [".lobatto-files"] * 2
        assert not list(lobatto.output.rglob("*.partial"))


@needs_strace
def test_the_draft_of_a_killed_checkpoint_is_removed_and_a_file_like_it_is_not(lobatto):
    lobatto.solve(warming(2))
    folder = lobatto.output / "checkpoint"
    for name in ["state.bin.partial", "state.bin.mine.partial"]:  # format 1 had the first
        (folder / name).write_text("begun")
    kill = ["-e", "inject=fsync:signal=SIGKILL:when=2"]  # after that of the series log
    for _ in range(2):
        traced(lobatto, warming(4), "--restart", calls="fsync", options=kill)
        assert len(list(folder.glob("*.partial"))) == 2
    lobatto.solve(warming(4), "--restart")
    assert [path.name for path in folder.glob("*.partial")] == ["state.bin.mine.partial"]


@needs_strace
def test_checkpoints_at_every_step_cost_in_proportion_to_their_number(lobatto):
    def cost(steps):
        """The calls, and the bytes that are written or listed."""
        output = {"samples": {"line": {"from": [0], "to": [1], "count": 2}}}
        case = warming(steps, output=output, checkpoint={"every": 1})
        process, calls = traced(lobatto, case, calls="%file,pwrite64,getdents64", output=str(steps))
        assert process.returncode == 0, process.stderr
        sizes = [sum(int(size) for name, size in calls if name == kind) for kind in ("pwrite64", "getdents64")]
        return len(calls), *sizes

    for few, more, many in zip(cost(10), cost(60), cost(110)):
        assert many - more < 1.1 * (more - few)


BAR = "*NODE\n1,0\n2,0.5\n3,1\n*ELEMENT,TYPE=T3D2\n1,1,2\n2,2,3\n"


def reading(lobatto, role, name):
    """A case that reads the file `name` in that role, and writes every kind of result."""
    case = warming(2, output={"matrix": True, "samples": {"line": {"from": [0], "to": [1], "count": 2}}})
    text = "x,power\n0.3,1\n"
    if role == "samples":
        case["output"]["samples"]["gauges"] = {"file": name}
    elif role == "points":
        case["points"] = [{"file": name}]
    elif role == "case":
        text, case = json.dumps(case), Path(name)
    else:
        (lobatto.folder / "bar.inp").write_text(f"*INCLUDE,INPUT={name}\n")
        text, case["mesh"] = BAR, {"file": "bar.inp" if role == "include" else name}
    (lobatto.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (lobatto.folder / name).write_text(text)
    return lobatto.write(case)


def assert_input_spared(lobatto, case, *arguments, **options):
    before = snapshot(lobatto.folder)
    assert "would replace an input" in only_error(lobatto.run(case, *arguments, **options), 2)
    assert snapshot(lobatto.folder) == before


def test_no_file_that_a_run_writes_may_be_an_input(lobatto):
    lobatto.solve(reading(lobatto, "samples", "elsewhere.csv"))
    names = [name for name, text in snapshot(lobatto.output).items() if text and name != "case.yaml"]
    assert {"gauges.csv", "matrix.mtx", "solution.pvd", "checkpoint/state.bin"} < set(names)
    for name in [*names, ".lobatto-staging/points.csv"]:
        shutil.rmtree(lobatto.output)
        assert_input_spared(lobatto, reading(lobatto, "samples", f"out/{name}"))


@pytest.mark.parametrize("role", ["case", "mesh", "include", "points", "samples"])
def test_every_kind_of_input_is_spared(lobatto, role):
    assert_input_spared(lobatto, reading(lobatto, role, "line.csv"), "--overwrite", output=".", ranks=2)
    case = reading(lobatto, role, "harmless.txt")
    for _ in range(2):
        assert lobatto.solve(case, output=".")["solver"]["steps"] == 2


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("is_named_outside", [False, True])
def test_an_input_is_known_through_links(lobatto, link, is_named_outside):
    case = reading(lobatto, "points", "heaters.csv")
    outside, inside = lobatto.folder / "heaters.csv", lobatto.output / "history.csv"
    lobatto.output.mkdir()
    (lobatto.folder / "alias").symlink_to("out")
    link(*((outside.rename(inside), outside) if is_named_outside else (outside, inside)))
    assert_input_spared(lobatto, case, output="alias")


def test_an_earlier_result_may_be_an_input_only_of_a_run_in_another_folder(lobatto):
    def sampled_at(file):
        return lobatto.write(STEADY | {"output": {"samples": {"again": {"file": file}}}})

    lobatto.solve(STEADY | {"output": {"samples": {"line": {"from": [0], "to": [1], "count": 2}}}})
    assert_input_spared(lobatto, sampled_at("out/line.csv"))
    only_error(lobatto.run(STEADY, *DIVERGING), 3)
    assert_input_spared(lobatto, lobatto.output / "earlier-results" / "case.yaml")
    assert_input_spared(lobatto, sampled_at("out/earlier-results/line.csv"))
    lobatto.solve(sampled_at("out/earlier-results/line.csv"), output="another")


JOB = ["--slurm", "generic-cpu", "--no-submit"]


def test_a_job_replaces_none_of_the_users_files(lobatto):
    for name in "job.sbatch", "bind-gpu", "job-case.yaml":
        (lobatto.folder / name).write_text("mine")
    for degree in 1, 2:
        assert lobatto.run(STEADY, *JOB, *settings(degree=degree), output=".").returncode == 0
    assert [file.read_text() for file in lobatto.folder.glob("*.bak*")] == ["mine"] * 3

    edited = (lobatto.folder / "job.sbatch").read_text().replace("--requeue", "--no-requeue")
    (lobatto.folder / "job.sbatch").write_text(edited)
    assert lobatto.run(Path("job-case.yaml"), *JOB, output=".").returncode == 0
    assert (lobatto.folder / "job.sbatch.bak2").read_text() == edited
    assert_input_spared(lobatto, Path("job-case.yaml"), *JOB, *settings(degree=3), output=".")


def sampling(name):
    return STEADY | {"output": {"samples": {name: {"from": [0], "to": [1]}}}}


@pytest.mark.parametrize("name, kept", [("probe", "probe.csv.bak"), ("other", "probe.csv")])
def test_a_result_that_the_user_has_changed_is_kept(lobatto, name, kept):
    lobatto.solve(sampling("probe"))
    file = lobatto.output / "probe.csv"
    edited = file.read_text().replace("0.5", "0.7")
    file.write_text(edited)
    lobatto.solve(sampling(name))
    assert (lobatto.output / kept).read_text() == edited


@pytest.mark.parametrize("is_released", [False, True])
def test_a_copied_folder_still_knows_its_results(lobatto, is_released):
    unpack(lobatto, "steady") if is_released else lobatto.solve(sampling("probe"))
    for second, file in enumerate(sorted(lobatto.output.iterdir())):
        os.utime(file, (1e9 + 2 * second,) * 2)
    lobatto.solve(STEADY)
    assert not [*lobatto.output.glob("*.bak"), *lobatto.output.glob("probe*"), *lobatto.output.glob("*completed*")]


def test_a_changed_result_of_the_first_release_is_kept(lobatto):
    unpack(lobatto, "steady")
    for file in lobatto.output.iterdir():
        os.utime(file, (1e9, 1e9))
    (lobatto.output / "summary.json").write_text("mine")
    lobatto.solve(STEADY)
    assert (lobatto.output / "summary.json.bak").read_text() == "mine"
