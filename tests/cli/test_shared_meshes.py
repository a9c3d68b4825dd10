"""Meshes that other projects made."""

import csv
import math

import pytest
from cases import with_solution
from runner import SHARED_MESHES

SOURCES = SHARED_MESHES / "SOURCES.tsv"


def public_files():
    if not SOURCES.exists():
        return [pytest.param(None, id="absent", marks=pytest.mark.skip(f"there are no meshes in {SHARED_MESHES}"))]
    with SOURCES.open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [pytest.param(row, id=row["file"]) for row in rows]


@pytest.mark.parametrize("source", public_files())
def test_solves(lobatto, source):
    mesh = {"file": str(SHARED_MESHES / source["file"])}
    degree = max(2, int(source["geometry_order"]))  # high enough to hold a linear function on curved cells
    case = with_solution(mesh, degree, "1 + x - 2 * y + 3 * z")
    if source["file"] == "gmsh-3d-binary-64.msh":  # its own group `boundary` leaves the ends in x insulated
        case = with_solution(mesh | {"periodic": False}, degree, "1 - 2 * y + 3 * z")
    if "Closed surface" in source["tricky"]:
        case = with_solution(mesh, degree, 3, source=6)
        case["materials"][0]["reaction"] = 2
        del case["boundaries"]
    summary = lobatto.solve(case, ranks=2)
    volume = float(source["total_volume_or_area"])
    assert summary["mesh"]["volume"] == pytest.approx(volume, rel=1e-9)
    assert summary["errors"]["h1"] < 1e-9 * math.sqrt(volume)
    assert summary["errors"]["l2"] < 1e-9 * math.sqrt(volume)
