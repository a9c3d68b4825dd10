"""Runs the program as a user would, in a folder of the test's own."""

import csv
import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = ROOT / "configs"
SHARED_MESHES = Path(os.environ.get("LOBATTO_SHARED_MESHES", ROOT.parent / "shared" / "meshes")).resolve()

_program = os.environ.get("LOBATTO_PROGRAM", str(ROOT / "build" / "bin" / "lobatto"))
PROGRAM = os.path.abspath(shutil.which(_program) or _program)
STANDIN = Path(PROGRAM).parents[1] / "hip-standin"

ENVIRONMENT = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",  # else OpenMPI lingers for a second after a failure
    "OMPI_MCA_pml": "ob1",  # else it spends 0.2 s looking for network cards
    **os.environ,
}

needs_plain_memory = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan takes memory of its own")


def launcher(ranks):
    return [os.environ.get("LOBATTO_MPIEXEC", "mpiexec"), "-n", str(ranks)] if ranks > 1 else []


def launcher_is_mpichs() -> bool:
    return "HYDRA" in subprocess.run([launcher(2)[0], "--version"], capture_output=True, text=True, check=False).stdout


def on_rank(rank, command):
    """A wrapper that runs a shell command first, on one rank alone."""
    script = f'if [ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" = {rank} ]; then {command}; fi; exec "$@"'
    return ["sh", "-c", script, "sh"]


@dataclass
class Runner:
    backend: str
    folder: Path
    variables: dict = field(default_factory=dict)  # added to the environment
    estimates: bool = True  # if not, a case that names no degree stays at 2

    @property
    def output(self):
        return self.folder / "out"

    def write(self, case):
        """The file for a case, which is a path already, YAML text, or a dictionary."""
        if isinstance(case, Path):
            return case
        text = case if isinstance(case, str) else json.dumps(case, indent=1)  # JSON is YAML too
        (self.folder / "input.yaml").write_text(text)
        return Path("input.yaml")

    def command(self, case, *arguments, ranks=1, backend=None, output="out", wrapper=()):
        options = ["--backend", backend or self.backend] + (["--output", str(output)] if output else [])
        options += [] if self.estimates else ["--set", "estimate=none"]
        return [*launcher(ranks), *wrapper, PROGRAM, "run", str(self.write(case)), *options, *arguments]

    def run(self, case, *arguments, before_start=None, **options):
        return self.execute(self.command(case, *arguments, **options), before_start)

    def execute(self, command, before_start=None):
        return subprocess.run(
            command,
            cwd=self.folder,
            env=ENVIRONMENT | self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=600,
            preexec_fn=before_start,
            check=False,
        )

    def start(self, case, *arguments, stdout=subprocess.PIPE, **options):
        """A run that goes on in the background."""
        command = self.command(case, *arguments, **options)
        streams = {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT | self.variables, text=True, **streams)

    def solve(self, case, *arguments, **options):
        """The summary of a run that must converge, with no fallback."""
        process = self.run(case, *arguments, **options)
        assert process.returncode == 0, process.stderr
        summary = self.summary(options.get("output", "out"))
        assert summary["status"] == "converged"
        assert summary["fallbacks"] == []
        return summary

    def summary(self, output="out"):
        return json.loads((self.folder / output / "summary.json").read_text(encoding="utf-8"))


def csv_rows(path, convert=float):
    with open(path, encoding="utf-8", newline="") as file:
        return [{name: convert(cell) for name, cell in row.items()} for row in csv.DictReader(file)]


def history(lobatto, output="out"):
    """The columns of history.csv."""
    rows = csv_rows(lobatto.folder / output / "history.csv")
    return {name: [row[name] for row in rows] for name in rows[0]}


def snapshot(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def settings(**values):
    """--set arguments; a double underscore in a name stands for a dot."""
    pairs = (f"{name.replace('__', '.')}={json.dumps(value)}" for name, value in values.items())
    return [word for pair in pairs for word in ("--set", pair)]


def only_error(process, status):
    """The one message of a failed run, with its remedy. A launcher adds remarks of its own."""
    assert process.returncode == status, process.stderr
    lines = process.stderr.splitlines()
    starts = [number for number, line in enumerate(lines) if ": error: " in line and not line.startswith("notice:")]
    assert len(starts) == 1, process.stderr
    cause, remedy = lines[starts[0]], lines[starts[0] + 1]
    assert remedy.startswith("  ") and remedy.strip()
    return f"{cause}\n{remedy}"
