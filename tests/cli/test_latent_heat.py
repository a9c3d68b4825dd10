"""Melting and freezing."""

import math

import pytest
from cases import box, root_of, unit_mesh
from runner import CONFIGS, history, only_error, settings
from thermal import bar, ends

ESTIMATES = False

UNIT = {"conductivity": 1, "density": 1, "specific_heat": 1}


def melting(energy, low, high):
    return {"latent_heat": {"energy": energy, "from": low, "to": high}}


@pytest.mark.parametrize("half_range", [1e-2, 1e-6])
def test_stefan(lobatto, half_range):
    changes = settings(materials=[UNIT | melting(1, -half_range, half_range)], mesh__box__cells=[100])
    report = lobatto.solve(CONFIGS / "stefan.yaml", *changes)["report"]
    assert report["front"] == pytest.approx(0.4698510, abs=0.01)
    assert report["liquid"] == pytest.approx(0.5488291, abs=0.003)


@pytest.mark.parametrize("sign, specific_heat", [(1, 3), (-1, "3 + 0.01 * (T - 50)")])
def test_one_step_over_the_whole_range_conserves_energy(lobatto, sign, specific_heat):
    """The source is what takes the body from 20 to 80, or back."""
    material = {"conductivity": 1, "density": 2, "specific_heat": specific_heat} | melting(500, 50, 50.001)
    case = bar(2, 2, material | {"source": sign * 2 * (3 * 60 + 500)}, [], analysis="transient")
    case |= {"time": {"end": 1, "step": 1, "initial": 50 - 30 * sign}, "solver": {"rtol": 1e-12}}
    case["report"] = {"mean": {"mean": "temperature"}, "liquid": {"mean": "liquid_fraction"}}
    expected = {"mean": 50 + 30 * sign, "liquid": (1 + sign) / 2}
    assert lobatto.solve(case)["report"] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("kind, degree, width", [("hex", 1, 1e-3), ("mixed", 2, 1e-3), ("tet", 3, 1e-3), ("tet", 2, 1)])
def test_every_shape_stores_all_its_latent_heat(lobatto, kind, degree, width):
    material = UNIT | melting(2, 0.5, 0.5 + width) | {"source": "4 + 2 * (x - 0.5)"}
    case = bar(0, degree, material, [], mesh=unit_mesh(lobatto.folder, kind, 2, 0.06), analysis="transient")
    case |= {"time": {"end": 1.5, "step": 0.75, "initial": 0}, "report": {"mean": {"mean": "temperature"}}}
    assert lobatto.solve(case)["report"]["mean"] == pytest.approx(4, rel=1e-7)


def test_the_heat_put_into_a_melting_rod_is_stored(lobatto):
    material = {"conductivity": 5, "density": 2, "specific_heat": 3} | melting(40, 10, 10.1)
    case = bar(0, 2, material, [{"groups": "xmax", "power": 1000}], mesh=box(4, 2, shape="tri"), plane="axisymmetric")
    case |= {"analysis": "transient", "time": {"end": 1, "step": 0.25, "initial": 0}}
    case["report"] = {"mean": {"mean": "temperature"}, "liquid": {"mean": "liquid_fraction"}}
    report = lobatto.solve(case, ranks=2)["report"]
    assert report["liquid"] == pytest.approx(1, abs=1e-12)
    assert 2 * math.pi * (3 * report["mean"] + 40) == pytest.approx(1000, rel=1e-7)
    assert 0.1 < history(lobatto)["liquid"][1] < 0.9


@pytest.mark.parametrize("kind, half_range, ranks", [("line", 1e-5, 1), ("tri", 1e-2, 3)])
def test_a_strand_freezes_as_it_is_drawn(lobatto, kind, half_range, ranks):
    """On either side of the front, v H - k dT/dx is the same constant."""
    speed, latent = 2, 1.5

    def misfit(flux):
        return math.log1p(1 / (flux / speed - latent - 1)) + math.log1p(speed / flux) - speed

    flux = root_of(misfit, speed * (latent + 1) + 1e-9, 100)
    front = math.log((flux / speed - latent) / (flux / speed - latent - 1)) / speed
    mesh = box(40) if kind == "line" else box(30, 2, shape=kind, upper=[1, 0.1])
    material = UNIT | melting(latent, -half_range, half_range) | {"velocity": [speed, 0][: len(mesh["box"]["cells"])]}
    case = bar(0, 2, material, ends(1, -1), mesh=mesh, solver={"rtol": 1e-10})
    case["report"] = {"front": {"mean": "liquid_fraction"}, "in": {"heat_flow": "xmin"}, "out": {"heat_flow": "xmax"}}
    report = lobatto.solve(case, ranks=ranks)["report"]
    area = 1 if kind == "line" else 0.1
    assert report["in"] + report["out"] == pytest.approx(area * speed * (2 + latent), rel=1e-7)
    assert report["out"] == pytest.approx(area * (flux + speed), rel=2e-3)
    assert report["front"] == pytest.approx(front, abs=0.01)


@pytest.mark.parametrize("speed, inlet, analysis", [(30, 1, "steady"), (1e5, 0, "steady"), (1e3, 1, "transient")])
def test_a_wire_freezes_along_half_its_length(lobatto, speed, inlet, analysis):
    """It loses 4 for each volume that passes, of which 2 are latent. An inlet at 0 is just molten."""
    material = UNIT | melting(2, -1e-4, 0) | {"velocity": [speed], "source": -4 * speed}
    case = bar(30, 2, material, [{"groups": "xmin", "temperature": inlet}], analysis=analysis)
    case["report"] = {"end": {"probe": "temperature", "at": [0.9]}, "liquid": {"mean": "liquid_fraction"}}
    if analysis == "transient":
        case["time"] = {"end": 3 / speed, "step": 0.2 / speed, "initial": inlet}
    process = lobatto.run(case)
    assert process.returncode == 0 and "this mesh cannot carry so narrow a melting range" in process.stderr
    report = lobatto.summary()["report"]
    assert report["end"] == pytest.approx(inlet + 2 - 3.6, abs=0.01)
    assert report["liquid"] == pytest.approx((inlet + 1) / 4, abs=0.04)


@pytest.mark.parametrize(
    "latent, others, message",
    [
        (melting(1, 0, 0), {}, "latent_heat needs a range of temperatures"),
        (melting(-1, 0, 1), {}, "energy"),
        ({"latent_heat": {"energy": 1, "from": 0}}, {}, "to"),
        (melting(1, 0, 1), {"analysis": "modal", "modes": {"count": 1}}, "latent_heat makes this one depend on T"),
    ],
)
def test_bad_latent_heat_is_refused(lobatto, latent, others, message):
    assert message in only_error(lobatto.run(bar(2, 1, UNIT | latent, ends(0, 1)) | others), 2)
