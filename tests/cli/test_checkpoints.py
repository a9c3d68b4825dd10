"""Runs that are stopped, killed and restarted. LOBATTO_CONFORMANCE=all kills each at 50 moments, not 2."""

import csv
import json
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from cases import box
from rubbers import NEO, body
from runner import history, only_error, settings
from test_hyperelastic import clamp
from thermal import everything

EVERYTHING = os.environ.get("LOBATTO_CONFORMANCE") == "all"
STATE = "out/checkpoint/state.bin"


def long_case(folder, **steps):
    """Its steps are adaptive, and its preconditioner is set up again on the way."""
    case = everything(folder, "tri", 3)
    case["mesh"]["refine"] = 1
    case["time"] = {"end": 1.5, "initial": 1} | (steps or {"tolerance": 1e-3})
    case["solver"] = {"deterministic": True}
    case["output"] = {"every": 4, "samples": {"line": {"from": [0, 0.3], "to": [0.4, 0.3], "count": 3}}}
    return case | {"checkpoint": {"every": 3}}


def ramped(case):
    """Steps follow curved data to a part of their size over the whole run, so they depend on time.end. Straight data
    leave them the same, and a run whose end is changed can be compared closely with one that had that end at once."""
    case["materials"][0]["source"] = "10 * t * exp(-T)"
    case["boundaries"][3]["convection"]["ambient"] = "1 - t / 2"
    return case


def bent_block(folder):
    """In load steps. Its samples come from a file."""
    (folder / "gauges.csv").write_text("name,x,y\nroot,0.03,0.4\ntip,0.97,0.1\n")
    boundaries = [clamp("strain"), {"groups": "xmax", "force": [0, -0.05]}]
    case = body(box(3, 2, upper=[1, 0.5]), NEO, boundaries, "strain", held={"reaction": "xmin"})
    output = {"fields": ["displacement"], "every": 2, "samples": {"gauges": {"file": "gauges.csv"}}}
    return case | {"solver": {"load_steps": 7, "deterministic": True}, "output": output, "checkpoint": {"every": 3}}


def results(lobatto, output):
    """The bytes of every result but the summary, and that one's answers."""
    files = {file.name: file.read_bytes() for file in (lobatto.folder / output).glob("[!.]*") if file.is_file()}
    summary = lobatto.summary(output)
    return files | {"summary.json": (summary["report"], summary["solver"])}


def wait_for(file, process):
    while not file.exists():
        assert process.poll() is None
        time.sleep(0.002)


def kill_after(lobatto, case, seconds, victim, ranks, backend):
    """Restarts the run, and kills one rank that long after it has its folder. False if it finished first."""
    begun, pids = lobatto.output / ".lobatto-staging" / "case.yaml", lobatto.folder / "pids"
    begun.unlink(missing_ok=True)
    pids.write_text("")
    options = {"ranks": ranks, "backend": backend, "wrapper": ["sh", "-c", 'echo $$ >>pids; exec "$@"', "sh"]}
    with lobatto.start(case, "--restart", stdout=subprocess.DEVNULL, **options) as process:
        while process.poll() is None and not begun.exists():
            time.sleep(0.002)
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(int(pids.read_text().split()[victim]), signal.SIGKILL)
        messages = process.communicate()[1]
    assert ": error: " not in messages
    return process.returncode != 0


def killed_runs(lobatto, case, setups):
    """Yields whenever a run that was killed has been finished. Each start takes its ranks and backend from `setups`.
    A moment is a random part of the time that the whole run's steps and output took. Runs are killed twice in a row,
    so that restarts are killed too."""
    phases = lobatto.summary("whole")["seconds"]
    seconds = phases["setup"] + phases["solve"] + phases["output"]
    chance, kills = random.Random(9), 0
    while kills < (50 if EVERYTHING else 2):
        shutil.rmtree(lobatto.output, ignore_errors=True)
        *doomed, (ranks, backend) = chance.sample(setups, 3) if len(setups) > 1 else setups * 3
        for setup in doomed:
            kills += kill_after(lobatto, case, chance.random() * seconds, chance.randrange(setup[0]), *setup)
        lobatto.solve(case, "--restart", ranks=ranks, backend=backend)
        yield


def on_request(*values):
    return pytest.param(*values, marks=pytest.mark.skipif(not EVERYTHING, reason="for LOBATTO_CONFORMANCE=all"))


@pytest.mark.parametrize(
    "make_case, ranks",
    [(long_case, 1), on_request(long_case, 3), on_request(bent_block, 1), (bent_block, 2)],
)
def test_killed_runs_end_in_the_same_bits(lobatto, make_case, ranks):
    case = make_case(lobatto.folder)
    lobatto.solve(case, output="whole", ranks=ranks)
    for _ in killed_runs(lobatto, case, [(ranks, lobatto.backend)]):
        assert results(lobatto, "out") == results(lobatto, "whole")


