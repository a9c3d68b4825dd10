#!/usr/bin/env python3
"""Runs cases of a million DoFs and more, and prints their peak memory beside what `run --dry-run` predicts.

It fails if a prediction is more than 20% off. src/cluster/plan/ holds the model, and each physics gives it its needs.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIGS = Path(__file__).resolve().parents[1] / "configs"

BASES = {
    "heat": """
materials: [{conductivity: 1, source: 1}]
boundaries: [{groups: boundary, temperature: 0}]""",
    "solid": """
physics: elasticity
materials: [{young: 1, poisson: 0.3, density: 1, body_force: [0, 0, -0.001]}]
boundaries: [{groups: xmin, displacement: [0, 0, 0]}]""",
    "plate": """
physics: elasticity
plane: stress
materials: [{young: 1, poisson: 0.3, body_force: [0, -0.001]}]
boundaries: [{groups: xmin, displacement: [0, 0]}]""",
    "transient": """
analysis: transient
time: {end: 0.06, step: 0.01, initial: 0}
materials: [{conductivity: 1, source: 1, density: 1, specific_heat: 1}]
boundaries: [{groups: boundary, temperature: 0}]""",
    "magnet": """
physics: maxwell
materials: [{permeability: 1, current_density: [0, 0, 1]}]
boundaries: [{groups: boundary, tangential: [0, 0, 0]}]""",
    "cavity": """
physics: maxwell
analysis: modal
modes: {count: 2}
materials: [{permeability: 1, permittivity: 1}]
boundaries: [{groups: boundary, tangential: [0, 0, 0]}]""",
    "current": """
physics: electric
materials: [{electrical_conductivity: 1}]
boundaries: [{groups: xmin, voltage: 0}, {groups: xmax, current: 1}]""",
    "fit": """
