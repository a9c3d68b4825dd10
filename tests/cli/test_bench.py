"""`lobatto bench`. It checks each operator against an exact integral before it times it."""

import json
import os
import re
from pathlib import Path

import pytest
from runner import PROGRAM, ROOT, launcher, only_error


def bench(lobatto, options, ranks=1):
    return lobatto.execute([*launcher(ranks), PROGRAM, "bench", "--backend", lobatto.backend, *options.split()])


def records(process):
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


@pytest.mark.parametrize(("geometry", "ranks"), [("stored", 1), ("auto", 3)])
@pytest.mark.parametrize("mode", ["apply", "cg"])
def test_every_problem(lobatto, geometry, mode, ranks):
    options = f"--bp 1,2,3,4,5,6 --degree 1,3 --dofs 1000 --geometry {geometry} --mode {mode} --json"
    process = bench(lobatto, options, ranks)
    found = records(process)
    assert process.stderr == ""
    assert [(each["bp"], each["degree"]) for each in found] == [(bp, p) for bp in range(1, 7) for p in (1, 3)]
    for each in found:
        assert each["dofs"] == (10**3 if each["bp"] % 2 else 3 * 7**3)
        assert (each["geometry"], each["mode"]) == (geometry, mode)
        assert each["backend"].split("/")[-1] == lobatto.backend.split("/")[-1]
        assert each["gdofs_per_second"] == pytest.approx(each["dofs"] / each["seconds"] / 1e9)


def test_tetrahedra_and_fewer_cells_than_ranks(lobatto):
    tetrahedra = records(bench(lobatto, "--bp 1,2,3,4 --degree 2 --dofs 300 --shape tet --mode cg --json"))
    assert [each["shape"] for each in tetrahedra] == ["tet"] * 4
    assert records(bench(lobatto, "--bp 3 --degree 2 --dofs 1 --mode cg --json", ranks=2))[0]["dofs"] == 27


@pytest.mark.parametrize("shape", ["quad", "tri"])
def test_plane_cells(lobatto, shape):
    found = records(bench(lobatto, f"--bp 1,3 --degree 3 --dofs 169 --shape {shape} --json"))
    assert [(each["shape"], each["dofs"]) for each in found] == [(shape, 169)] * 2
    assert "3D" in only_error(bench(lobatto, f"--bp 4 --shape {shape}"), 2)


@pytest.mark.parametrize(("shape", "counts"), [("hex", [882, 882]), ("tet", [604, 1158])])
def test_edge_elements(lobatto, shape, counts):
    found = records(bench(lobatto, f"--bp 7 --degree 1,3 --dofs 1000 --shape {shape} --json", ranks=2))
    assert [each["dofs"] for each in found] == counts
    assert "no such edge element" in only_error(bench(lobatto, "--bp 7 --shape quad"), 2)


def test_the_table(fast_lobatto):
    process = bench(fast_lobatto, "--bp 3 --degree 2 --dofs 343")
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout.splitlines()[-1].split()[:3] == ["3", "2", "343"]


@pytest.mark.parametrize(
    ("options", "word"),
    [("--bp 5 --shape tet", "hexahedra"), ("--degree 9 --shape tet", "at most 8"), ("--tune --shape tet", "hex")],
)
def test_what_cannot_be_timed(lobatto, options, word):
    assert word in only_error(bench(lobatto, f"{options} --dofs 100", ranks=2), 2)


def test_a_tuned_shape_is_used_by_the_next_run(standin):
    cache = standin.folder / "cache"  # of its own, so that no other run is tuned; it borrows the compiled kernels
    cache.mkdir()
    if "LOBATTO_CACHE_DIR" in os.environ:
        for kernel in Path(os.environ["LOBATTO_CACHE_DIR"]).glob("*"):
            (cache / kernel.name).symlink_to(kernel)
    standin.variables["LOBATTO_CACHE_DIR"] = str(cache)
    options = "--bp 1 --degree 1 --dofs 64 --json"

    def cells_of_a_block(name):
        standin.variables["HIP_STANDIN_DUMP"] = str(standin.folder / name)
        assert len(records(bench(standin, options))) == 1
        sources = "".join(file.read_text() for file in (standin.folder / name).iterdir())
        (cells,) = re.findall(r"GpuTensorTeam<Real, (\d+),", sources)
        return cells

    untuned = cells_of_a_block("before")
    standin.variables["HIP_STANDIN_FAIL_LAUNCH"] = f"GpuTensorTeam<Real, {untuned},"  # so that another must win
    tuning = bench(standin, f"{options} --tune")
    assert len(records(tuning)) == 1
    del standin.variables["HIP_STANDIN_FAIL_LAUNCH"]
    (winner,) = re.findall(r"StoredMass.* = (\d+) ", tuning.stderr)
    assert cells_of_a_block("after") == winner != untuned


def test_components_taken_one_at_a_time(standin):
    standin.variables["HIP_STANDIN_DUMP"] = str(standin.folder / "sources")
    assert records(bench(standin, "--bp 4 --degree 5 --dofs 12288 --json"))[0]["backend"] == "hip/gen"
    assert any("::OneComponent" in file.read_text() for file in (standin.folder / "sources").iterdir())


def test_auto_gives_the_largest_tetrahedra_to_the_gemm(standin):
    standin.backend = "auto"
    found = records(bench(standin, "--bp 3 --degree 2,8 --dofs 27 --shape tet --json"))
    assert [each["backend"] for each in found] == ["hip/gen", "hip/magma"]


@pytest.mark.parametrize("law", ["elasticity", "neo-hookean", "mooney-rivlin"])
def test_solids(lobatto, law):
    (found,) = records(bench(lobatto, f"--solid {law} --degree 2 --quadrature 3 --dofs 1000 --json", ranks=2))
    assert (found["solid"], found["quadrature"], found["dofs"]) == (law, 3, 3 * 7**3)


def test_whole_jobs_are_timed_with_their_phases(lobatto):
    options = ["--program", PROGRAM, "--backend", lobatto.backend, "--repeats", "1", *["--smaller"] * 3]
    process = lobatto.execute([ROOT / "scripts" / "time_jobs.py", "cube", *options])
    assert process.returncode == 0, process.stderr
    head, _, row = ([cell.strip() for cell in line.strip("|").split("|")] for line in process.stdout.splitlines())
    job = dict(zip(head, row))
    assert float(job["answer"].removeprefix("peak")) == pytest.approx(0.0562128, rel=1e-4)
    phases = ["mesh", "set-up", "solve", "reports and files", "estimates", "start and exit"]
    assert sum(float(job[phase]) for phase in phases) == pytest.approx(float(job["launch to exit"]), abs=0.04)
