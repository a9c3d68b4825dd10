"""Which backend runs, and that the user is told whenever it is not the fastest that the machine has."""

import pytest
from cases import poisson
from gpu_runtimes import broken_rocm, without_runtimes
from runner import STANDIN, launcher, only_error, settings

CASE = poisson({"box": {"cells": [5]}}, 2) | {"report": {"middle": {"probe": "temperature", "at": [0.5]}}}
CASE["solver"] = {"preconditioner": "none"}  # few kernels to compile


def announced(lobatto, process):
    """The fallbacks of a run that got the right answer."""
    assert process.returncode == 0, process.stderr
    summary = lobatto.summary()
    assert summary["report"]["middle"] == pytest.approx(1 / 8, rel=1e-7)
    assert [process.stderr.count(reason) for reason in summary["fallbacks"]] == [1] * len(summary["fallbacks"])
    return summary["backend"], summary["fallbacks"]


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("auto", "hip/gen"),
        ("gpu", "hip/gen"),
        ("gpu/ref", "hip/ref"),
        ("/gpu/hip", "hip/gen"),
        ("/gpu/hip/gen", "hip/gen"),
        ("/gpu/hip/shared", "hip/shared"),
        ("HIP/Magma", "hip/magma"),
        ("/cpu/self", "cpu"),
        ("/cpu/self/xsmm/blocked", "cpu"),
        ("/cpu/self/ref/serial", "cpu/ref"),
    ],
)
def test_spellings(standin, spelling, name):
    assert announced(standin, standin.run(CASE, backend=spelling)) == (name, [])


@pytest.mark.parametrize("spelling", ["cpu/gen", "hip/fast", "/gpu/sycl/ref", "auto/ref"])
def test_unknown_names(lobatto, spelling):
    assert spelling in only_error(lobatto.run(CASE, backend=spelling), 2)


@pytest.mark.parametrize(("backend", "ranks"), [("hip/gen", 2), ("gpu", 1), ("/gpu/cuda/ref", 1)])
def test_an_absent_gpu_is_an_error(standin, backend, ranks):
    standin.variables["HIP_STANDIN_DEVICES"] = "0"
    assert "needs a GPU" in only_error(standin.run(CASE, backend=backend, ranks=ranks), 4)


def test_auto_is_silent_without_a_gpu_runtime(lobatto):
    process = lobatto.run(CASE, backend="auto", wrapper=without_runtimes(lobatto))
    assert announced(lobatto, process) == ("cpu", [])
    assert process.stderr == ""


def test_auto_tells_of_slurms_gpus_without_a_runtime(lobatto):
    lobatto.variables["SLURM_GPUS_ON_NODE"] = "8"
    backend, (reason,) = announced(lobatto, lobatto.run(CASE, backend="auto", wrapper=without_runtimes(lobatto)))
    assert backend == "cpu"
    assert "(libcuda.so.1) is not on the library path" in reason and "(libamdhip64.so) is not on the" in reason


def test_auto_tells_of_a_runtime_without_a_gpu(standin):
    standin.variables |= {"HIP_STANDIN_DEVICES": "0", "ROCR_VISIBLE_DEVICES": "9"}
    backend, (reason,) = announced(standin, standin.run(CASE, backend="auto"))
    assert backend == "cpu"
    assert "cuda: " in reason and "hip: the driver finds no GPU with ROCR_VISIBLE_DEVICES='9'" in reason
    assert "no ROCm-capable device is detected" in reason and str(STANDIN.resolve()) in reason


@pytest.mark.parametrize("variable", ["ROCM_PATH", "LD_LIBRARY_PATH"])
def test_a_runtime_that_does_not_load_is_not_called_missing(standin, variable):
    wrapper, root = without_runtimes(standin), broken_rocm(standin.folder / "rocm")
    standin.variables[variable] = str(root if variable == "ROCM_PATH" else root / "lib")
    backend, (reason,) = announced(standin, standin.run(CASE, backend="auto", wrapper=wrapper))
    assert backend == "cpu"
    for text in reason, only_error(standin.run(CASE, wrapper=wrapper), 4):
        assert "libamdhip64.so does not load (libabsent.so.6: cannot open shared object file" in text


def test_auto_tells_of_a_gpu_without_its_compiler(standin):
    library = (STANDIN / "libamdhip64.so").read_bytes()
    (standin.folder / "libamdhip64.so").write_bytes(library.replace(b"hiprtcGetCodeSize", b"hiprtcGetCodeGone"))
    standin.variables["LD_LIBRARY_PATH"] = f"{standin.folder}:{standin.variables['LD_LIBRARY_PATH']}"
    backend, (reason,) = announced(standin, standin.run(CASE, backend="auto", ranks=2))
    assert backend == "cpu"
    assert "instead of the GPU" in reason and "hiprtc" in reason
    assert "hiprtc" in only_error(standin.run(CASE), 4)


def test_auto_tells_of_a_rank_without_a_gpu(standin):
    command = standin.command(CASE, backend="auto")
    process = standin.execute([*launcher(2), *command, ":", "-n", "1", "env", "HIP_STANDIN_DEVICES=0", *command])
    backend, (reason,) = announced(standin, process)
    assert backend == "cpu"
    assert "rank 2" in reason


def test_a_gpu_whose_compiler_fails_is_an_error(standin):
    standin.variables["HIP_STANDIN_FAIL_COMPILE"] = "include"
    assert "--backend cpu" in only_error(standin.run(CASE, ranks=2), 4)


@pytest.mark.parametrize(("compiler", "word"), [("absent-compiler", "no C++ compiler"), ("false", "instead of cpu")])
def test_without_a_host_compiler(lobatto, compiler, word):
    lobatto.variables["LOBATTO_CXX"] = compiler
    process = lobatto.run(CASE, *settings(solver__preconditioner="multigrid"), backend="cpu", ranks=2)
    backend, reasons = announced(lobatto, process)
    assert backend == "cpu"
    assert reasons and all(word in reason for reason in reasons)


def fallbacks_of_gemm(standin):
    standin.variables["LOBATTO_GEMM_NODES"] = "0"
    strip = settings(mesh__box={"cells": [2, 1], "shape": "tri"}, boundaries__0__groups=["xmin", "xmax"])
    process = standin.run(CASE, *strip, *settings(report__middle__at=[0.5, 0.5]), backend="hip/magma")
    backend, reasons = announced(standin, process)
    assert backend == "hip/magma"
    assert all("vendor's GEMM" in reason for reason in reasons)
    return reasons


def test_with_a_blas_that_does_not_start(standin):
    standin.variables["ROCBLAS_STANDIN_FAIL"] = "create_handle"
    (reason,) = fallbacks_of_gemm(standin)
    assert "rocblas_create_handle" in reason


def test_with_a_rocblas_that_was_built_for_another_card(standin):
    standin.variables["ROCBLAS_TENSILE_LIBPATH"] = str(standin.folder)
    (standin.folder / "TensileLibrary_lazy_gfx906.dat").touch()
    (reason,) = fallbacks_of_gemm(standin)
    assert "no Tensile files for gfx90a" in reason
    (standin.folder / "TensileLibrary_lazy_gfx90a.dat").touch()
    assert fallbacks_of_gemm(standin) == []