def assert_same_series(lobatto, tolerance):
    """As in `whole`: the history, the samples, and the frames, whose files must all be there."""
    tables = sorted((lobatto.folder / "whole").glob("*.csv"))
    assert len(tables) == 2
    for table in tables:
        expected, found = (csv.reader(file.read_text().splitlines()) for file in (table, lobatto.output / table.name))
        for (name, *wanted), (title, *column) in zip(zip(*expected), zip(*found), strict=True):
            if name != "name":
                wanted, column = list(map(float, wanted)), list(map(float, column))
                wanted = pytest.approx(wanted, rel=tolerance, abs=tolerance / 100)
            assert (title, column) == (name, wanted)
    series = (lobatto.output / "solution.pvd").read_text()
    assert series == (lobatto.folder / "whole" / "solution.pvd").read_text()
    for frame in ElementTree.fromstring(series).iter("DataSet"):
        pieces = [piece.get("Source") for piece in ElementTree.parse(lobatto.output / frame.get("file")).iter("Piece")]
        assert pieces and all((lobatto.output / piece).exists() for piece in pieces)


def fixed_steps(folder):
    return long_case(folder, step=0.125)


@pytest.mark.parametrize("make_case", [on_request(fixed_steps), bent_block])
def test_killed_runs_go_on_with_other_ranks_and_backends(lobatto, make_case):
    case = make_case(lobatto.folder)
    del case["solver"]["deterministic"]
    backends = [lobatto.backend, "cpu"] if EVERYTHING else [lobatto.backend]  # compiling takes long
    for backend in backends[1:]:
        lobatto.solve(case, backend=backend)  # or every kill would fall while it compiles
    lobatto.solve(case, output="whole", ranks=2)
    for _ in killed_runs(lobatto, case, [(ranks, backend) for ranks in (1, 2, 3) for backend in backends]):
        assert_same_series(lobatto, 1e-6)


@pytest.mark.parametrize("number, ranks, later_ranks", [(signal.SIGTERM, 1, 3), (signal.SIGUSR1, 2, 1)])
def test_a_signal_stops_the_run_and_any_ranks_go_on(lobatto, number, ranks, later_ranks):
    case = ramped(long_case(lobatto.folder, step=0.05))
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
    assert_same_series(lobatto, 1e-6)
    assert not (lobatto.output / "checkpoint").exists()


def test_a_finished_run_can_be_extended_on_another_backend(fast_lobatto):
    case = ramped(everything(fast_lobatto.folder, "quad")) | {"checkpoint": {"minutes": 60}}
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
        (state[:16] + b"\3" + state[17:], "format 3"),
        (state[:200] + bytes([state[200] ^ 1]) + state[201:], "checksum of its header"),
        (state[:-3] + bytes([state[-3] ^ 1]) + state[-2:], "checksum of its values"),
    ]:
        (lobatto.folder / STATE).write_bytes(damaged)
        assert words in refusal()
    (lobatto.folder / STATE).write_bytes(state)
    (lobatto.output / "checkpoint" / "solution-000001.pvtu.kept").unlink()
    assert "missing" in refusal()
    assert results(lobatto, "out") == before


def test_point_files_may_move_but_not_change(lobatto):
    home = lobatto.folder / "home"
    home.mkdir()
    case = ramped(everything(home, "quad")) | {"checkpoint": {"every": 1}, "points": [{"file": "heaters.csv"}]}
    case["output"] = {"every": 2, "samples": {"gauges": {"file": "gauges.csv"}}}
    files = {"heaters.csv": "x,y,power\n0.2,0.2,1\n", "gauges.csv": "x,y\n0.3,0.3\n", "case.yaml": json.dumps(case)}
    for name, text in files.items():
        (home / name).write_text(text)
    lobatto.solve(home / "case.yaml", output="whole")
    lobatto.solve(home / "case.yaml", *settings(time__end=0.2))
    moved = home.rename(lobatto.folder / "moved")
    for name, key in {"heaters.csv": "points", "gauges.csv": "output.samples"}.items():
        (moved / name).write_text(files[name].replace("\n0.", "\n0.1"))
        message = only_error(lobatto.run(moved / "case.yaml", "--restart"), 2)
        assert f"`{key}` has changed, or a file that it names" in message
        (moved / name).write_text(files[name])
    assert "checkpoint of step 2" in lobatto.run(moved / "case.yaml", "--restart").stdout
    assert_same_series(lobatto, 1e-6)


def test_a_pipe_of_points_is_known_by_its_name(lobatto):
    def run(pipe, *options):
        os.mkfifo(pipe)
        with subprocess.Popen(["sh", "-c", 'printf "x,y,power\\n0.2,0.2,1\\n" > "$0"', pipe]) as feeder:
            process = lobatto.run(case | {"points": [{"file": str(pipe)}]}, *options)
            feeder.kill()
        pipe.unlink()
        return process

    case = everything(lobatto.folder, "quad") | {"checkpoint": {"every": 1}}
    assert run(lobatto.folder / "first", *settings(time__end=0.2)).returncode == 0
    assert "`points` has changed" in only_error(run(lobatto.folder / "second", "--restart"), 2)
    assert "checkpoint of step 2" in run(lobatto.folder / "first", "--restart").stdout
