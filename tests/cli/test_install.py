"""The packages, unpacked far from the checkout: the program, and the library with a law of a user's own."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from runner import ENVIRONMENT, PROGRAM, ROOT, STANDIN, launcher, snapshot

BUILD = Path(PROGRAM).parents[1]
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
EXAMPLE = "share/lobatto/examples/own-law"


def succeed(*command, cwd, **variables):
    process = subprocess.run(
        [str(word) for word in command], cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process


def without_checkout(*command):
    """The command with an empty folder laid over the source tree, where the system lets us do that."""
    if Path(CACHE["PETSc_PREFIX"]).is_relative_to(ROOT):  # scripts/test-mpich keeps the libraries there
        return command
    hidden = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT]
    if not shutil.which("unshare") or subprocess.run([*hidden, "true"], capture_output=True).returncode != 0:
        pytest.skip("hiding the checkout needs the right to mount")
    return [*hidden, *command]


def package(generator, folder):
    succeed(CACHE["CMAKE_CPACK_COMMAND"], "-G", generator, "-B", folder, cwd=BUILD)
    return next(folder.glob("lobatto*"))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    (moved := folder / "my programs").mkdir()
    succeed("tar", "-xf", package("TGZ", folder), "--strip-components=1", cwd=moved)
    return moved


def check_main_job(prefix, folder):
    case = prefix / "share/lobatto/configs/heat-sink.yaml"
    command = [*launcher(2), prefix / "bin/lobatto", "run", case, "--backend", "cpu", "--set", "degree=1"]
    succeed(*without_checkout(*command), cwd=folder, LOBATTO_CACHE_DIR=str(folder.parent / "installed-kernels"))
    summary = json.loads((folder / "heat-sink-output/summary.json").read_text())
    assert summary["status"] == "converged" and summary["fallbacks"] == []
    assert summary["report"]["heat_to_air"] == pytest.approx(summary["parameters"]["watts"], rel=1e-6)


def test_the_tarball_runs_the_main_job(prefix, tmp_path):
    check_main_job(prefix, tmp_path)


def test_no_installed_file_names_the_checkout(prefix):
    for file in prefix.rglob("*.cmake"):
        assert str(ROOT) not in file.read_text(), file


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="this is not Debian")
@pytest.mark.skipif(not CACHE["PETSc_PREFIX"].startswith("/usr/lib"), reason="PETSc is not Debian's")
def test_the_debian_package_runs_the_main_job(tmp_path):
    deb = package("DEB", tmp_path)
    depends = succeed("dpkg-deb", "--field", deb, "Depends", cwd=tmp_path).stdout
    assert "libpetsc" in depends and "openmpi-bin" in depends
    succeed("dpkg-deb", "--extract", deb, "root", cwd=tmp_path)
    check_main_job(tmp_path / "root/usr", tmp_path)


def build_example(original, prefix, folder):
    source = shutil.copytree(original, folder / "source")
    flags = [f"-D{name}={CACHE[name]}" for name in ("CMAKE_CXX_COMPILER", "CMAKE_CXX_FLAGS", "CMAKE_EXE_LINKER_FLAGS")]
    succeed(CACHE["CMAKE_COMMAND"], "-S", source, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *flags, cwd=folder)
    succeed(CACHE["CMAKE_COMMAND"], "--build", "build", cwd=folder)
    shutil.rmtree(source)  # the program carries its law
    return folder / "build/fibres"


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    return build_example(prefix / EXAMPLE, prefix, tmp_path_factory.mktemp("example"))


def solve(example, backend, ranks):
    libraries = f"{STANDIN}:{ENVIRONMENT.get('LD_LIBRARY_PATH', '')}"
    process = succeed(*launcher(ranks), example, backend, cwd=example.parent, LD_LIBRARY_PATH=libraries, ROCM_PATH="")
    assert "notice" not in process.stderr
    name, iterations, error = re.search(r"^(\S+): (\d+) iterations, L2 error (\S+)$", process.stdout, re.M).groups()
    assert name == backend and int(iterations) < 30
    return float(error)


@pytest.mark.parametrize("backend", ["cpu", "hip/gen", "hip/shared", "hip/magma", "hip/ref"])
def test_a_users_law_runs_on_every_backend(example, backend):
    reference = solve(example, "cpu/ref", 1)
    assert reference < 1e-4  # of cos(pi x); without the law the error would be about 6
    assert solve(example, backend, 2) == pytest.approx(reference, rel=1e-4)


@pytest.mark.parametrize("source", sorted(ROOT.glob("tests/released/*/own-law")), ids=lambda path: path.parent.name)
def test_the_example_of_a_release_still_builds_and_runs(prefix, source, tmp_path, request):
    is_unchanged = snapshot(source) == snapshot(prefix / EXAMPLE)  # then it has been built already
    program = request.getfixturevalue("example") if is_unchanged else build_example(source, prefix, tmp_path)
    assert solve(program, "cpu", 2) < 1e-4
