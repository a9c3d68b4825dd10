"""output.samples: fields along lines and at the points of files."""

import csv

import numpy as np
import pytest
from cases import box, unit_mesh, with_solution
from runner import csv_rows, only_error
from solids import hooke, in_vtk_order, solid


def sampled(folder, samples, kind="quad", **output):
    """The temperature is x^2 + 2 y, which the elements hold exactly."""
    case = with_solution(unit_mesh(folder, kind, 2), 2, "x^2 + 2 * y", source=-6, conductivity=3)
    return case | {"output": {"samples": samples, **output}}


def rows_of(lobatto, name):
    return csv_rows(lobatto.output / f"{name}.csv", str)


def assert_exact(rows):
    for row in rows:
        x, y = float(row["x"]), float(row["y"])
        found = [float(row[name]) for name in ("temperature", "heat_flux_x", "heat_flux_y")]
        assert abs(found[0] - x * x - 2 * y) + abs(found[1] + 6 * x) + abs(found[2] + 6) < 1e-9, row


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_line_crosses_mixed_cells_and_their_faces(lobatto, ranks):
    line = {"from": [0, 0, 0], "to": [1, 1, 0.5], "count": 21}
    lobatto.solve(sampled(lobatto.folder, {"long way": line}, "mixed", fields=[]), ranks=ranks)
    rows = rows_of(lobatto, "long way")
    assert list(rows[0]) == ["x", "y", "z", "distance", "temperature", "heat_flux_x", "heat_flux_y", "heat_flux_z"]
    assert [float(row["distance"]) for row in rows] == pytest.approx([1.5 * i / 20 for i in range(21)])
    assert_exact(rows)


def test_a_long_file_keeps_its_order_on_several_ranks(lobatto):
    points = [(i * 37 % 1001, i * 91 % 1100) for i in range(20000)]
    (lobatto.folder / "mm.csv").write_text("Y;X\n" + "".join(f"{y},0;{x},0\n" for x, y in points))
    case = sampled(lobatto.folder, {"many": {"file": "mm.csv", "scale": 0.001, "outside": "skip"}})
    process = lobatto.run(case, ranks=3)
    inside = [(x, y) for x, y in points if y <= 1014]  # within 2% of a cell's diagonal
    assert f"skipping {len(points) - len(inside)} of 20000 points" in process.stderr
    rows = rows_of(lobatto, "many")
    assert [(round(1000 * float(row["x"])), round(1000 * float(row["y"]))) for row in rows] == inside
    assert_exact(row for row in rows if float(row["y"]) <= 1)


def test_names_stay_text(lobatto):
    names = ["=1+1", 'a "b", c', "@SUM(A1)", "Fühler 1"]
    with open(lobatto.folder / "sensors.csv", "w", newline="", encoding="utf-16") as file:
        csv.writer(file, delimiter="\t").writerows([["Name", "x", "y"], *([name, 0.5, 0.25] for name in names)])
    lobatto.solve(sampled(lobatto.folder, {"sensors": {"file": "sensors.csv"}}, fields=["temperature"]))
    rows = rows_of(lobatto, "sensors")
    assert list(rows[0]) == ["name", "x", "y", "temperature"]
    assert [row["name"] for row in rows] == ["'=1+1", names[1], "'@SUM(A1)", names[3]]


@pytest.mark.parametrize(
    "samples, message",
    [
        ({"a": {"file": "p.csv"}}, "p.csv:4: error: in the samples 'a', the point (0.5, 1.5) is outside the mesh"),
        ({"a": {"file": "absent.csv"}}, "cannot read the point file"),
        ({"a": {"from": [0, 0], "to": [1, 1, 1]}}, "`to` has 3 coordinates"),
        ({"../a": {"from": [0, 0], "to": [1, 1]}}, "cannot be a file's"),
        ({"History": {"from": [0, 0], "to": [1, 1]}}, "would replace history.csv"),
    ],
)
def test_bad_samples_are_refused_before_the_solve(lobatto, samples, message):
    (lobatto.folder / "p.csv").write_text("x,y\n0.5,0.5\n\n0.5,1.5\n")
    assert message in only_error(lobatto.run(sampled(lobatto.folder, samples)), 2)
    assert not (lobatto.output / "summary.json").exists()


ALONG_X = {"samples": {"line": {"from": [0, 0.5], "to": [1, 0.5], "count": 5}}, "fields": []}


def column(rows, name):
    return [float(row[name]) for row in rows]


def test_steps_follow_each_other(lobatto):
    case = with_solution(unit_mesh(lobatto.folder, "tri", 2), 2, "x^2 + 2 * t")
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    case |= {"analysis": "transient", "time": {"end": 1.25, "step": 0.25, "initial": "x^2"}}
    lobatto.solve(case | {"output": ALONG_X | {"every": 2}}, ranks=2)
    rows = rows_of(lobatto, "line")
    assert column(rows, "step")[::5] == [0, 2, 4, 5]
    exact = [x * x + 2 * t for x, t in zip(column(rows, "x"), column(rows, "time"))]
    assert column(rows, "temperature") == pytest.approx(exact, abs=1e-8)


def test_each_mode_has_its_rows(lobatto):
    """A strip that can move only along its length."""
    held = [{"groups": "boundary", "displacement": {"y": 0}}, {"groups": ["xmin", "xmax"], "displacement": [0, 0]}]
    case = solid(box(4, 1, upper=[1, 0.1]), held, material={"density": 1}, plane="strain", degree=6, solver={})
    line = {"from": [0, 0], "to": [1, 0], "count": 5}
    lobatto.solve(case | {"analysis": "modal", "modes": {"count": 2}, "output": {"samples": {"line": line}}})
    shapes = np.reshape(column(rows_of(lobatto, "line"), "displacement_x"), (2, 5))
    waves = np.sin(np.pi * np.outer([1, 2], np.linspace(0, 1, 5)))
    assert shapes / shapes[:, 1:2] == pytest.approx(waves / waves[:, 1:2], abs=1e-5)


def test_a_solid_has_tensors(lobatto):
    held = [{"groups": "boundary", "displacement": ["0.01 * x + 0.02 * y", 0]}]
    lobatto.solve(solid(box(2, 2), held, plane="strain", output=ALONG_X))
    rows, stress = rows_of(lobatto, "line"), hooke(np.array([[0.01, 0.02, 0], [0, 0, 0], [0, 0, 0]]))
    assert column(rows, "displacement_x") == pytest.approx([0.01 + 0.01 * x for x in column(rows, "x")])
    for name, expected in zip(["xx", "yy", "zz", "xy"], in_vtk_order(stress)):
        assert column(rows, f"stress_{name}") == pytest.approx([expected] * 5)


def test_edge_elements(lobatto):
    potential = ["-y", "x", 0]
    case = {
        "mesh": box(2, 2, 2, shape="tet"),
        "physics": "maxwell",
        "materials": [{"permeability": 1, "reaction": 1, "current_density": potential}],
        "boundaries": [{"groups": "boundary", "tangential": potential}],
        "solver": {"rtol": 1e-12},
        "output": {"samples": {"line": {"from": [0, 0.2, 0.3], "to": [1, 0.7, 0.4], "count": 5}}},
    }
    lobatto.solve(case)
    rows = rows_of(lobatto, "line")
    assert column(rows, "potential_y") == pytest.approx(column(rows, "x"), abs=1e-9)
    assert column(rows, "flux_density_z") == pytest.approx([2] * 5)
