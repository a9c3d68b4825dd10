"""Runs that are stopped, killed and restarted. LOBATTO_CONFORMANCE=all kills one at 50 moments instead of 4."""

import os
import random
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest
from runner import history, only_error, settings
from thermal import everything

STATE = "out/checkpoint/state.bin"


def long_case(folder, **steps):
    """Its steps are adaptive, and its preconditioner is set up again on the way."""
    case = everything(folder, "tri", 3)
    case["mesh"]["refine"] = 1
    case["time"] = {"end": 1.5, "initial": 1} | (steps or {"tolerance": 1e-3})
    case["solver"] = {"deterministic": True}
    case["output"] = {"every": 4, "samples": {"line": {"from": [0, 0.3], "to": [0.4, 0.3], "count": 3}}}
    return case | {"checkpoint": {"every": 3}}


def results(lobatto, output):
    """The bytes of every result but the summary, and that one's answers."""
    files = {file.name: file.read_bytes() for file in (lobatto.folder / output).glob("[!.]*") if file.is_file()}
    summary = lobatto.summary(output)
    return files | {"summary.json": (summary["report"], summary["solver"])}


def wait_for(file, process):
    while not file.exists():
        assert process.poll() is None
        time.sleep(0.002)


def test_killed_runs_end_in_the_same_bits(lobatto):
    """A moment is a random part of the time that the steps and the output take. Runs are killed twice in a row, so
    that restarts are killed too."""
    case = long_case(lobatto.folder)
    lobatto.solve(case, output="whole")
    expected = results(lobatto, "whole")
    seconds = lobatto.summary("whole")["seconds"]
    moments, kills = random.Random(9), 0
    while kills < (50 if os.environ.get("LOBATTO_CONFORMANCE") == "all" else 4):
        lobatto.execute(["rm", "-r", "out"])
        for _ in range(2):
            lobatto.execute(["rm", "-f", "out/.lobatto-staging/case.yaml"])
            with lobatto.start(case, "--restart", stdout=subprocess.DEVNULL) as process:
                while process.poll() is None and not (lobatto.output / ".lobatto-staging" / "case.yaml").exists():
                    time.sleep(0.002)
                time.sleep(moments.random() * (seconds["setup"] + seconds["solve"] + seconds["output"]))
                process.kill()
                kills += process.wait() == -signal.SIGKILL
        lobatto.solve(case, "--restart")
        assert results(lobatto, "out") == expected


@pytest.mark.parametrize("number, ranks, later_ranks", [(signal.SIGTERM, 1, 3), (signal.SIGUSR1, 2, 1)])
def test_a_signal_stops_the_run_and_any_ranks_go_on(lobatto, number, ranks, later_ranks):
    case = long_case(lobatto.folder, step=0.05)
    del case["checkpoint"]
    with lobatto.start(case, *settings(time__end=1e4), ranks=ranks, stdout=subprocess.DEVNULL) as process:
        wait_for(lobatto.output / ".lobatto-staging" / "solution-000004.pvtu", process)
        process.send_signal(number)
        assert process.wait() == 5 and "--restart" in process.stderr.read()
    summary = lobatto.summary()
    assert summary["status"] == "interrupted" and history(lobatto)["step"][-1] == summary["solver"]["steps"]

    steps = summary["solver"]["steps"] + 5
    case["time"]["end"] = round(0.05 * steps, 2)
    lobatto.solve(case, output="whole")
    assert lobatto.solve(case, "--restart", ranks=later_ranks)["solver"]["steps"] == steps
    for name, column in history(lobatto, "whole").items():
        assert history(lobatto)[name] == pytest.approx(column, rel=1e-6)
    series = [(lobatto.folder / output / "solution.pvd").read_text() for output in ("out", "whole")]
    assert series[0] == series[1]
    for frame in ElementTree.fromstring(series[0]).iter("DataSet"):
        assert (lobatto.output / frame.get("file")).exists()
    assert not (lobatto.output / "checkpoint").exists()


def test_a_finished_run_can_be_extended_on_another_backend(fast_lobatto):
    case = everything(fast_lobatto.folder, "quad") | {"checkpoint": {"minutes": 60}}
    expected = fast_lobatto.solve(case, backend="cpu/ref", output="whole")
    fast_lobatto.solve(case, *settings(time__end=0.2), backend="cpu/ref", ranks=2)
    process = fast_lobatto.run(case, "--restart")
    assert "checkpoint of step 2" in process.stdout
    assert fast_lobatto.summary()["report"] == pytest.approx(expected["report"], rel=1e-9)
    assert history(fast_lobatto)["step"] == [0, 1, 2, 3]


def test_another_problem_or_a_damaged_file_is_refused(lobatto):
    case = everything(lobatto.folder, "quad") | {"checkpoint": {"every": 1}, "output": {}}
    lobatto.solve(case)
    before = results(lobatto, "out")

    def refusal(**changes):
        return only_error(lobatto.run(case, "--restart", *settings(**changes)), 2)

    assert "another mesh" in refusal(mesh__scale=1.000001)
    assert "degree 2, and the case has degree 3" in refusal(degree=3)
    assert "`materials` has changed" in refusal(materials__1__conductivity=3)
    assert "after time.end" in refusal(time__end=0.2)
    state = (lobatto.folder / STATE).read_bytes()
    for damaged, words in [
        (state[:-8], "size is wrong"),
        (state[:16] + b"\2" + state[17:], "format 2"),
        (state[:200] + bytes([state[200] ^ 1]) + state[201:], "checksum of its header"),
        (state[:-3] + bytes([state[-3] ^ 1]) + state[-2:], "checksum of its values"),
    ]:
        (lobatto.folder / STATE).write_bytes(damaged)
        assert words in refusal()
    (lobatto.folder / STATE).write_bytes(state)
    (lobatto.output / "checkpoint" / "solution-000001.pvtu.kept").unlink()
    assert "missing" in refusal()
    assert results(lobatto, "out") == before
