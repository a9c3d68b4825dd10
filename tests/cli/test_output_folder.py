"""What a run leaves in its folder, and what it does when things go wrong."""

import csv
import fcntl
import resource
import signal
import time

import numpy as np
import pytest
from cases import cube, poisson
from runner import CONFIGS, only_error, settings, snapshot

SLAB = CONFIGS / "slab.yaml"
DIVERGING = settings(solver__preconditioner="none", solver__max_iterations=2)


def visible(folder):
    return {path.name for path in folder.iterdir() if not path.name.startswith(".")}


def test_summary(lobatto):
    changes = settings(parameters={"k": 2}, exact=0, report={"peak": {"max": "temperature"}})
    summary = lobatto.solve(poisson(cube(2), 3, "k"), *changes, ranks=2)
    expected = {"format": 1, "ranks": 2, "degree": 3, "dofs": 343, "parameters": {"k": 2}, "eigenvalues": []}
    assert {key: summary[key] for key in expected} == expected
    others = "version status backend devices fallbacks mesh solver errors report report_at frequencies seconds memory"
    assert summary.keys() == {*expected, *others.split(), "report_error", "report_error_sources", "eigenvalue_errors"}
    assert summary["mesh"] == pytest.approx({"dimension": 3, "cells": 8, "volume": 1})
    solver_keys = "preconditioner iterations relative_residual reason newton_iterations steps"
    assert summary["solver"].keys() == set(solver_keys.split())
    assert summary["errors"].keys() == {"l2", "h1"}
    assert summary["report_at"]["peak"] == pytest.approx([0.5, 0.5, 0.5])
    assert summary["seconds"].keys() == {"mesh", "compile", "setup", "solve", "output", "estimate", "total"}
    assert all(0 <= seconds <= summary["seconds"]["total"] for seconds in summary["seconds"].values())
    assert summary["memory"]["host_bytes"] > 1e6
    assert (summary["memory"]["device_bytes"] == 0) == lobatto.backend.startswith("cpu")
    assert visible(lobatto.output) == {"summary.json", "case.yaml", "history.csv"}  # no fields were asked for


def test_log_and_default_folder(lobatto):
    printed = lobatto.run(SLAB, output=None, ranks=2).stdout
    assert printed.count("13.043478") == 1
    assert "slab-output" in printed
    assert lobatto.summary("slab-output")["status"] == "converged"
    quiet = lobatto.run(SLAB, "--quiet")
    assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, "", "")


def test_names_stay_text(lobatto):
    names = ['a, "b" <c>', "=1+1", "température"]
    reports = {name: {"mean": "temperature"} for name in names}
    summary = lobatto.solve(SLAB, *settings(report=reports), output="a 'b' &c")
    assert list(summary["report"]) == names
    with (lobatto.folder / "a 'b' &c" / "history.csv").open(encoding="utf-8", newline="") as history:
        header, row = csv.reader(history)
    assert header == ["step", "time", names[0], "'=1+1", names[2]]
    assert [float(cell) for cell in row] == [0, 0, *summary["report"].values()]


def test_case_yaml_repeats_the_run(lobatto):
    first = lobatto.solve(CONFIGS / "nafems-t4.yaml", *settings(degree=3, materials__0__conductivity="40 + y"))
    completed = (lobatto.output / "case.yaml").read_bytes()
    for output in ("again", "out"):
        again = lobatto.solve(lobatto.output / "case.yaml", output=output)
        assert again["dofs"] == first["dofs"]
        assert again["report"] == pytest.approx(first["report"], rel=1e-7)
        assert (lobatto.folder / output / "case.yaml").read_bytes() == completed


def test_input_in_the_folder_is_kept(lobatto):
    lobatto.output.mkdir()
    mine = lobatto.write(poisson(cube(2), 2))
    text = (lobatto.folder / mine).rename(lobatto.output / "case.yaml").read_text()
    lobatto.solve(lobatto.output / "case.yaml")
    assert (lobatto.output / "case.yaml").read_text() == text
    assert "rtol" in (lobatto.output / "case.completed.yaml").read_text()


def test_matrix(lobatto):
    case = poisson({"box": {"cells": [6]}}, 1) | {"output": {"matrix": True}}
    lobatto.solve(case, ranks=3)
    table = np.loadtxt(lobatto.output / "matrix.mtx", comments="%")
    assert list(table[0]) == [7, 7, len(table) - 1]
    matrix = np.zeros((7, 7))
    np.add.at(matrix, tuple(table[1:, :2].astype(int).T - 1), table[1:, 2])
    # Two fixed ends, and the second difference between them; ranks number the rows in an order of their own.
    expected = [1, 1, *(24 * np.sin(np.arange(1, 6) * np.pi / 12) ** 2)]
    assert matrix == pytest.approx(matrix.T)
    assert np.linalg.eigvalsh(matrix) == pytest.approx(sorted(expected))


def test_replaces_earlier_results_only(lobatto):
    lobatto.solve(SLAB, *settings(output__matrix=True), ranks=3)
    (lobatto.output / "notes.txt").write_text("mine")
    lobatto.solve(SLAB)
    results = {"summary.json", "case.yaml", "history.csv", "solution.pvtu", "solution_0000.vtu"}
    assert visible(lobatto.output) == results | {"notes.txt"}


def test_bad_input_and_a_full_disk_leave_earlier_results(lobatto):
    lobatto.solve(SLAB, backend="cpu/ref")
    before = snapshot(lobatto.output)
    only_error(lobatto.run(SLAB, *settings(boundaries__0__groups="nowhere")), 2)
    assert snapshot(lobatto.output) == before

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    full = lobatto.run(SLAB, *settings(degree=6), backend="cpu/ref", before_start=limit_file_size)
    assert "solution_0000.vtu" in only_error(full, 4)
    assert snapshot(lobatto.output) == before


@pytest.mark.parametrize("ranks", [1, 3])
def test_divergence(lobatto, ranks):
    lobatto.solve(SLAB)
    before = snapshot(lobatto.output)
    assert "max_iterations" in only_error(lobatto.run(SLAB, *DIVERGING, ranks=ranks), 3)
    summary = lobatto.summary()
    assert (summary["status"], summary["report"]) == ("diverged", {})
    assert (summary["solver"]["iterations"], summary["solver"]["reason"]) == (2, "max_iterations")
    assert visible(lobatto.output) == {"summary.json", "case.yaml", "earlier-results"}
    assert snapshot(lobatto.output / "earlier-results") == before


def test_a_run_waits_for_the_lock_of_one_that_is_dying(lobatto):
    lobatto.output.mkdir()
    with open(lobatto.output / ".lobatto-lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = lobatto.start(SLAB)
        time.sleep(1.5)
    messages = process.communicate()[1]
    assert process.returncode == 0, messages


def test_a_folder_in_use_is_refused_until_its_run_dies(lobatto):
    with lobatto.start(poisson(cube(16), 4), *settings(solver__preconditioner="none"), backend="cpu/ref") as first:
        try:
            assert first.stdout.readline().startswith("mesh")
            first.send_signal(signal.SIGSTOP)
            assert "another run" in only_error(lobatto.run(SLAB, ranks=2), 2)
        finally:
            first.kill()
    assert visible(lobatto.output) == set()
    lobatto.solve(SLAB)
    assert snapshot(lobatto.output).keys() - visible(lobatto.output) == {".lobatto-files"}
