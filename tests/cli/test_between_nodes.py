"""What reports and files make of the solution between its nodes."""

import pytest
from runner import csv_rows, history, only_error
from thermal import bar, ends

EXTREMES = {"hot": {"max": "temperature"}, "cold": {"min": "temperature"}}
STORING = {"conductivity": 1, "density": 1, "specific_heat": 1}


def dipping_bar(depth, report):
    """T = 16 (x - 1/4)^2 - depth, on one cell with nodes at 0, 1/2 and 1."""
    return bar(1, 2, {"conductivity": 1, "source": -32}, ends(1 - depth, 9 - depth), absolute_zero=0, report=report)


def plate(cells, boundaries, **more):
    case = {"mesh": {"box": {"cells": cells}}, "materials": [STORING], "boundaries": boundaries, "report": EXTREMES}
    return case | {"output": {"fields": []}} | more


def test_a_peak_between_nodes(lobatto):
    summary = lobatto.solve(bar(1, 2, {"conductivity": 1, "source": 8}, ends(0, 2), report=EXTREMES))
    assert summary["report"] == pytest.approx({"hot": 2.25, "cold": 0})
    assert summary["report_at"]["hot"] == pytest.approx([0.75])


@pytest.mark.parametrize(
    "boundaries",
    [
        [{"groups": "boundary", "temperature": 0}, {"groups": "ymax", "temperature": 100}],
        [{"groups": "ymax", "temperature": 100}, {"groups": ["xmin", "xmax", "ymin"], "temperature": 0}],
        [{"groups": "boundary", "temperature": "x + y > 1.3 ? 100 : 0"}],
    ],
)
@pytest.mark.parametrize("degree, ranks", [(2, 1), (3, 3)])
def test_the_swing_beside_a_jump_of_fixed_temperatures_is_no_extreme(lobatto, boundaries, degree, ranks):
    report = lobatto.solve(plate([4, 4], boundaries, degree=degree), ranks=ranks)["report"]
    assert report == pytest.approx({"hot": 100, "cold": 0}, abs=1e-7)


def test_a_small_jump_hides_no_peak_and_makes_none(lobatto):
    """Each row of nodes is a bar of its own."""
    walls = [{"groups": "xmin", "temperature": "y < 0.5 ? 0 : 0.001"}, {"groups": "xmax", "temperature": 2}]
    case = plate([1, 2], walls, materials=[{"conductivity": [1, 1e-9], "source": 8}])
    assert lobatto.solve(case)["report"] == pytest.approx({"hot": 2.25 + 0.00025, "cold": 0}, abs=5e-5)


def test_nor_is_that_of_an_initial_jump_or_of_one_that_comes_later(lobatto):
    walls = [{"groups": "boundary", "temperature": 0}, {"groups": "ymax", "temperature": "t > 150 ? 100 : 0"}]
    time = {"end": 300, "step": 100, "initial": "x < 0.4 ? 50 : 0"}
    lobatto.solve(plate([4, 4], walls, analysis="transient", time=time), ranks=2)
    rows = history(lobatto)
    assert [rows[name][row] for row in (0, -1) for name in EXTREMES] == pytest.approx([50, 0, 100, 0], abs=1e-7)


def test_fixed_temperatures_that_agree_or_are_replaced_hide_no_peak(lobatto):
    exact = "5 - (x - 0.3)^2 + (y - 0.6)^2"
    walls = [{"groups": "ymin", "temperature": 77}, {"groups": "boundary", "temperature": exact}]
    walls.append({"groups": "xmin", "temperature": "4.91 + abs(y - 0.6)^2"})
    assert lobatto.solve(plate([1, 1], walls))["report"] == pytest.approx({"hot": 5.36, "cold": 4.51})


@pytest.mark.parametrize("report", [{"min": "temperature"}, {"probe": "temperature", "at": [0.25]}])
def test_a_report_below_absolute_zero_is_refused(lobatto, report):
    message = only_error(lobatto.run(dipping_bar(0.5, {"it": report}), ranks=2), 3)
    assert "'it', -0.5" in message and "below absolute zero" in message
    assert lobatto.summary()["solver"]["reason"] == "below_absolute_zero"
    assert lobatto.summary()["report"] == {}
    assert lobatto.solve(dipping_bar(1e-7, {"it": report}))["report"]["it"] == 0


def test_a_transient_ends_at_the_first_row_that_would_be_below_absolute_zero(lobatto):
    time = {"end": 1, "step": 0.25, "initial": "16 * (x - 0.25)^2 + 0.3"}
    case = bar(1, 2, STORING | {"source": -33}, ends("1.3 - t", "9.3 - t"), analysis="transient", time=time)
    assert "at t = 0.5," in only_error(lobatto.run(case | {"absolute_zero": 0, "report": EXTREMES}), 3)
    assert history(lobatto)["cold"] == pytest.approx([0.3, 0.05])


def test_samples_stop_at_absolute_zero(lobatto):
    samples = {"line": {"from": [0], "to": [1], "count": 5}}
    lobatto.solve(dipping_bar(0.5, {}) | {"output": {"samples": samples}})
    temperatures = [row["temperature"] for row in csv_rows(lobatto.output / "line.csv")]
    assert temperatures == pytest.approx([0.5, 0, 0.5, 3.5, 8.5])
