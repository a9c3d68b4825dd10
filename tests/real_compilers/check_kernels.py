#!/usr/bin/python3
"""Compiles the kernel sources that the HIP stand-in kept with a vendor's own compiler, and reports on each kernel.

It fails if a source does not compile, or if a kernel adds doubles with a compare-and-swap loop.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from binaries import Kernel, amd_kernels, nvidia_kernels

ROW = "{:10} {:40} {:>9} {:>7} {:>6} {:>7}  {}"
NUMBERS = re.compile(r"(?:-?\b\d[\w.+-]*[,\s]*)+")


def largest_of_each_family(sources: list[Path]) -> list[Path]:
    """A family's sources differ only in their numbers, which are sizes for the most part."""
    families = defaultdict(list)
    for source in sources:
        text = source.read_text()
        families[NUMBERS.sub("", text)].append((sum(map(int, re.findall(r"\b\d{1,4}\b", text))), source))
    return sorted(max(family)[1] for family in families.values())


def dynamic_shared_bytes(source: Path, kernel: Kernel) -> int:
    """The most that the stand-in saw at a launch."""
    record = source.with_suffix(".shared")
    launches = [line.split() for line in record.read_text().splitlines()] if record.exists() else []
    return max((int(size) for name, size in launches if name == kernel.name), default=0)


def report(source: Path, binary: Path, target: str, no_spills: str | None) -> list[str]:
    """Prints a row for each kernel, and returns the faults."""
    if not binary.exists():
        return [f"{source}: {binary.with_suffix('.error').read_text()}"]
    faults = []
    for kernel in nvidia_kernels(binary) if target.startswith("sm_") else amd_kernels(binary, target):
        shared = kernel.static_shared_bytes + dynamic_shared_bytes(source, kernel)
        spilled = "-" if kernel.spilled is None else kernel.spilled
        print(ROW.format(source.stem[:10], kernel.name, kernel.registers, spilled, kernel.stack_bytes, shared,
                         kernel.fp64_atomics))
        if kernel.fp64_atomics == "loop":
            faults.append(f"{source}: {kernel.name} adds doubles with a compare-and-swap loop")
        if kernel.spilled and no_spills and re.search(no_spills, source.read_text()):
            faults.append(f"{source}: {kernel.name} spills {kernel.spilled} registers")
    return faults


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", help="such as gfx90a, gfx942 or sm_90")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder (default: build)")
    parser.add_argument("--sources", type=Path, help="what HIP_STANDIN_DUMP named (default: that of the last tests)")
    parser.add_argument("--one-a-family", action="store_true", help="of sources that differ only in sizes, take one")
    parser.add_argument("--no-spills", metavar="REGEX", help="fail if a source that matches spills on an AMD target")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    folder = options.sources or options.build / "kernel-sources"
    sources = sorted(folder.glob("*.hip"))
    if not sources:
        sys.exit(f"{folder} holds no kernel sources: run the tests that use the HIP stand-in first")
    if options.target not in ("gfx90a", "gfx942"):  # the stand-in is a gfx90a, and no other card is given these
        sources = [source for source in sources if "AmdMatrixCores" not in source.read_text()]
    chosen = largest_of_each_family(sources) if options.one_a_family else sources
    with tempfile.TemporaryDirectory() as binaries:
        if status := subprocess.call([options.build / "bin" / "compile_kernels", options.target, binaries, *chosen]):
            return status
        print(ROW.format("source", "kernel", "registers", "spilled", "stack", "shared", "FP64 atomics"))
        faults = [fault for source in chosen
                  for fault in report(source, Path(binaries, source.stem + ".bin"), options.target, options.no_spills)]
    print(*faults, f"{options.target}: {len(chosen)} of {len(sources)} sources tried, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
