#!/usr/bin/env python3
"""Times whole jobs from launch to exit, with default settings, and prints a table of their phases.

Each job first runs with an empty kernel cache, and then several times with a full one, of which the median run is
shown. Nothing else is kept between runs. The jobs are sized for a GPU; --smaller takes an eighth of the cells.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CONFIGS = Path(__file__).resolve().parents[1] / "configs"
PHASES = ["mesh", "setup", "solve", "output", "estimate"]


@dataclass(frozen=True)
class Job:
    case: str
    cells: int = 0  # along each side of a box
    refine: int = 0  # of a mesh file
    settings: tuple[str, ...] = ()
    geometry: str = ""  # for Gmsh, if the mesh does not come with the project

    def arguments(self, smaller: int) -> list[str]:
        cells = self.cells >> smaller
        size = f"mesh.box.cells={[cells] * 3}" if self.cells else f"mesh.refine={max(self.refine - smaller, 0)}"
        return [str(CONFIGS / self.case), *(word for change in (size, *self.settings) for word in ("--set", change))]


JOBS = {
    "cube": Job("benchmarks/cube.yaml", cells=54),
    "elastic-cube": Job("benchmarks/elastic-cube.yaml", cells=50),
    "iron-cube": Job("benchmarks/iron-cube.yaml", cells=32, settings=("degree=4",)),
    "bracket": Job("bracket.yaml", refine=2),
    "heat-sink": Job("heat-sink.yaml", refine=2),
    "cover": Job("benchmarks/cover.yaml", refine=1, geometry="benchmarks/cover.geo"),
    "cover-modes": Job("benchmarks/cover-modes.yaml", refine=1, geometry="benchmarks/cover.geo"),
    "power-module": Job("power-module.yaml", refine=3, settings=("output.fields=[]",)),
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    summary: dict[str, Any]


def run_once(command: list[str], cache: str) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"LOBATTO_CACHE_DIR": cache}
        start = time.perf_counter()
        subprocess.run([*command, "--quiet", "--output", folder], env=environment, check=True)
        seconds = time.perf_counter() - start
        return Timing(seconds, json.loads((Path(folder) / "summary.json").read_text(encoding="utf-8")))


def first_answer(summary: dict[str, Any]) -> str:
    if summary.get("frequencies"):
        return f"first frequency {summary['frequencies'][0]:.6g}"
    name, value = next(iter(summary["report"].items()))
    return f"{name} {value:.6g}"


def time_job(name: str, options: argparse.Namespace) -> None:
    job = JOBS[name]
    if job.geometry and not (CONFIGS / job.geometry).with_suffix(".msh").exists():
        subprocess.run(["gmsh", "-3", "-v", "1", str(CONFIGS / job.geometry)], check=True)
    command = [*shlex.split(options.program), "run", *job.arguments(options.smaller), "--backend", options.backend]
    with tempfile.TemporaryDirectory() as cache:
        first = run_once(command, cache)
        later = sorted((run_once(command, cache) for _ in range(options.repeats)), key=lambda run: run.seconds)
    median = later[len(later) // 2]
    summary = median.summary
    phases = [summary["seconds"][phase] for phase in PHASES]
    times = [*phases, median.seconds - sum(phases), median.seconds, first.seconds]
    cells = [name, f"{summary['dofs'] / 1e6:.2f}", str(summary["solver"]["iterations"])]
    print("|", " | ".join([*cells, *(f"{each:.2f}" for each in times), first_answer(summary)]), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"of {', '.join(JOBS)}; by default all")
    parser.add_argument("--program", default="build/bin/lobatto", help="with its launcher, if any")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--smaller", action="count", default=0, help="may be given more than once")
    options = parser.parse_args()
    if unknown := [name for name in options.jobs if name not in JOBS]:
        parser.error(f"there is no job '{unknown[0]}'; choose from {', '.join(JOBS)}")
    columns = ["job", "million DoFs", "iterations", "mesh", "set-up", "solve", "reports and files", "estimates"]
    columns += ["start and exit", "launch to exit", "first run", "answer"]
    print("|", " | ".join(columns), "|")
    print("|" + "---|" * len(columns))
    try:
        for name in options.jobs or JOBS:
            time_job(name, options)
    except (subprocess.CalledProcessError, FileNotFoundError) as failure:
        print(f"time_jobs.py: error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
