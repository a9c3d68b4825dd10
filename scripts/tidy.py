#!/usr/bin/python3
"""tidy.py FILE...: runs clang-tidy on these sources and kernels, and on the headers that they include.

clang-tidy spends most of its time on the standard library, so the sources of a module are read as one unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"

HOST_KERNEL = ["-std=c++17", f"-I{ROOT}"]
GPU_KERNEL = [*HOST_KERNEL, "-DLOBATTO_GPU", "-D__global__=", "-D__shared__=", "-D__launch_bounds__(...)=",
              "-include", str(ROOT / "tests/hip_standin/prelude.h")]

# What an unindented line declares: a type, or else the name before the first bracket or equals sign.
DECLARATION = re.compile(r"^(?:(?:struct|class|enum(?: class)?) (\w+)|(?=\w)[^(={\n]* (\w+) ?[(={;])", re.M)


@dataclass
class Unit:
    module: Path
    options: list[str]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def declared_names(source: Path) -> set[str]:
    text = re.sub(r"^(using|namespace) .*", "", source.read_text(), flags=re.M)
    return {type_name or name for type_name, name in DECLARATION.findall(text)}


def source_options() -> dict[Path, list[str]]:
    options = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        unit = Path(entry["file"])
        joined = re.findall(r'^#include "(.*)"', unit.read_text(), re.M) if unit.parent.name == "Unity" else [unit]
        options.update({Path(source).resolve(): words[1:words.index("-o")] for source in joined})
    return options


def group(files: list[Path]) -> list[Unit]:
    """Two sources that declare the same private name cannot share a unit."""
    known = source_options()
    units: list[Unit] = []
    for file in files:
        if file.is_relative_to(ROOT / "kernels"):
            options, names = HOST_KERNEL if file.is_relative_to(ROOT / "kernels/cpu") else GPU_KERNEL, set()
        elif file.suffix == ".h":
            continue
        elif file in known:
            options, names = known[file], declared_names(file)
        else:
            sys.exit(f"{file} is not part of the build in {BUILD}: run scripts/test first")
        module = Path(*file.parent.relative_to(ROOT).parts[:1 if file.suffix == ".h" else 2])
        alike = (unit for unit in units if (unit.module, unit.options) == (module, options))
        unit = next((unit for unit in alike if not unit.names & names), None)
        if not unit:
            units.append(unit := Unit(module, options))
        unit.files.append(file)
        unit.names |= names
    return sorted(units, key=lambda unit: -len(unit.files))


def findings(files: list[Path], options: list[str]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{file}"\n' for file in files)
        joined.flush()
        result = subprocess.run(["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", joined.name, "--",
                                 *options, "-w"], capture_output=True, text=True, cwd=BUILD)
    if "clang-diagnostic-error" in result.stdout and len(files) > 1:  # they may clash in some other way
        half = len(files) // 2
        print(f"slow: {files[0].relative_to(ROOT)} and {len(files) - 1} more do not compile as one unit", flush=True)
        return findings(files[:half], options) + findings(files[half:], options)
    return (result.stdout or result.stderr) if result.returncode else ""


def main() -> int:
    units = group([Path(name).resolve() for name in sys.argv[1:]])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = "".join(pool.map(lambda unit: findings(unit.files, unit.options), units))
    print(f"{found}clang-tidy read {len(units)} units")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
