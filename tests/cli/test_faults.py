"""Whatever the analysis, a fault ends in one message and the right status, and earlier results stay whole."""

import copy
import os
import re
import resource
import signal

import pytest
from cases import poisson
from runner import CONFIGS, PROGRAM, on_rank, needs_plain_memory, only_error, settings, snapshot
from solids import STEEL

BOX = {"box": {"cells": [4, 3, 3]}}
HEAT = {"conductivity": 1, "source": 1, "density": 1, "specific_heat": 1}
COOLED = {"physics": "heat", "boundaries": [{"groups": "xmin", "temperature": 0}]}
CLAMPED = {"boundaries": [{"groups": "xmin", "displacement": [0, 0, 0]}], "materials": [STEEL | {"density": 1}]}
LOADED = CLAMPED | {"materials": [STEEL | {"body_force": [0, 0, 1]}]}

# A case, and the key of its material that may be given a bad expression.
STUDIES = {
    "nonlinear": (COOLED | {"materials": [HEAT | {"conductivity": "1 + T"}]}, "source"),
    "transient": (
        COOLED | {"analysis": "transient", "materials": [HEAT], "time": {"end": 1, "step": 0.5, "initial": 0}},
        "density",
    ),
    "points": (COOLED | {"materials": [HEAT], "points": [{"at": [0.9, 0.5, 0.5], "conductance": 2}]}, "conductivity"),
    "elasticity": (LOADED | {"physics": "elasticity"}, "young"),
    "hyperelasticity": (LOADED | {"physics": "hyperelasticity"}, "young"),
    "modal": (CLAMPED | {"physics": "elasticity", "analysis": "modal", "modes": {"count": 2}}, "density"),
    "maxwell": (
        {
            "physics": "maxwell",
            "materials": [{"permeability": 1, "reaction": 1, "current_density": [0, 0, 1]}],
            "boundaries": [{"groups": "boundary", "tangential": [0, 0, 0]}],
        },
        "permeability",
    ),
}

EVERYTHING = os.environ.get("LOBATTO_CONFORMANCE") == "all"


def study(name):
    return copy.deepcopy(STUDIES[name][0]) | {"mesh": BOX, "degree": 2}


@pytest.fixture
def earlier(lobatto):
    """The results that are in the folder before the fault."""
    lobatto.solve(poisson({"box": {"cells": [2]}}, 1), backend="cpu/ref")
    return snapshot(lobatto.output)


def limited(limit, size):
    return lambda: resource.setrlimit(limit, (size, size))


def with_one_rank_limited(lobatto, case, limit, rank=2):
    """That one of three ranks runs under this `ulimit`."""
    return lobatto.command(case, backend="cpu/ref", ranks=3, wrapper=on_rank(rank, f"ulimit {limit}"))


def print_to_a_full_disk():
    os.dup2(os.open("/dev/full", os.O_WRONLY), 1)


def print_to_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, 1)


