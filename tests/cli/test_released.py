"""What the releases have stored (tests/released) opens, whole, and goes on to the right answer."""

import math
import shutil
from xml.etree import ElementTree

import pytest
from cases import root_of
from runner import PROGRAM, ROOT, csv_rows, history, only_error, settings
from thermal import STEFAN_BOLTZMANN

RELEASED = ROOT / "tests" / "released" / "0.1.0"


def unpack(lobatto, name):
    """Puts the release's case and its folder `out` in the test's folder."""
    shutil.copytree(RELEASED / name, lobatto.folder, dirs_exist_ok=True)
    return lobatto.folder / "case.yaml"


def go_on(lobatto, case, step, *arguments, **options):
    """The history of a restart from the checkpoint of that step. The release's rows must stay as they were."""
    before = (lobatto.output / "history.csv").read_text().splitlines()[: step + 1]
    process = lobatto.run(case, "--restart", *arguments, **options)
    assert process.returncode == 0, process.stderr
    assert f"checkpoint of step {step}\n" in process.stdout
    assert (lobatto.output / "history.csv").read_text().splitlines()[: len(before)] == before
    columns = history(lobatto)
    assert columns["step"] == list(range(lobatto.summary()["solver"]["steps"] + 1))
    return columns


def frame_times(lobatto):
    """Those of the series, whose files must all be there."""
    frames = list(ElementTree.parse(lobatto.output / "solution.pvd").iter("DataSet"))
    for frame in frames:
        pieces = [piece.get("Source") for piece in ElementTree.parse(lobatto.output / frame.get("file")).iter("Piece")]
        assert pieces and all((lobatto.output / piece).read_bytes().endswith(b"</VTKFile>\n") for piece in pieces)
    return [float(frame.get("timestep")) for frame in frames]


@pytest.mark.parametrize(
    "name, step, ranks", [("killed", 5, 1), ("killed", 5, 2), ("../after-0.1.0/series-log", 6, 1)]
)
def test_a_run_with_frames_and_samples(lobatto, name, step, ranks):
    def exact(x, t):
        """The release's steps are off by up to 1.5e-4."""
        return pytest.approx(math.sin(math.pi * x) * math.exp(-math.pi**2 * t), abs=2e-4)

    case = unpack(lobatto, name)
    state = lobatto.output / "checkpoint" / "state.bin"
    assert state.read_bytes()[16] == 1
    go_on(lobatto, case, step, *settings(time__end=0.09), ranks=ranks)
    assert state.read_bytes()[16] == 2
    columns = go_on(lobatto, case, 9)
    assert columns["time"] == pytest.approx([step / 100 for step in range(13)])
    assert columns["middle"] == [exact(0.5, t) for t in columns["time"]]
    assert frame_times(lobatto) == pytest.approx([0, 0.03, 0.06, 0.09, 0.12])
    rows = csv_rows(lobatto.output / "line.csv")
    assert [(row["step"], row["x"]) for row in rows] == [(n, x) for n in range(0, 13, 3) for x in (0.25, 0.5, 0.75)]
    assert [row["temperature"] for row in rows] == [exact(row["x"], row["time"]) for row in rows]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_curved_and_refined_mesh_is_known_by_the_bits_of_its_nodes(lobatto, ranks):
    columns = go_on(lobatto, unpack(lobatto, "curved"), 2, *settings(time__end=0.4), ranks=ranks)
    assert columns["mean"] == pytest.approx([1, 1.1, 1.2, 1.3, 1.4])


@pytest.mark.parametrize("case", ["case.yaml", "out/case.yaml"])
def test_adaptive_steps_under_radiation(lobatto, case):
    """The foil is at one temperature, so 1000 dT/dt = -0.8 sigma (T^4 - 280^4)."""

    def time_to_cool_to(temperature):
        def primitive(t):
            return math.log((t + 280) / (t - 280)) + 2 * math.atan(t / 280)

        return 1000 / (0.8 * STEFAN_BOLTZMANN * 4 * 280**3) * (primitive(temperature) - primitive(340))

    unpack(lobatto, "radiating")
    columns = go_on(lobatto, lobatto.folder / case, 16)
    exact = [root_of(lambda mean: t - time_to_cool_to(mean), 281, 341) for t in columns["time"]]
    assert columns["time"][-1] == 400 and columns["mean"] == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize("case", ["case.yaml", "out/case.yaml"])
