"""Writes docs/validation.md. The arguments are the program, then options for `lobatto run`; see scripts/validate."""

import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from picture import draw
from validation.table import CONFIGS, Case, Check, read_cases

DOCS = CONFIGS.parent / "docs"
PICTURES = DOCS / "images" / "validation"

HEAD = """# Validation

`scripts/validate` runs the cases of [configs/validation.toml](../configs/validation.toml) and writes this page; the
tests hold the same cases to the same tolerances. These results are from {backends}. Errors are relative unless marked
"abs". Colours run from blue, the least, to red, and small displacements are magnified.
"""


def fields_to_write(case: Case) -> str:
    is_solid = re.search(r"^physics: \w*elasticity", (CONFIGS / case.file).read_text(encoding="utf-8"), re.MULTILINE)
    names = [case.picture, "displacement"] if is_solid else [case.picture]
    return f"output.fields={json.dumps(names if case.picture else [])}"


def solve(case: Case, command: list[str], folder: Path) -> Any:
    program, *options = command
    arguments = [program, "run", str(CONFIGS / case.file), "--quiet", "--output", str(folder), *case.overrides]
    if subprocess.run([*arguments, "--set", fields_to_write(case), *options], check=False).returncode != 0:
        sys.exit(f"{case.name} did not run, so the page is left as it was")
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


def solution_to_draw(folder: Path, summary: Any) -> Path:
    """The only one, the first mode or the last step."""
    if not (folder / "solution.pvd").exists():
        return folder / "solution.pvtu"
    frames = list(ElementTree.parse(folder / "solution.pvd").iter("DataSet"))
    return folder / frames[0 if summary["eigenvalues"] else -1].attrib["file"]


def row(check: Check, summary: Any) -> str:
    kind = "" if check.relative else " abs"
    error = f"{check.error(summary):.1e}{kind}" + ("" if check.passes(summary) else " **missed**")
    numbers = f"{check.reference:.10g} | {check.result(summary):.10g}"
    return f"| {check.quantity} | {numbers} | {error} | {check.relative or check.absolute:.0e}{kind} |"


def paragraph(case: Case, summary: Any) -> str:
    changes = "".join(f", `{key}={json.dumps(value)}`" for key, value in case.set.items())
    size = f"{summary['mesh']['cells']:,} cells of degree {summary['degree']}, {summary['dofs']:,} DoFs"
    lines = [f"### {case.title}", "", f"[{case.file}](../configs/{case.file}){changes}: {size}.", case.source, ""]
    if case.picture:
        lines += [f"![{case.picture}](images/validation/{case.name}.png) `{case.picture}`", ""]
    lines += ["| quantity | reference | result | error | tolerance |", "|---|---|---|---|---|"]
    return "\n".join(lines + [row(check, summary) for check in case.checks]) + "\n"


def main(command: list[str]) -> None:
    cases, summaries = read_cases(), {}
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            print(case.name, flush=True)
            summaries[case.name] = solve(case, command, Path(scratch, case.name))
        PICTURES.mkdir(exist_ok=True)
        for case in filter(lambda each: each.picture, cases):
            solution = solution_to_draw(Path(scratch, case.name), summaries[case.name])
            draw(str(solution), case.picture, str(PICTURES / f"{case.name}.png"), (240, 150), has_legend=False)

    parts = [HEAD.format(backends=" and ".join(sorted({f"`{each['backend']}`" for each in summaries.values()})))]
    for section, members in itertools.groupby(cases, lambda each: each.section):
        parts += [f"## {section}\n", *(paragraph(case, summaries[case.name]) for case in members)]
    (DOCS / "validation.md").write_text("\n".join(parts), encoding="utf-8")
    missed = [case.name for case in cases if not all(check.passes(summaries[case.name]) for check in case.checks)]
    if missed:
        sys.exit(f"These missed a tolerance: {', '.join(missed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
