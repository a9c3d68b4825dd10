"""Features of solids that meet in one case."""

import pytest
from runner import CONFIGS, only_error, settings
from solids import solid

ESTIMATES = False

BOX = {"box": {"cells": [2, 2]}}
LOADS = [{"groups": "xmin", "displacement": [0, 0]}, {"groups": "xmax", "force": [2, 0]}]


def test_modes_after_a_yielding_stage_are_elastic_unless_they_are_prestressed(lobatto):
    case = solid(BOX, LOADS, material={"density": 1}, plane="stress")
    elastic = lobatto.solve(case | {"analysis": "modal"})["eigenvalues"]
    case["materials"][0] |= {"yield": 1, "hardening": 50}
    case["stages"] = [{"name": "pull"}, {"name": "ring", "analysis": "modal"}]
    assert lobatto.solve(case)["eigenvalues"] == pytest.approx(elastic, rel=1e-6)
    case["stages"][1]["modes"] = {"prestress": True}
    assert "plasticity does not work with modes.prestress" in only_error(lobatto.run(case), 2)


def test_a_tiny_incompressible_mesh_has_no_mode_of_its_pressure_alone(lobatto):
    mesh = {"box": {"cells": [2, 2], "lower": [1, 0], "upper": [2, 1]}}
    held = [{"groups": "ymin", "spring": 50}, {"groups": "ymax", "rigid": True}]
    case = solid(mesh, held, material={"poisson": 0.5, "density": 1}, plane="axisymmetric", analysis="modal", solver={})
    first = lobatto.solve(case | {"modes": {"count": 1}})["eigenvalues"][0]
    assert lobatto.solve(case | {"modes": {"count": 200}})["eigenvalues"][0] == pytest.approx(first, rel=1e-5)


def test_a_tie_between_rigid_faces_is_refused(lobatto):
    boundaries = [{"groups": "held", "displacement": 0}, {"groups": "pulled", "displacement": 0}]
    boundaries += [{"groups": side, "rigid": True} for side in ("head", "top")]
    changes = settings(contacts__0={"groups": "head", "with": "top", "tied": True}, boundaries=boundaries, report={})
    assert "does not work with a tie" in only_error(lobatto.run(CONFIGS / "bolted-joint.yaml", *changes), 2)
