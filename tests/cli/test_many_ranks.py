"""What keeps a large job within bounds, and what shows where its time goes."""

import re
import subprocess
import sys

import pytest
from cases import cube, poisson
from runner import ROOT, STANDIN, only_error


def with_mean(case):
    return case | {"report": {"mean": {"mean": "temperature"}}}


def test_a_file_in_slices_gives_the_answer_of_one_rank(lobatto):
    """It has enough cells for the partitioner to run on two ranks."""
    script = ROOT / "scripts" / "write_cube_mesh.py"
    subprocess.run([sys.executable, script, "28", lobatto.folder / "a.msh"], check=True)
    case = with_mean(poisson({"file": "a.msh"}, 1)) | {"solver": {"rtol": 1e-11}}
    alone, shared = lobatto.solve(case), lobatto.solve(case, ranks=4)
    assert shared["dofs"] == 29**3
    assert shared["report"] == pytest.approx(alone["report"], rel=1e-9)
    assert shared["report"] == pytest.approx(lobatto.solve(case | {"mesh": cube(28)}, ranks=3)["report"], rel=1e-9)


def test_each_kernel_is_compiled_once_for_all_ranks(lobatto):
    """This compiler notes its options and source, and refuses, which is quick."""
    compiler = lobatto.folder / "compiler"
    compiler.write_text(
        '#!/bin/sh\ncase "$*" in *-shared*) echo "$*" | cat - kernel.cpp | md5sum >>"$CALLS"; exit 1;; esac\n'
        'exec c++ "$@"\n'
    )
    compiler.chmod(0o755)
    calls = lobatto.folder / "calls"
    lobatto.variables = {"LOBATTO_CXX": str(compiler), "LOBATTO_CACHE_DIR": "cache", "CALLS": str(calls)}
    assert lobatto.run(poisson(cube(3), 2), backend="cpu", ranks=3).returncode == 0
    digests = calls.read_text().splitlines()
    assert len(digests) == len(set(digests)) > 2  # two are the trials of the compiler


def test_log_view_shows_the_phases(lobatto):
    text = lobatto.run(poisson(cube(14), 2), "--", "-log_view", ranks=2).stdout
    assert {"Mesh", "Setup", "Solve", "Output"} <= set(re.findall(r"Event Stage \d+: (\w+)", text))
    solve = text.partition(": Solve\n")[2]
    assert re.search(r"^AmgCycle +[1-9]", solve, re.MULTILINE)
    assert float(re.search(r"^HaloBegin.*", solve, re.MULTILINE)[0].split()[7]) > 0  # its messages


@pytest.mark.parametrize(
    ("library", "prefix"), [("libnvtx3interop.so.1", "nvtx"), ("librocprofiler-sdk-roctx.so.1", "roctx")]
)
def test_profilers_see_nested_ranges(lobatto, library, prefix):
    source = f"""#include <stdio.h>
        int {prefix}RangePushA(const char* name) {{ return fprintf(stderr, "<%s>", name); }}
        int {prefix}RangePop(void) {{ return fprintf(stderr, "</>"); }}"""
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", lobatto.folder / library]
    subprocess.run(build, input=source, text=True, check=True)
    lobatto.variables["LD_LIBRARY_PATH"] = str(lobatto.folder)
    marks = re.findall(r"<(\w+|/)>", lobatto.run(poisson(cube(2), 2)).stderr)
    assert marks[0] == "Setup" and {"Mesh", "Solve", "Output"} <= set(marks)
    assert 2 * marks.count("/") == len(marks)


def test_a_bad_limit_on_files_is_refused_at_once(lobatto):
    lobatto.variables["LOBATTO_OUTPUT_FILES"] = "0"
    assert "LOBATTO_OUTPUT_FILES is '0'" in only_error(lobatto.run(poisson(cube(2), 1)), 2)


def test_device_buffers_are_used_where_mpi_takes_them(standin):
    case = with_mean(poisson(cube(14), 1))  # large enough for a sparse level, which has ghosts

    def notes_with(switch, aware):
        preload = str(STANDIN / "libmpi_standin.so") if aware else ""
        standin.variables |= {"LOBATTO_GPU_AWARE_MPI": switch, "LD_PRELOAD": preload}
        process = standin.run(case, ranks=2)
        assert process.returncode == 0, process.stderr
        assert standin.summary()["report"] == pytest.approx(expected, rel=1e-8)
        return process.stderr

    expected = standin.solve(case, backend="cpu/ref")["report"]
    assert min(map(int, re.findall(r"from device memory: (\d+)", notes_with("auto", True)))) > 20
    assert re.findall(r"from device memory: (\d+)", notes_with("off", True)) == ["0", "0"]
    assert "MPI failed a trial message between device buffers" in notes_with("on", False)
    standin.variables["LOBATTO_GPU_AWARE_MPI"] = "yes"
    assert "auto, on or off" in only_error(standin.run(case, ranks=2), 2)
