"""Which backend runs, and that the user is told whenever it is not the fastest that the machine has."""

import pytest
from cases import poisson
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


def test_auto_is_silent_without_a_gpu(standin):
    standin.variables["HIP_STANDIN_DEVICES"] = "0"
    process = standin.run(CASE, backend="auto")
    assert announced(standin, process) == ("cpu", [])
    assert process.stderr == ""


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


def test_without_the_vendors_blas(standin):
    standin.variables |= {"ROCBLAS_STANDIN_FAIL": "create_handle", "LOBATTO_GEMM_NODES": "0"}
    strip = settings(mesh__box={"cells": [2, 1], "shape": "tri"}, boundaries__0__groups=["xmin", "xmax"])
    process = standin.run(CASE, *strip, *settings(report__middle__at=[0.5, 0.5]), backend="hip/magma")
    backend, (reason,) = announced(standin, process)
    assert backend == "hip/magma"
    assert "vendor's GEMM" in reason
