#!/usr/bin/python3
"""Draws docs/images/throughput.svg from the tables of docs/performance.md. Needs python3-matplotlib."""

from pathlib import Path

import matplotlib.pyplot as plt  # type: ignore  # it ships no types

DOCS = Path(__file__).resolve().parents[1] / "docs"


def table(corner: str) -> tuple[list[float], dict[str, list[float]]]:
    """The numbered columns, and the rows by name, of the table whose first heading is `corner`."""
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    lines = text[text.index(f"| {corner} |"):].split("\n\n")[0].splitlines()
    head, _, *body = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    columns = [number for number, cell in enumerate(head) if cell[0].isdigit()]
    return [float(head[i]) for i in columns], {row[0]: [float(row[i]) for i in columns] for row in body}


def main() -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "lobatto"})
    figure, (by_degree, by_size) = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True, layout="constrained")
    for axes, corner, title in [(by_degree, "BP3, degree", "10 million DoFs"), (by_size, "BP3, DoFs", "degree 4")]:
        places, rows = table(corner)
        for name, rates in rows.items():
            axes.plot(places, rates, "k:" if "limit" in name else "o-", label=name.replace("`", ""))
        axes.set(title=f"BP3 on an H100, {title}", xlabel=corner.split(", ")[1])
        axes.grid(alpha=0.3)
        axes.legend()
    by_degree.set(ylabel="GDoF/s", ylim=(0, None))
    by_size.set_xscale("log")
    figure.savefig(DOCS / "images" / "throughput.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
