"""Runs on several ranks whose output folder passes for an NFS mount (tests/nfs_standin), with each rank a client."""

import os
import re
from collections import defaultdict
from pathlib import Path

import pytest
from runner import STANDIN, Runner, csv_rows, history, only_error, snapshot
from test_lost_work import warming

ESTIMATES = False

LIBRARY = STANDIN / "libnfs_standin.so"
pytestmark = pytest.mark.skipif(not LIBRARY.exists(), reason=f"the NFS stand-in is not in {STANDIN}")

PAGE = 1 << 16  # the largest that Linux has
MIB = 1 << 20
# Open MPI has two implementations of MPI-IO. MPICH has ROMIO alone, and ignores the variable.
BOTH = pytest.mark.parametrize("mpi_io", ["ompio", "^ompio"], ids=["ompio", "romio"])


def large(steps: int) -> dict:
    """Its checkpoint has 4.4 MB, which two ranks write."""
    bar = {"mesh": {"box": {"cells": [110_000], "upper": [110_000]}}, "degree": 1}
    return warming(steps, checkpoint={"every": 1}, **bar)


def mount(lobatto: Runner, mpi_io: str = "ompio", output: str = "out", **more: object) -> list[str]:
    """The wrapper that puts the ranks, and not their launcher, on the mount."""
    lobatto.variables["OMPI_MCA_io"] = mpi_io
    values = {"folder": lobatto.folder.resolve() / output, "log": lobatto.folder / "writes"} | more
    preload = os.pathsep.join(filter(None, [os.environ.get("LD_PRELOAD"), str(LIBRARY)]))
    return ["env", f"LD_PRELOAD={preload}", *(f"NFS_STANDIN_{name.upper()}={value}" for name, value in values.items())]


def writers(lobatto: Runner) -> dict[str, dict[int, set[str]]]:
    """The processes that wrote to each page of each file, by the file's name."""
    files: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for line in (lobatto.folder / "writes").read_text().splitlines():
        process, position, count, path = line.split(" ", 3)
        for page in range(int(position) // PAGE, (int(position) + int(count) - 1) // PAGE + 1):
            files[Path(path).name][page].add(process)
    return files


def writer_counts(lobatto: Runner, pattern: str) -> list[int]:
    """How many processes wrote each file with such a name."""
    return [len(set().union(*pages.values())) for name, pages in writers(lobatto).items() if re.match(pattern, name)]


DRAFT = r"state\.bin.*\.partial$"


def assert_goes_on(lobatto: Runner, step: int, output: str = "out") -> None:
    process = lobatto.run(large(step + 1), "--restart", output=output)
    assert f"checkpoint of step {step}\n" in process.stdout, process.stderr
    assert history(lobatto, output)["mean"] == pytest.approx(range(step + 2))


@BOTH
def test_no_two_ranks_write_one_page_of_a_checkpoint(lobatto: Runner, mpi_io: str) -> None:
    """The folder's name has a colon, which ROMIO would take for a prefix, and is too long for ompio."""
    output = "12:30/" + "long" * 60
    lobatto.solve(large(2), ranks=3, output=output, wrapper=mount(lobatto, mpi_io, output))
    shared = [(name, page) for name, pages in writers(lobatto).items() for page in pages if len(pages[page]) > 1]
    assert shared == []
    assert writer_counts(lobatto, DRAFT) == [2, 2]  # a client may remember a name, so each checkpoint needs a new one
    assert_goes_on(lobatto, 2, output)


def test_every_other_file_has_one_writer(lobatto: Runner) -> None:
    """A client that has cached a file's size or last page would not see what another appends."""
    count = 40_000  # each rank has some of the points
    line = {"from": [0], "to": [1], "count": count}
    case = warming(2, output={"every": 2, "matrix": True, "fields": ["temperature"], "samples": {"line": line}})
    lobatto.variables["LOBATTO_OUTPUT_FILES"] = "2"
    lobatto.solve(case, ranks=3, wrapper=mount(lobatto))
    assert {"line.csv", "matrix.mtx", "solution-000002_0000.vtu", "solution-000002_0001.vtu"} < set(writers(lobatto))
    assert [name for name in writers(lobatto) if writer_counts(lobatto, re.escape(name) + "$") != [1]] == []
    rows = csv_rows(lobatto.output / "line.csv")
    assert [round(row["x"] * (count - 1)) for row in rows] == [*range(count)] * 2


@pytest.mark.parametrize("words", ["without locks", "MPI-IO cannot open"])
def test_where_mpi_io_would_fail_one_rank_writes_and_says_so(lobatto: Runner, words: str) -> None:
    if words == "without locks":
        wrapper = mount(lobatto, "^ompio", fault="no-locks")
    else:
        wrapper = [*mount(lobatto, "^ompio,romio321,romio341"), "ROMIO_FSTYPE_FORCE=pvfs2:"]
    process = lobatto.run(large(2), ranks=2, wrapper=wrapper)
    assert process.returncode == 0, process.stderr
    (fallback,) = lobatto.summary()["fallbacks"]
    assert words in fallback and process.stderr.count(fallback) == 1
    assert writer_counts(lobatto, DRAFT) == [1, 1]
    assert_goes_on(lobatto, 2)


@BOTH
def test_a_disk_that_fills_under_one_rank_is_one_error_and_loses_nothing(lobatto: Runner, mpi_io: str) -> None:
    lobatto.solve(large(1))
    before = snapshot(lobatto.output)
    for fault in ["full", "full-late"]:
        wrapper = mount(lobatto, mpi_io, fault=fault, room=4 * MIB + 1000)
        message = only_error(lobatto.run(large(3), "--restart", ranks=2, wrapper=wrapper), 4)
        assert "No space left on device" in message and "Free some space" in message
        after = snapshot(lobatto.output)
        log = "checkpoint/state.bin.series"
        assert after[log].startswith(before[log]) and after | {log: before[log]} == before
    assert_goes_on(lobatto, 1)
