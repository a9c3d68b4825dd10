"""A vendor's compiler or a GPU-aware MPI that is slow, crashes or hangs must not waste the job."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from gpu_runtimes import broken_rocm
from runner import PROGRAM, ROOT, STANDIN, Runner, launcher, launcher_is_mpichs, only_error
from test_backend_choice import CASE, announced

COMPILE_KERNELS = Path(PROGRAM).with_name("compile_kernels")


def compile_kernels(runner: Runner, *names: str, wrapper: tuple[str, ...] = ()) -> subprocess.CompletedProcess[str]:
    """An empty kernel of each name for gfx90a, with a cache of the test's own. NAME.bin or NAME.error is the result."""
    for name in names:
        source = f'#include "kernels/gpu/launch.h"\nLOBATTO_KERNEL(64) {name}() {{}}\n'
        (runner.folder / f"{name}.hip").write_text(source)
    runner.variables |= {"LOBATTO_CACHE_DIR": str(runner.folder / "cache"), "HIP_STANDIN_COMPILE_LOG": "compilations"}
    process: subprocess.CompletedProcess[str]
    process = runner.execute([*wrapper, COMPILE_KERNELS, "gfx90a", ".", *(f"{name}.hip" for name in names)])
    assert process.returncode == 0, process.stdout + process.stderr
    return process


def compiled(runner: Runner) -> set[str]:
    return {file.stem for file in runner.folder.glob("*.bin")}


def compiling_processes(runner: Runner) -> list[str]:
    return [line.split()[0] for line in (runner.folder / "compilations").read_text().splitlines()]


def test_each_kernel_has_a_process_and_a_warm_cache_starts_none(standin: Runner) -> None:
    for _ in "cold", "warm":
        assert compile_kernels(standin, "one", "two", "three").stderr == ""
        assert len(compiling_processes(standin)) == len(set(compiling_processes(standin))) == 3
    assert compiled(standin) == {"one", "two", "three"}


def test_a_compiler_that_crashes_or_says_nothing_fails_only_its_kernel(standin: Runner) -> None:
    (scratch := standin.folder / "scratch").mkdir()
    standin.variables |= {f"HIP_STANDIN_{name.upper()}_COMPILE": name for name in ("crash", "mute", "signal")}
    standin.variables["TMPDIR"] = str(scratch)
    compile_kernels(standin, "crash", "mute", "signal", "sound")
    assert compiled(standin) == {"signal", "sound"}
    assert f"hiprtc crashed with signal {signal.SIGABRT:d}" in (standin.folder / "crash.error").read_text()
    assert "status 6: it gave no reason" in (standin.folder / "mute.error").read_text()
    assert not list(scratch.glob("lobatto*"))


def test_a_program_that_ignores_its_children_can_compile(standin: Runner) -> None:
    standin.variables["HIP_STANDIN_MUTE_COMPILE"] = "mute"  # the stand-in's own compiler would need its children
    compile_kernels(standin, "mute", wrapper=("env", "--ignore-signal=CHLD"))
    assert "status 6" in (standin.folder / "mute.error").read_text()
    assert len(compiling_processes(standin)) == 1


def test_where_no_process_can_load_hiprtc_the_rank_compiles(standin: Runner) -> None:
    """This one needs a library that only the rank has, by preloading."""
    runtime = broken_rocm(standin.folder / "rocm") / "lib/libamdhip64.so"
    needed = standin.folder / "needed.so"
    compiler = ["c++", "-shared", "-xc++", os.devnull, "-Wl,-soname,libabsent.so.6,--no-as-needed", "-o", str(needed)]
    subprocess.run(compiler, check=True)
    process = compile_kernels(standin, "one", "two", wrapper=("env", f"LD_PRELOAD={needed} {runtime}"))
    assert "libabsent.so.6" in process.stderr
    assert process.stderr.count("one kernel at a time") == 1
    assert compiled(standin) == {"one", "two"} and len(set(compiling_processes(standin))) == 1


def test_amds_compiler_works_where_tmpdir_is_missing(tmp_path: Path) -> None:
    runner = Runner("hip/gen", tmp_path, {"TMPDIR": "/proc/login-node", "OMPI_MCA_orte_tmpdir_base": str(tmp_path)})
    compile_kernels(runner, "real")
    assert (tmp_path / "real.bin").read_bytes().startswith(b"\x7fELF")


@pytest.mark.parametrize(("version", "has_them"), [(11, False), (12, True)])
def test_bulk_copies_wait_for_cuda_12(version: int, has_them: bool) -> None:
    macros = ["-D__CUDACC_RTC__", "-D__CUDA_ARCH__=900", f"-D__CUDACC_VER_MAJOR__={version}", "-DLOBATTO_GPU"]
    command = ["c++", "-E", "-xc++", *macros, "-I.", "kernels/gpu/async.h"]
    text = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert ("cp.async.bulk" in text or "mbarrier" in text) == has_them


def test_a_trial_message_that_hangs_ends_the_job(standin: Runner) -> None:
    standin.variables |= {"MPI_STANDIN_HANG": "2", "LOBATTO_GPU_AWARE_MPI_SECONDS": "0.5"}
    preload = ["env", f"LD_PRELOAD={STANDIN}/libmpi_standin.so"]
    status = 9 if launcher_is_mpichs() else 4  # it reports the signal with which it ends the other ranks
    message = only_error(standin.run(CASE, ranks=4, wrapper=preload), status)  # rank 0's own messages arrive
    assert "after 0.5 s" in message and "--gpu-bind=none" in message
    standin.variables["LOBATTO_GPU_AWARE_MPI"] = "off"
    assert announced(standin, standin.run(CASE, ranks=3, wrapper=preload)) == ("hip/gen", [])


def test_a_bad_time_limit_is_refused(standin: Runner) -> None:
    standin.variables |= {"LOBATTO_GPU_AWARE_MPI": "on", "LOBATTO_GPU_AWARE_MPI_SECONDS": "1 min"}
    assert "is '1 min'" in only_error(standin.execute([*launcher(2), PROGRAM, "doctor", "--backend", "hip"]), 2)