analysis: fit
fit: {file: points.csv, column: power, smoothing: 1e-4}""",
}

# The base or a file in configs/, the ranks, the degree, the box or the refinements, and what else is set.
CASES = """
heat 1 4 40,40,40
heat 1 4 25,25,25 output.fields=[]
heat 1 4 40,40,40 output.fields=[temperature,heat_flux]
heat 1 1 110,110,110
heat 1 2 64,64,64
heat 1 3 48,48,48 mesh.box.warp=0.1
heat 1 8 20,20,20
heat 4 4 60,60,60
heat 1 4 32,32,32 materials.0.conductivity=1+x
heat 1 4 30,30,30 mesh.box.kershaw=0.3
heat 1 3 100,100,6 mesh.box.upper=[1,1,0.002]
heat 1 6 24,24,24 solver.smoother=schwarz
heat 1 4 36,36,36 solver.precision=double
heat 1 4 36,36,36 solver.deterministic=true
heat 1 3 44,44,44 solver.deterministic=true mesh.box.shape=tet
solid 1 3 32,32,32 solver.deterministic=true
heat 1 4 26,26,26 solver.preconditioner=jacobi
heat 1 2 50,50,50 solver.preconditioner=amg
heat 1 4 32,32,32 solver.krylov=petsc
heat 1 4 32,32,32 solver.krylov=gmres solver.rtol=1e-8
heat 1 1 100,100,100 mesh.box.shape=tet
heat 1 2 56,56,56 mesh.box.shape=tet
heat 1 4 30,30,30 mesh.box.shape=tet
heat 1 4 400,400
heat 1 1 1200,1200
heat 1 3 400,400 mesh.box.shape=tri
heat 1 4 500000
two-spheres.yaml 1 4 2
heat-sink.yaml 1 4 2
solid 1 4 24,24,24
solid 1 2 40,40,40
solid 1 1 70,70,70
solid 1 2 36,36,36 mesh.box.shape=tet
solid 1 3 26,26,26 mesh.box.warp=0.1 output.fields=[stress]
solid 1 4 18,18,18 materials.0.young=1+x
solid 4 3 44,44,44
plate 1 3 300,300
solid 1 3 24,24,24 physics=hyperelasticity
solid 1 2 35,35,35 physics=hyperelasticity mesh.box.shape=tet
solid 1 4 18,18,18 analysis=modal modes.count=2 materials.0.body_force=null
transient 1 4 26,26,26 analysis=modal modes.count=8 time=null materials.0.source=null
heat 1 4 28,28,28 materials.0.conductivity=1+T solver.rtol=1e-8
heat 1 2 50,50,50 materials.0.conductivity=1+T mesh.box.shape=tet
heat 1 4 32,32,32 points.0.file=points.csv
transient 1 4 32,32,32
transient 1 3 36,36,36 materials.0.conductivity=1+T time.tolerance=0.1
magnet 1 3 26,26,26
magnet 1 1 72,72,72 materials.0.reaction=1
magnet 1 4 20,20,20 materials.0.reaction=1 mesh.box.warp=0.1
magnet 1 2 30,30,30 mesh.box.shape=tet
magnet 1 3 21,21,21 mesh.box.shape=tet materials.0.reaction=1
cavity 1 4 18,18,18
current 1 4 32,32,32
fit 1 3 36,36,36
heat 1 5 27,31,25 mesh.box.warp=0.05
heat 1 3 60,40,20 mesh.box.shape=tet
heat 1 2 700,500
heat 2 2 70,60,50
solid 1 3 50,20,18 mesh.box.shape=tet
solid 1 2 60,50,20 mesh.box.warp=0.05 output.fields=[von_mises]
solid 1 5 16,15,14
transient 1 2 50,44,40 mesh.box.shape=tet
magnet 1 2 40,36,30
current 1 3 50,40,30
bracket.yaml 1 3 2
heat 1 2 150,130,8 mesh.box.upper=[1,1,0.003]
solid 1 2 110,90,4 mesh.box.upper=[1,1,0.01]
transient 1 2 44,40,36 materials.0.conductivity=1+T mesh.box.shape=tet
power-module.yaml 1 2 3 time.end=1
heat 3 3 60,50,44
heat 1 4 70,64,5 mesh.box.upper=[1,1,0.004]
solid 1 3 40,28,16 mesh.box.warp=0.04 output.fields=[von_mises]
heat 2 4 44,36,30
heat 1 3 500,330
solid 2 2 70,40,24
solid 1 2 160,130,1 mesh.box.shape=tet mesh.box.upper=[1,1,0.01]
"""

# The model is checked on these too, but never fitted to them.
OTHER_CASES = """
heat 1 4 37,29,31 mesh.box.warp=0.03
heat 1 2 70,50,44 mesh.box.shape=tet
heat 1 3 96,80,7 mesh.box.upper=[1,1,0.005]
solid 1 2 80,28,20 mesh.box.shape=tet
solid 1 4 30,18,14 mesh.box.warp=0.04 output.fields=[displacement,von_mises]
solid 1 6 15,12,11
transient 1 3 44,32,30 materials.0.conductivity=2+T mesh.box.shape=tet
magnet 1 3 30,26,20
current 1 2 70,60,40 mesh.box.shape=tet
bracket.yaml 1 2 3
heat-sink.yaml 1 3 2
heat 1 4 360,260
plate 1 2 520,300
solid 1 3 120,70,1 mesh.box.shape=tet mesh.box.upper=[1,0.6,0.008]
solid 3 2 70,44,30 mesh.box.shape=tet
heat 4 2 90,70,60
heat 1 5 90,50,3 mesh.box.upper=[1,0.5,0.002]
"""


def arguments_of(line: str, folder: Path) -> tuple[int, list[str]]:
    base, ranks, degree, size, *settings = line.split()
    case, mesh = CONFIGS / base, f"mesh.refine={size}"
    if base in BASES:
        case, mesh = folder / "case.yaml", f"mesh={{box: {{cells: [{size}]}}}}"
        case.write_text(BASES[base])
    if base == "fit" or "points.csv" in line:
        draw = random.Random(1).random
        rows = (f"{draw():.6f},{draw():.6f},{draw():.6f},{draw():.3f}\n" for _ in range(1_000_000))
        (folder / "points.csv").write_text("x,y,z,power\n" + "".join(rows))
    settings = [f"degree={degree}", mesh, "solver.rtol=1e-3", *settings]
    changes = [word for setting in settings for word in ("--set", setting)]
    return int(ranks), ["run", str(case), "--quiet", "--output", str(folder / "out"), *changes]


def check(program: str, backend: str, line: str) -> bool:
    with tempfile.TemporaryDirectory() as name:
        ranks, arguments = arguments_of(line, Path(name))
        command = [program, *arguments, "--backend", backend]
        try:
            plan = json.loads(subprocess.check_output([*command, "--dry-run", "--json", "--ranks", str(ranks)]))
            for _ in range(1 if backend.startswith("cpu") else 2):  # a GPU's compiler adds to a first run's peak
                subprocess.check_call(["mpiexec", "-n", str(ranks), *command] if ranks > 1 else command)
        except subprocess.CalledProcessError:
            print(f"{backend} | {line} | failed", flush=True)
            return False
        summary = json.loads((Path(name) / "out" / "summary.json").read_text())
    pairs = [(plan["memory"][key], peak) for key, peak in summary["memory"].items() if peak > 0]
    figures = " | ".join(f"{peak / 1e6:.0f} MB, {100 * (guess / peak - 1):+.0f}%" for guess, peak in pairs)
    print(f"{backend} | {line} | {summary['dofs']} DoFs, {plan['dofs'] - summary['dofs']:+} | {figures}", flush=True)
    return plan["dofs"] == summary["dofs"] and all(abs(guess / peak - 1) <= 0.2 for guess, peak in pairs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the cases that match this regular expression")
    parser.add_argument("--program", default="build/bin/lobatto")
    parser.add_argument("--backends", default="cpu", help="such as cpu,cuda/gen")
    parser.add_argument("--jobs", type=int, default=1, help="how many cases run at once")
    options = parser.parse_args()
    lines = [line for line in (CASES + OTHER_CASES).splitlines() if line and re.search(options.pattern, line)]
    with ThreadPoolExecutor(options.jobs) as pool:
        checks = [
            pool.submit(check, options.program, backend, line)
            for backend in options.backends.split(",")
            for line in lines
        ]
    return 0 if checks and all(each.result() for each in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
