#!/usr/bin/python3
"""check_includes.py [TREE]: checks that the includes in app/, kernels/ and src/ point one way.

A module is app, kernels, or a folder of src. Its parts are its subfolders, and its own files taken together.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A module may include those beside it, and whatever those may include. docs/architecture.md explains the layers.
MAY_INCLUDE: dict[str, list[str]] = {
    "app": ["run", "cluster", "bench"],
    "lobatto.h": ["run"],
    "cluster": ["run", "bench"],
    "bench": ["physics"],
    "run": ["physics", "analysis", "estimate"],
    "estimate": ["results"],
    "analysis": ["results"],
    "physics": ["model"],
    "results": ["model"],
    "model": ["input", "expression", "solvers", "io"],
    "input": ["expression"],
    "expression": ["base", "kernels"],
    "solvers": ["operators"],
    "operators": ["backends", "space"],
    "io": ["space"],
    "backends": ["basis"],
    "space": ["mesh"],
    "mesh": ["basis"],
    "basis": ["base", "kernels"],
    "base": [],
    "kernels": [],
}

# No subfolder of these modules may include another.
INDEPENDENT_SUBFOLDERS = {"physics"}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


@dataclass(frozen=True)
class Part:
    module: str
    subfolder: str  # empty for the module's own files

    @staticmethod
    def holding(file: Path) -> "Part":
        """`file` is relative to the top of the tree."""
        names = file.parts[1:] if file.parts[0] == "src" else file.parts
        return Part(names[0], names[1] if len(names) > 2 else "")

    def __str__(self) -> str:
        return f"{self.module}/{self.subfolder}"


@dataclass(frozen=True)
class Include:
    source: Part
    target: Part
    text: str  # the file and line, and what is included


def sources_in(tree: Path) -> list[Path]:
    return sorted(file.relative_to(tree) for top in ("app", "kernels", "src") for file in (tree / top).rglob("*")
                  if file.suffix in (".h", ".cpp"))


def includes_in(tree: Path, file: Path) -> Iterator[Include]:
    """Those that name a file of the tree."""
    for number, line in enumerate((tree / file).read_text(encoding="utf-8").splitlines(), 1):
        if not (match := INCLUDE.match(line)):
            continue
        candidates = ((folder / match[1]).resolve() for folder in (tree / file.parent, tree / "src", tree))
        if found := next((path for path in candidates if path.is_file() and path.is_relative_to(tree)), None):
            yield Include(Part.holding(file), Part.holding(found.relative_to(tree)),
                          f"{file}:{number}: includes {match[1]}")


def reachable(table: Mapping[str, list[str]]) -> dict[str, set[str]]:
    """For each module, itself and all that it may include. Raises CycleError if the table has a cycle."""
    allowed: dict[str, set[str]] = {}
    for module in TopologicalSorter(table).static_order():
        allowed[module] = {module}.union(*(allowed[lower] for lower in table[module]))
    return allowed


def forbidden_includes(includes: list[Include]) -> Iterator[str]:
    allowed = reachable(MAY_INCLUDE)
    for include in includes:
        source, target = include.source, include.target
        if source.module in allowed and target.module not in allowed[source.module]:
            yield f"{include.text}, but {source.module} may not include {target.module}"
        is_between_subfolders = source.module == target.module and source.subfolder and target.subfolder
        if is_between_subfolders and source != target and source.module in INDEPENDENT_SUBFOLDERS:
            yield f"{include.text}, but {source} may not include {target}: move what they share to a lower module"


def cycles(includes: list[Include]) -> Iterator[str]:
    """One cycle for each module that has any, with an include that makes each of its steps."""
    graphs: dict[str, dict[Part, dict[Part, Include]]] = defaultdict(lambda: defaultdict(dict))
    for include in includes:
        source, target = include.source, include.target
        if source.module == target.module and source != target:
            graphs[source.module][source].setdefault(target, include)
    for graph in graphs.values():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            steps = "".join(f"\n  {graph[source][target].text}" for source, target in zip(cycle, cycle[1:]))
            yield f"folders include each other: {' -> '.join(map(str, cycle))}{steps}"


def faults_in(tree: Path) -> Iterator[str]:
    sources = sources_in(tree)
    for module in sorted({Part.holding(file).module for file in sources} - MAY_INCLUDE.keys()):
        yield f"{module} is not in the table of scripts/check_includes.py: add it, with what it may include"
    includes = [include for file in sources for include in includes_in(tree, file)]
    yield from forbidden_includes(includes)
    yield from cycles(includes)


def main() -> int:
    tree = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    faults = list(faults_in(tree))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
