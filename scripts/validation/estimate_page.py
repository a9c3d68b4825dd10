"""Writes docs/estimate-table.md; see scripts/estimate-table."""

import argparse
import itertools
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from validation.estimates import LEVELS, Comparison, compare
from validation.table import CONFIGS, Case, overrides_of, read_cases

PAGE = CONFIGS.parent / "docs" / "estimate-table.md"
TARGETS = 0.95, 0.80  # the shares that must be not too small, and not too large

HEAD = """# Estimates against true errors

`scripts/estimate-table` runs the [validation cases](validation.md), divides the [estimate](estimates.md) of each
checked result by its true error, and writes this page. The targets are a ratio of at least 1/3 for 95% of the results,
and of at most 10 for 80%. These results are from {backends}.

Each case runs on a *coarse* mesh, which is its own at degree 2; on that mesh *refined* once; and at its *own* degree,
if that is another. Its steps stay as they are. Each runs with the default, `estimate: auto`, and with
`estimate: quick`, which is what a large case gets.

| `estimate` | results | count | at least 1/3 | at most 10 | median |
|---|---|---|---|---|---|
{shares}

- A reference is in doubt by its rounding, by the solver's default tolerance of 1e-8, or by the `uncertainty` that
  [validation.toml](../configs/validation.toml) gives a theory such as that of beams. An error is *measured* if it is
  over three times that doubt.
- Any other error is known only to lie in a range. It counts among *all*, and misses a target if the whole range does.
- A result that is called `singular` counts as too large.
- A result with no estimate, or a run with no answer, is in no share: {missing}.
- Left out, since their references are not exact answers: {left_out}.

## The cases

A cell has the least and the greatest ratio of a run. Those that miss a target are bold. A dot means that no error is
measured and no target is missed, and a dash that there is no estimate.

| case | {columns} |
|---|{rule}
{rows}
"""