def test_a_finished_run_from_the_default_temperature_is_extended(lobatto, case):
    def exact(t):
        waves = ((-1) ** (n // 2) * math.exp(-((n * math.pi) ** 2) * t) / (n * math.pi) ** 3 for n in range(1, 99, 2))
        return 1 - 32 * sum(waves)

    unpack(lobatto, "from-zero")
    columns = go_on(lobatto, lobatto.folder / case, 5, *settings(time__end=0.2))
    assert columns["time"] == pytest.approx([step / 100 for step in range(21)])
    assert columns["middle"] == pytest.approx([exact(t) for t in columns["time"]], abs=5e-4)


@pytest.mark.parametrize("ranks", [1, 2])
def test_load_steps(lobatto, ranks):
    """The block cannot narrow, and Lamé's constants are 4 and 1."""
    columns = go_on(lobatto, unpack(lobatto, "load-steps"), 3, ranks=ranks)
    assert columns["time"] == pytest.approx([step / 6 for step in range(7)])
    stretches = [1 + 0.6 * load for load in columns["time"]]
    assert columns["pull_x"] == pytest.approx([s - 1 / s + 4 * math.log(s) / s for s in stretches], abs=1e-7)
    assert frame_times(lobatto) == pytest.approx([0, 1 / 3, 2 / 3, 1])


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_checkpoint_of_two_ranks(lobatto, ranks):
    def exact(x, y, t):
        return pytest.approx(math.cos(math.pi * x) * math.cos(math.pi * y) * math.exp(-math.pi**2 * t), abs=2e-4)

    columns = go_on(lobatto, unpack(lobatto, "two-ranks"), 5, ranks=ranks)
    assert columns["corner"] == [exact(0, 0, step / 100) for step in range(11)]
    assert frame_times(lobatto) == pytest.approx([0, 0.04, 0.08, 0.1])
    rows = csv_rows(lobatto.output / "gauges.csv")
    assert [row["step"] for row in rows] == [0, 0, 4, 4, 8, 8, 10, 10]
    assert [row["temperature"] for row in rows] == [exact(row["x"], row["y"], row["time"]) for row in rows]


def test_a_completed_case_repeats_its_run_and_the_summary_keeps_its_keys(lobatto):
    def keys_of(summary):
        return {*summary} | {(key, name) for key, part in summary.items() if isinstance(part, dict) for name in part}

    unpack(lobatto, "steady")
    before = lobatto.summary()
    after = lobatto.solve(lobatto.output / "case.yaml")
    assert before["report"] == pytest.approx({"peak": 21, "left": 8})
    assert after["report"] == pytest.approx(before["report"])
    assert after["format"] == before["format"] and keys_of(after) >= keys_of(before)


def test_a_scaling_study_is_collected_and_added_to(lobatto):
    case = unpack(lobatto, "study")
    table = lobatto.output / "scaling.csv"
    before = csv_rows(table)
    for row in before:
        inside = lobatto.summary(f"out/ranks-{row['ranks']:.0f}/run-1")["seconds"]["total"]
        row |= {"job_seconds": inside, "includes_launch": 0}
    table.unlink()
    assert lobatto.execute([PROGRAM, "scale", "--collect", "out"]).returncode == 0
    assert csv_rows(table) == before and len(before) == 2

    options = ["--ranks", "1,2,3", "--repeats", "1", "--backend", "cpu/ref", "--output", "out"]
    assert "another study" in only_error(lobatto.execute([PROGRAM, "scale", case, "--set", "degree=3", *options]), 2)
    process = lobatto.execute([PROGRAM, "scale", case, *options])
    assert process.returncode == 0, process.stderr
    assert csv_rows(table)[:2] == before and csv_rows(table)[2]["dofs"] == 25
