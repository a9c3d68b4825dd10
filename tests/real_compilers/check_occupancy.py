#!/usr/bin/python3
"""Prints the LDS, registers and wavefronts of each fused kernel that default runs use on AMD's cards, without a card.

It fails if one does not compile, spills registers, or leaves a compute unit of CDNA fewer than 4 wavefronts.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from binaries import Kernel, amd_kernels
from default_cases import MIXED, PRISM_AND_PYRAMID, default_cases

ROW = "{:8}{:>8}{:>7}{:>10}{:>8}{:>6}  {}"
TERM_HEADING = "term; law; points; precision; family"
INCLUDE = re.compile(r"^#include.*\n", flags=re.M)
KERNELS_A_PROGRAM = 20


def collect(options: argparse.Namespace, folder: Path) -> None:
    """Writes each target's kernels to its own folder."""
    (folder / MIXED["file"]).write_text(PRISM_AND_PYRAMID)
    files = []
    for number, case in enumerate(default_cases(options.degrees)):
        files.append(folder / f"{number}.yaml")
        files[-1].write_text(json.dumps(case))
    variables = os.environ | {"LD_LIBRARY_PATH": str(options.build / "hip-standin"), "ROCM_PATH": ""}
    command = [options.build / "bin" / "default_kernels", folder, ",".join(options.targets)]
    cores = min(len(os.sched_getaffinity(0)), len(files))
    solvers = [subprocess.Popen([*command, *files[core::cores]], env=variables) for core in range(cores)]
    if any([solver.wait() for solver in solvers]):
        sys.exit("the cases could not be solved")


def joined(sources: list[Path]) -> str:
    """One program, with each kernel named after its source. hiprtc takes half as long over it, for the same code."""
    texts = {f"k{source.stem}": source.read_text() for source in sources}
    includes = dict.fromkeys(line for text in texts.values() for line in INCLUDE.findall(text))
    bodies = {name: re.sub(r"^fused_\w+", name, INCLUDE.sub("", text), flags=re.M) for name, text in texts.items()}
    return "".join(includes) + "".join(f"namespace for_{name} {{\n{body}}}\n" for name, body in bodies.items())


def compiled(build: Path, target: str, sources: list[Path]) -> dict[str, Kernel]:
    programs = []
    for first in range(0, len(sources), KERNELS_A_PROGRAM):
        programs.append(sources[0].with_name(f"{first}.program"))
        programs[-1].write_text(joined(sources[first:first + KERNELS_A_PROGRAM]))
    subprocess.run([build / "bin" / "compile_kernels", target, sources[0].parent, *programs], check=True)
    for error in sources[0].parent.glob("*.error"):
        sys.exit(f"a kernel does not compile for {target}: {error.read_text()}")
    return {kernel.name: kernel for program in programs for kernel in amd_kernels(program.with_suffix(".bin"), target)}


def waves_of_compute_unit(kernel: Kernel, lds_bytes: int) -> int:
    """For CDNA 2 and 3. Each of four SIMDs has 512 registers a lane and room for 8 wavefronts; blocks fit whole."""
    block_waves = math.ceil(kernel.threads / 64)
    by_registers = 4 * min(8, 512 // (8 * math.ceil(kernel.registers / 8))) // block_waves
    by_lds = 65536 // (512 * max(1, math.ceil(lds_bytes / 512)))
    return block_waves * min(by_registers, by_lds, 16 if block_waves > 1 else 32)


def faults_unless_compiled(target: str, source: Path, term: str, lds_bytes: int) -> list[str]:
    """Prints the row of a kernel that is not compiled, whose wavefronts are those left if it took every register."""
    threads = int(re.findall(r"_KERNEL\((\d+)", source.read_text())[0])
    waves = waves_of_compute_unit(Kernel(term, 512, None, 0, threads=threads), lds_bytes)
    print(ROW.format(target, threads, lds_bytes, "-", "-", f"{waves}+", term))
    return [f"on {target}, {term} may have only {waves} wavefronts a compute unit"] if waves < 4 else []


def faults_of(target: str, kernel: Kernel, term: str, dynamic_lds_bytes: int) -> list[str]:
    """Prints the kernel's row."""
    lds_bytes = kernel.static_shared_bytes + dynamic_lds_bytes
    is_cdna = target.startswith("gfx9")
    waves = waves_of_compute_unit(kernel, lds_bytes)
    shown = waves if is_cdna else "-"
    print(ROW.format(target, kernel.threads, lds_bytes, kernel.registers, kernel.spilled, shown, term))
    faults = {
        f"has {waves} wavefronts a compute unit": is_cdna and waves < 4,
        f"spills {kernel.spilled} registers": bool(kernel.spilled),
        "has no MFMA instruction": term.endswith("matrix cores") and not kernel.uses_mfma,
        "adds doubles with a compare-and-swap loop": is_cdna and kernel.fp64_atomics == "loop",
    }
    return [f"on {target}, {term} {fault}" for fault, applies in faults.items() if applies]


def check(options: argparse.Namespace, target: str, folder: Path) -> list[str]:
    terms = {path: path.read_text().replace("lobatto::kernels::", "").split(" ", 1) for path in folder.glob("*.term")}
    wanted = "" if target.startswith("gfx9") else options.rdna_terms
    chosen = sorted((term, int(lds), path) for path, (lds, term) in terms.items() if re.search(wanted, term))
    if not chosen:
        return [f"there is no kernel for {target}"]
    sources = [path.with_suffix(".hip") for term, _, path in chosen if wanted or re.search(options.compile, term)]
    kernels = compiled(options.build, target, sources) if sources else {}
    faults = []
    for term, lds, path in chosen:
        if kernel := kernels.get(f"k{path.stem}"):
            faults += faults_of(target, kernel, term, lds)
        else:
            faults += faults_unless_compiled(target, path.with_suffix(".hip"), term, lds)
    print(f"{target}: {len(chosen)} kernels, {len(kernels)} compiled, {len(faults)} faults", flush=True)
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", help="such as gfx90a, gfx942 or gfx1100")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder (default: build)")
    parser.add_argument("--degrees", type=int, nargs="+", default=range(1, 7), help="(default: 1 to 6)")
    parser.add_argument("--compile", metavar="REGEX", default="", help="on CDNA, compile only the terms that match")
    parser.add_argument("--rdna-terms", metavar="REGEX", default=".", help="on RDNA, only the terms that match")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        collect(options, Path(name))
        print(ROW.format("target", "threads", "LDS", "registers", "spilled", "waves", TERM_HEADING))
        faults = [fault for target in options.targets for fault in check(options, target, Path(name, target))]
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