Results = dict[tuple[str, str, str], list[Comparison]]  # by the case's name, the estimate and the level


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/estimate-table", epilog="A partial run does not write the page.")
    parser.add_argument("program", help=argparse.SUPPRESS)
    parser.add_argument("--backend", help="by default cpu for the large cases, and cpu/ref for the rest")
    parser.add_argument("--cases", default="", metavar="REGEX", help="only those whose names have it")
    parser.add_argument("--small", action="store_true", help="leave out the large cases")
    parser.add_argument("--estimates", nargs="+", default=["auto", "quick"], choices=["auto", "quick", "thorough"])
    parser.add_argument("--levels", nargs="+", default=list(LEVELS), choices=LEVELS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the runs, and reuse those of this program")
    parser.add_argument("--verbose", action="store_true", help="print every result, and not only the misses")
    return parser.parse_args()


def solve(case: Case, changes: dict[str, Any], folder: Path, options: argparse.Namespace) -> Any:
    """None if the run has no answer."""
    file, program = folder / "summary.json", Path(shutil.which(options.program) or options.program)
    if not file.exists() or file.stat().st_mtime < program.stat().st_mtime:
        file.unlink(missing_ok=True)
        backend = options.backend or ("cpu" if case.is_large else "cpu/ref")  # the latter compiles nothing
        command = [str(program), "run", str(CONFIGS / case.file), "--backend", backend, "--output", str(folder)]
        overrides = [*case.overrides, *overrides_of(changes | {"output.fields": []})]
        process = subprocess.run([*command, "--overwrite", *overrides], capture_output=True, text=True, check=False)
        if process.returncode != 0:
            print(f"{folder.name}: {process.stderr.strip()}")
    summary = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    return summary if summary.get("status") in ("converged", "inaccurate") else None


def has_own_degree(case: Case) -> bool:
    named = re.search(r"^degree: (\d+)", (CONFIGS / case.file).read_text(encoding="utf-8"), re.MULTILINE)
    return named is not None and named[1] != "2"


def is_miss(each: Comparison) -> bool:
    return each.estimate is not None and (each.is_too_small or each.is_too_large)


def describe(each: Comparison) -> str:
    if each.estimate is None:
        return f"{each.quantity}: error {each.error:.1e}, no estimate"
    verdict = " TOO SMALL" if each.is_too_small else " too large" if each.is_too_large else ""
    doubt = "" if each.is_measured else f" (+- {each.doubt:.0e})"
    return f"{each.quantity}: error {each.error:.1e}{doubt}, estimate {each.estimate:.1e}, {each.ratio:.2g}{verdict}"


def run_all(cases: list[Case], folder: Path, options: argparse.Namespace) -> Results:
    results: Results = {}
    for case, estimate, level in itertools.product(cases, options.estimates, options.levels):
        if level == "own" and not has_own_degree(case):
            continue
        name = f"{case.name}.{estimate}.{level}"
        summary = solve(case, LEVELS[level] | {"estimate": estimate}, folder / name, options)
        results[case.name, estimate, level] = compare(case, summary) if summary else []
        for each in filter(lambda each: options.verbose or is_miss(each), results[case.name, estimate, level]):
            print(f"{name:42} {describe(each)}", flush=True)
    return results


def estimated(results: Results, estimate: str) -> list[Comparison]:
    return [each for key, run in results.items() for each in run if key[1] == estimate and each.estimate is not None]


def shares_of(comparisons: list[Comparison]) -> tuple[float, float]:
    count = max(len(comparisons), 1)
    too_small, too_large = sum(c.is_too_small for c in comparisons), sum(c.is_too_large for c in comparisons)
    return 1 - too_small / count, 1 - too_large / count


def share_rows(results: Results, estimate: str) -> list[str]:
    everything = estimated(results, estimate)
    measured = [each for each in everything if each.is_measured]
    ratios = sorted(each.ratio for each in measured)
    median = f"{ratios[len(ratios) // 2]:.1f}" if ratios else ""
    return [
        f"| `{estimate}` | {name} | {len(some)} | " + "".join(f"{share:.1%} | " for share in shares_of(some))
        + f"{middle} |"
        for name, some, middle in [("measured", measured, median), ("all", everything, "")]
    ]


def count_missing(results: Results, estimate: str) -> str:
    runs = [run for key, run in results.items() if key[1] == estimate]
    count = sum(each.estimate is None for run in runs for each in run)
    return f"{count} results and {runs.count([])} runs with `{estimate}`"


def cell(run: list[Comparison] | None) -> str:
    if run is None:
        return ""
    known = [each for each in run if each.estimate is not None]
    shown = sorted((each for each in known if each.is_measured or is_miss(each)), key=lambda each: each.ratio)
    texts = []
    for each in shown[:1] + shown[-1:]:
        text = "singular" if math.isinf(each.ratio) else f"{float(f'{each.ratio:.2g}'):g}"
        texts.append(f"**{text}**" if is_miss(each) else text)
    return " to ".join(dict.fromkeys(texts)) or ("·" if known else "-")


def page(cases: list[Case], results: Results, options: argparse.Namespace) -> str:
    columns = list(itertools.product(options.estimates, options.levels))
    rows = [[case.name, *(cell(results.get((case.name, how, level))) for how, level in columns)] for case in cases]
    return HEAD.format(
        backends=f"`{options.backend}`" if options.backend else "`cpu` and `cpu/ref`",
        shares="\n".join(row for estimate in options.estimates for row in share_rows(results, estimate)),
        missing=", and ".join(count_missing(results, estimate) for estimate in options.estimates),
        left_out=", ".join(case.name for case in read_cases() if not case.is_exact),
        columns=" | ".join(f"`{estimate}`, {level}" for estimate, level in columns),
        rule="---|" * len(columns),
        rows="\n".join(f"| {' | '.join(row)} |" for row in rows),
    )


def main() -> None:
    options = parse_arguments()
    exact = [case for case in read_cases() if case.is_exact]
    cases = [case for case in exact if re.search(options.cases, case.name) and not (options.small and case.is_large)]
    with tempfile.TemporaryDirectory() as scratch:
        results = run_all(cases, (options.keep or Path(scratch)).resolve(), options)
    print("\n| estimate | results | count | at least 1/3 | at most 10 | median |")
    for estimate in options.estimates:
        print(*share_rows(results, estimate), f"missing: {count_missing(results, estimate)}", sep="\n")
    if cases != exact or options.levels != list(LEVELS) or options.estimates != ["auto", "quick"]:
        return
    PAGE.write_text(page(cases, results, options), encoding="utf-8")
    for estimate in options.estimates:
        measured = [each for each in estimated(results, estimate) if each.is_measured]
        if any(share < target for share, target in zip(shares_of(measured), TARGETS)):
            sys.exit(f"The estimates of `estimate: {estimate}` miss a target")


if __name__ == "__main__":
    main()
