"""End-to-end tests of the program. These variables steer them:

LOBATTO_PROGRAM        the program (default build/bin/lobatto)
LOBATTO_TEST_BACKENDS  the backends to test, such as cuda/gen,cuda/ref; by default cpu/ref, which compiles nothing,
                       and cpu where speed or the backend itself matters
LOBATTO_MPIEXEC        the launcher (default mpiexec)
LOBATTO_SHARED_MESHES  the public meshes (default ../shared/meshes); their tests skip without them
"""

import os

import pytest
from runner import STANDIN, Runner

CHOSEN = os.environ.get("LOBATTO_TEST_BACKENDS", "").replace(",", " ").split()


@pytest.fixture(params=CHOSEN or ["cpu/ref"])
def lobatto(request, tmp_path):
    return Runner(request.param, tmp_path)


@pytest.fixture(params=CHOSEN or ["cpu"])
def fast_lobatto(request, tmp_path):
    return Runner(request.param, tmp_path)


@pytest.fixture
def standin(tmp_path):
    """Its only GPU is the HIP stand-in (tests/hip_standin)."""
    if not (STANDIN / "libamdhip64.so").exists():
        pytest.skip(f"the HIP stand-in is not in {STANDIN}")
    path = os.pathsep.join(filter(None, [str(STANDIN), os.environ.get("LD_LIBRARY_PATH")]))
    return Runner("hip/gen", tmp_path, {"LD_LIBRARY_PATH": path, "ROCM_PATH": "", "CUDA_VISIBLE_DEVICES": ""})
