"""Which of the C++ compilers on the PATH makes the CPU's kernels."""

import os
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from runner import Runner
from test_backend_choice import CASE, announced

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the rejected option is x86's")

WORKS = ""
OLD = 'case "$*" in *-mprefer-vector-width*) echo "error: unrecognized command line option"; exit 1;; esac'  # g++ 7
BROKEN = 'echo "fatal error: math.h: No such file or directory"; exit 1'


@dataclass
class Host:
    """Its PATH has only the compilers that a test installs."""

    lobatto: Runner

    def install(self, name: str, behaviour: str) -> Path:
        script = self.lobatto.folder / name
        script.parent.mkdir(exist_ok=True)
        script.write_text(
            f"#!/bin/sh\nPATH='{os.environ['PATH']}'\n"
            f"if grep -q run_on_cpu kernel.cpp; then job=kernel; else job=trial; fi\n"
            f"echo {name} $job >>'{self.lobatto.folder}/calls'\n{behaviour}\nexec '{shutil.which('c++')}' \"$@\" -O0\n"
        )
        script.chmod(0o755)
        return script

    def run(self, ranks: int = 1) -> tuple[list[str], list[str]]:
        """The fallbacks of a run, and the compilers that it has started, each with its job."""
        folder = self.lobatto.folder
        (folder / "calls").write_text("")
        variables = ["env", "-u", "LOBATTO_CXX", f"PATH={folder}/a:{folder}/b", f"LOBATTO_CACHE_DIR={folder}/cache"]
        process = self.lobatto.run(CASE, ranks=ranks, wrapper=variables)
        return announced(self.lobatto, process)[1], (folder / "calls").read_text().splitlines()


@pytest.fixture
def host(tmp_path: Path) -> Host:
    return Host(Runner("cpu", tmp_path))


@pytest.mark.parametrize(
    ("first", "second", "ranks"), [(OLD, "a/clang++", 3), (OLD, "a/g++-12", 1), (BROKEN, "b/g++", 1)], ids=range(3)
)
def test_one_that_fails_hides_none_that_works(host: Host, first: str, second: str, ranks: int) -> None:
    host.install("a/g++", first)
    host.install(second, WORKS)
    fallbacks, calls = host.run(ranks)
    assert fallbacks == []
    assert calls[:2] == ["a/g++ trial", f"{second} trial"] and set(calls[2:]) == {f"{second} kernel"}
    assert host.run(ranks) == ([], [])


def test_an_old_one_runs_with_a_notice_until_it_is_replaced(host: Host) -> None:
    compiler = host.install("a/g++", OLD)
    (notice,), calls = host.run()
    assert notice.startswith(f"{compiler} rejects") and "a/g++ kernel" in calls
    assert host.run() == ([notice], [])
    host.install("a/g++", WORKS)
    assert host.run()[0] == []


def test_a_failure_of_all_is_reported_and_not_remembered(host: Host) -> None:
    mended = host.lobatto.folder / "mended"
    host.install("a/g++", f"[ -e '{mended}' ] || {{ {BROKEN}; }}")
    fallbacks = host.run()[0]
    assert fallbacks and all("math.h: No such file" in reason for reason in fallbacks)
    mended.touch()
    assert host.run()[0] == []
