"""A PETSc and a hypre that were built for GPUs, as tests/petsc_standin plays them."""

import re
import subprocess

import pytest
from cases import cube, poisson
from runner import STANDIN, Runner
from test_maxwell import manufactured

HEAT = poisson(cube(17), 1) | {"report": {"mean": {"mean": "temperature"}}, "solver": {"preconditioner": "multigrid"}}
MAGNETIC = manufactured(cube(6), 1, 3) | {"solver": {"preconditioner": "multigrid"}}
HYPRE = ["--", "-coarse_pc_type", "hypre"]


def on_gpu_build(lobatto: Runner, case: dict, *arguments: str, ranks: int = 2) -> subprocess.CompletedProcess:
    wrapper = ["env", f"LD_PRELOAD={STANDIN / 'libpetsc_standin.so'}"]
    return lobatto.run(case, *arguments, ranks=ranks, wrapper=wrapper, backend="cpu/ref")


def gpus_taken(process: subprocess.CompletedProcess) -> list[str]:
    assert process.returncode == 0, process.stderr
    return sorted(re.findall(r"PETSc takes GPU (.*)", process.stderr))


@pytest.mark.parametrize("case", [HEAT, MAGNETIC], ids=["heat", "magnetic"])
def test_it_touches_no_gpu_and_needs_about_as_many_iterations(lobatto: Runner, case: dict) -> None:
    expected = lobatto.solve(case, ranks=2, backend="cpu/ref")
    process = on_gpu_build(lobatto, case)
    assert (process.returncode, process.stderr) == (0, "")
    summary = lobatto.summary()
    assert summary["report"] == pytest.approx(expected["report"], rel=1e-6)
    assert summary["solver"]["iterations"] <= expected["solver"]["iterations"] + 3


def test_other_options_take_no_gpu(lobatto: Runner) -> None:
    assert gpus_taken(on_gpu_build(lobatto, HEAT, "--", "-ksp_type", "cg")) == []
    assert gpus_taken(on_gpu_build(lobatto, HEAT, "--", "-device_enable", "none")) == []


@pytest.mark.parametrize("ranks", [1, 3])
def test_hypre_runs_on_each_ranks_own_gpu_if_the_user_asks_for_it(lobatto: Runner, ranks: int) -> None:
    expected = lobatto.solve(HEAT, backend="cpu/ref")["report"]
    process = on_gpu_build(lobatto, HEAT, *HYPRE, ranks=ranks)
    assert gpus_taken(process) == {1: ["0"], 3: ["0", "0", "1"]}[ranks]
    assert re.findall(r"coarsens with method (\d+)", process.stderr)[-1] == "8"  # PMIS
    assert set(re.findall(r"PETSc returns (\w+)", process.stderr)) == {"seqaijperm" if ranks == 1 else "mpiaijperm"}
    assert lobatto.summary()["report"] == pytest.approx(expected, rel=1e-6)


def test_an_option_for_ams_asks_for_hypre(lobatto: Runner) -> None:
    assert set(gpus_taken(on_gpu_build(lobatto, MAGNETIC, "--", "-edges_pc_hypre_ams_cycle_type", "13"))) == {"0", "1"}


@pytest.mark.parametrize("source", ["PETSC_OPTIONS", ".petscrc"])
def test_the_users_options_win(lobatto: Runner, source: str) -> None:
    def run_with(option: str) -> subprocess.CompletedProcess:
        options = f"-coarse_pc_type hypre\n{option}\n"
        if source == ".petscrc":
            (lobatto.folder / source).write_text(options)
        else:
            lobatto.variables[source] = options.replace("\n", " ")
        return on_gpu_build(lobatto, HEAT, ranks=1)

    assert gpus_taken(run_with("-device_select 1")) == ["1"]
    assert "MPI is not GPU-aware" in run_with("-use_gpu_aware_mpi 1").stderr