@pytest.mark.parametrize(
    "arguments",
    [
        ["schema"],
        ["mesh", CONFIGS / "heat-sink.msh", "--json"],
        ["run", CONFIGS / "heat-sink.yaml", "--dry-run", "--json", "--backend", "cpu/ref"],
        ["bench", "--bp", "1", "--degree", "1", "--dofs", "10", "--json", "--backend", "cpu/ref"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_printed_result_that_is_cut_short_is_an_error(lobatto, arguments):
    process = lobatto.execute([PROGRAM, *arguments], print_to_a_full_disk)
    assert "cannot write to standard output: No space left" in only_error(process, 4)


@pytest.mark.parametrize("spoil_the_log", [print_to_a_full_disk, print_to_a_closed_pipe])
def test_a_run_outlives_its_log(lobatto, spoil_the_log):
    process = lobatto.run(study("transient"), backend="cpu/ref", before_start=spoil_the_log)
    assert process.returncode == 0, process.stderr
    assert "the log is cut short" in process.stderr
    assert lobatto.summary()["status"] == "converged"


@pytest.mark.parametrize("name", STUDIES)
def test_a_full_disk(lobatto, earlier, name):
    process = lobatto.run(study(name), backend="cpu/ref", before_start=limited(resource.RLIMIT_FSIZE, 4000))
    assert "cannot write" in only_error(process, 4)
    assert snapshot(lobatto.output) == earlier


@pytest.mark.parametrize("name", STUDIES)
def test_an_expression_that_is_not_a_number_on_one_rank(lobatto, earlier, name):
    case, key = study(name), STUDIES[name][1]
    case["materials"][0][key] = "1 + sqrt(2.5 - x - y - z)"
    message = only_error(lobatto.run(case, ranks=2), 2)
    assert key in message
    assert sum(map(float, re.search(r" at \(([^)]+)\)", message).group(1).split(","))) > 2.5
    assert snapshot(lobatto.output) == earlier


@pytest.mark.parametrize("name", STUDIES)
def test_divergence(lobatto, earlier, name):
    process = lobatto.run(study(name), *settings(solver__max_iterations=1, solver__preconditioner="jacobi"))
    assert "max_iterations" in only_error(process, 3)
    assert lobatto.summary()["status"] == "diverged"
    assert snapshot(lobatto.output / "earlier-results") == earlier


def test_a_load_that_stops_being_a_number_in_time(lobatto, earlier):
    case = study("transient")
    case["materials"][0]["source"] = "sqrt(0.7 - t)"
    process = lobatto.run(case)
    assert re.search(r"t = 0\.[7-9].* source .* at \(", only_error(process, 2))
    assert snapshot(lobatto.output) == earlier


@needs_plain_memory
@pytest.mark.parametrize("name", STUDIES if EVERYTHING else ["transient", "elasticity"])
def test_host_memory_runs_out(lobatto, earlier, name):
    case = study(name) | {"mesh": {"box": {"cells": [22, 22, 22]}}, "degree": 6}
    process = lobatto.run(case, backend="cpu/ref", before_start=limited(resource.RLIMIT_DATA, 200 << 20))
    assert "memory" in only_error(process, 4)
    assert snapshot(lobatto.output) == earlier


@needs_plain_memory
def test_host_memory_runs_out_wherever_it_may(lobatto, earlier):
    """As the limit rises, our own code, OpenBLAS and hypre each come to be the one that fails."""
    case = poisson({"box": {"cells": [6, 6, 6]}}, 4) | {"solver": {"preconditioner": "amg"}}
    for megabytes in range(100, 1000, 5):
        process = lobatto.run(case, backend="cpu/ref", before_start=limited(resource.RLIMIT_DATA, megabytes << 20))
        if process.returncode == 0:
            break
        assert "out of host memory" in only_error(process, 4)
        assert earlier.items() <= snapshot(lobatto.output).items()
    assert process.returncode == 0 and megabytes > 100


@pytest.mark.parametrize("name", STUDIES)
def test_device_memory_runs_out(standin, name):
    standin.variables["HIP_STANDIN_MEMORY"] = "20000"
    assert "memory" in only_error(standin.run(study(name)), 4)
    assert not standin.output.exists()


def test_one_rank_alone_cannot_write(lobatto, earlier):
    """The first rank writes the samples of all. The limit leaves room for MPI's shared memory."""
    line = {"from": [0, 0, 0], "to": [1, 1, 1], "count": 49_000}
    case = study("nonlinear") | {"output": {"samples": {"line": line}}}
    assert "line.csv" in only_error(lobatto.execute(with_one_rank_limited(lobatto, case, "-f 9000", rank=0)), 4)
    assert snapshot(lobatto.output) == earlier


@needs_plain_memory
@pytest.mark.skipif(not EVERYTHING, reason="the others wait for it for 20 s")
def test_one_rank_alone_runs_out_of_memory(lobatto, earlier):
    case = study("elasticity") | {"mesh": {"box": {"cells": [20, 20, 20]}}, "degree": 6}
    assert "memory" in only_error(lobatto.execute(with_one_rank_limited(lobatto, case, "-d 200000")), 4)
    assert earlier.items() <= snapshot(lobatto.output).items()


def test_an_unwritable_folder_is_found_before_any_work(lobatto):
    (lobatto.folder / "file").touch()
    process = lobatto.run(study("transient"), output="file/out", ranks=2)
    assert "--output" in only_error(process, 2)
    assert process.stdout == ""


def test_a_blocked_checkpoint_folder_is_found_before_the_first_step(lobatto):
    lobatto.output.mkdir()
    (lobatto.output / "checkpoint").touch()
    assert "checkpoints go here" in only_error(lobatto.run(study("transient")), 2)


def test_a_second_run_does_not_disturb_the_first(lobatto):
    case = study("transient") | {"output": {"samples": {"line": {"from": [0, 0, 0], "to": [1, 1, 1], "count": 3}}}}
    case["time"]["step"] = 0.05
    with lobatto.start(case) as first:
        first.stdout.readline()
        first.send_signal(signal.SIGSTOP)
        second = lobatto.run(case, *settings(degree=1))
        first.send_signal(signal.SIGCONT)
        first.communicate()
    assert "another run" in only_error(second, 2)
    assert (first.returncode, lobatto.summary()["degree"]) == (0, 2)
    assert len((lobatto.output / "line.csv").read_text().splitlines()) == 1 + 3 * 21


def test_a_run_without_a_launcher_needs_no_scratch_folder_of_mpi(lobatto):
    """Runs side by side would share that folder, and remove it under each other."""
    (lobatto.folder / "file").touch()
    lobatto.variables["OMPI_MCA_orte_tmpdir_base"] = str(lobatto.folder / "file")
    assert lobatto.solve(poisson(BOX, 1))["ranks"] == 1


def test_a_kernel_cache_that_is_shared_and_then_damaged(lobatto):
    cache = lobatto.folder / "cache"
    lobatto.variables["LOBATTO_CACHE_DIR"] = str(cache)
    case = poisson({"box": {"cells": [4]}}, 1) | {"report": {"top": {"max": "temperature"}}}
    case = lobatto.write(case | {"solver": {"preconditioner": "none"}})
    for process in [lobatto.start(case, backend="cpu", output=name) for name in "ab"]:
        assert process.communicate()[1] == ""
    entries = sorted(path for path in cache.rglob("*") if path.is_file())
    assert entries
    for number, path in enumerate(entries):
        whole = path.read_bytes()
        middle = len(whole) // 2
        path.write_bytes(whole[:middle] + (b"\xff" * 64 + whole[middle + 64:] if number % 2 == 0 else b""))
    lobatto.solve(case, backend="cpu", output="c")
    assert [lobatto.summary(name)["report"]["top"] for name in "abc"] == pytest.approx([0.125] * 3)
