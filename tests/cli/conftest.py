"""End-to-end tests of the program. These variables steer them:

LOBATTO_PROGRAM        the program (default build/bin/lobatto)
LOBATTO_TEST_BACKENDS  the backends to test, such as cuda/gen,cuda/ref; by default cpu/ref, which compiles nothing,
                       and cpu where speed or the backend itself matters
LOBATTO_MPIEXEC        the launcher (default mpiexec)
LOBATTO_SHARED_MESHES  the public meshes (default ../shared/meshes); their tests skip without them
LOBATTO_TEST_SEVERAL_RANKS  if set, the tests that start only one rank are skipped

A module whose coarse meshes would drive the degree up, and take long, sets `ESTIMATES = False`.
"""

import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path

import pytest
from runner import STANDIN, Runner

CHOSEN = os.environ.get("LOBATTO_TEST_BACKENDS", "").replace(",", " ").split()


def names_ranks(function: Callable[..., object], seen: set[object]) -> bool:
    """Whether it, or a helper or fixture of the tests that it names, speaks of ranks or of their launcher."""
    function = inspect.unwrap(function)
    file = Path(function.__code__.co_filename)
    if function in seen or file.parent != Path(__file__).parent or file.name == "runner.py":
        return False
    seen.add(function)
    words = set(re.findall(r"\w+", inspect.getsource(function)))
    helpers = filter(inspect.isfunction, map(function.__globals__.get, words))
    return bool(words & {"ranks", "launcher"}) or any(names_ranks(helper, seen) for helper in helpers)


def pytest_runtest_setup(item: pytest.Function) -> None:
    if not os.environ.get("LOBATTO_TEST_SEVERAL_RANKS"):
        return
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if parameters.get("ranks") == 1 or not names_ranks(item.function, set()):
        pytest.skip("it starts only one rank")


@pytest.fixture(params=CHOSEN or ["cpu/ref"])
def lobatto(request, tmp_path):
    return Runner(request.param, tmp_path, estimates=getattr(request.module, "ESTIMATES", True))


@pytest.fixture(params=CHOSEN or ["cpu"])
def fast_lobatto(request, tmp_path):
    return Runner(request.param, tmp_path, estimates=getattr(request.module, "ESTIMATES", True))


@pytest.fixture
def standin(tmp_path):
    """Its only GPU is the HIP stand-in (tests/hip_standin)."""
    if not (STANDIN / "libamdhip64.so").exists():
        pytest.skip(f"the HIP stand-in is not in {STANDIN}")
    path = os.pathsep.join(filter(None, [str(STANDIN), os.environ.get("LD_LIBRARY_PATH")]))
    return Runner("hip/gen", tmp_path, {"LD_LIBRARY_PATH": path, "ROCM_PATH": "", "CUDA_VISIBLE_DEVICES": ""})
