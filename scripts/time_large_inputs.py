#!/usr/bin/env python3
"""Times runs whose input is large in one way, and ten times as large, and prints the table of docs/limits.md."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

Case = dict[str, object]

MATERIAL = {"conductivity": 1, "reaction": 1, "source": 1}
SMALL: Case = {
    "mesh": {"box": {"cells": [4, 4]}},
    "degree": 1,
    "materials": [MATERIAL],
    "solver": {"preconditioner": "jacobi"},
    "output": {"fields": []},
}


def write_strips(folder: Path, cells: int, sets: int = 0) -> Case:
    """An Abaqus mesh of unit squares, 100 to a row. The first `sets` are each in a set of their own."""
    rows = cells // 100
    lines = ["*NODE", *(f"{1 + x + 101 * y}, {x}, {y}" for y, x in product(range(rows + 1), range(101)))]
    lines.append("*ELEMENT, TYPE=CPS4")
    for y, x in product(range(rows), range(100)):
        corner = 1 + x + 101 * y
        lines.append(f"{1 + x + 100 * y}, {corner}, {corner + 1}, {corner + 102}, {corner + 101}")
    lines += [f"*ELSET, ELSET=s{cell}\n{cell + 1}" for cell in range(sets)]
    (folder / "strips.inp").write_text("\n".join(lines) + "\n")
    return {"mesh": {"file": "strips.inp"}}


def parameters(_: Path, count: int) -> Case:
    return {"parameters": {"p0": 1} | {f"p{i}": f"p{i - 1} + 1" for i in range(1, count)}}


def terms(_: Path, count: int) -> Case:
    return {"materials": [MATERIAL | {"source": "+".join(["x"] * count)}]}


def boundaries(_: Path, count: int) -> Case:
    return {"boundaries": [{"groups": "xmin", "heat_flux": 1 + i} for i in range(count)]}


def samples(folder: Path, count: int) -> Case:
    draw = random.Random(1).random
    (folder / "gauges.csv").write_text("x,y\n" + "".join(f"{draw()},{draw()}\n" for _ in range(count)))
    return {"output": {"fields": [], "samples": {"gauges": {"file": "gauges.csv"}}}}


def materials(folder: Path, count: int) -> Case:
    entries = [{"groups": f"s{i}", "conductivity": 1 + i % 7, "reaction": 1} for i in range(count)]
    return write_strips(folder, count + 100, count) | {"materials": [*entries, MATERIAL]}


def checkpoints(_: Path, count: int) -> Case:
    line = {"from": [0, 0], "to": [1, 1], "count": 2}
    return {
        "analysis": "transient",
        "materials": [MATERIAL | {"density": 1, "specific_heat": 1}],
        "time": {"end": 1, "step": 1 / count, "initial": 0},
        "checkpoint": {"every": 1},
        "report": {"mean": {"mean": "temperature"}},
        "output": {"fields": ["temperature"], "samples": {"line": line}},
    }


INPUTS: list[tuple[str, int, Callable[[Path, int], Case]]] = [
    ("{:,} parameters in a chain", 2000, parameters),
    ("an expression of {:,} terms", 20000, terms),
    ("{:,} boundary entries", 1000, boundaries),
    ("{:,} Abaqus elements", 40000, write_strips),
    ("{:,} samples from a file", 100000, samples),
    ("{:,} materials, each naming its own group", 2000, materials),
    ("{:,} steps, each with a frame, samples and a checkpoint", 1000, checkpoints),
]


def cost(program: str, folder: Path, changes: Case) -> str:
    """The least processor time of three runs, and the peak memory."""
    file = folder / "case.yaml"
    file.write_text(json.dumps(SMALL | changes, separators=(",", ": ")).replace('"', ""))
    command = [program, "run", str(file), "--output", str(folder / "out"), "--backend", "cpu/ref", "--quiet"]
    seconds = []
    for _ in range(3):
        _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
        if status != 0:
            sys.exit("The run failed.")
        seconds.append(usage.ru_utime + usage.ru_stime)
    peak = json.loads((folder / "out" / "summary.json").read_text())["memory"]["host_bytes"]
    return f"{min(seconds):.2f} | {peak / 1e6:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="such as build/bin/lobatto")
    program = parser.parse_args().program
    print("| input | seconds | MB | ten times as much: seconds | MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"| next to none | {cost(program, folder, {})} | | |")
        for title, count, write in INPUTS:
            costs = [cost(program, folder, write(folder, size)) for size in (count, 10 * count)]
            print(f"| {title.format(count)} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main()
