"""The tutorial's lap joint, against statics and Coulomb's law."""

import pytest
from runner import CONFIGS, history

ESTIMATES = False


def test_the_plates_grip_and_then_slip(fast_lobatto):
    fast_lobatto.solve(CONFIGS / "bolted-joint.yaml")
    rows = history(fast_lobatto)
    assert rows["bolt"][0] == pytest.approx(15000, rel=1e-6)
    assert rows["under_head_z"] == pytest.approx([-force for force in rows["bolt"]], rel=1e-6)
    carried = [-between - head for between, head in zip(rows["between_x"], rows["under_head_x"])]
    assert carried == pytest.approx([6000 * t for t in rows["time"]], abs=1e-2)
    grip = [-along / across for along, across in zip(rows["between_x"], rows["between_z"])]
    assert grip[2] < 0.25 and grip[4] == pytest.approx(0.3, rel=1e-3)
