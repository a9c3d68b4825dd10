"""Multigrid for solids: its iteration counts, and the fast kernels against the reference."""

import os

import pytest
from cases import box
from runner import CONFIGS, settings
from solids import STEEL, solid, turned_block

ESTIMATES = False

EVERYTHING = os.environ.get("LOBATTO_CONFORMANCE") == "all"


def iterations(runner, mesh, degree, ranks=1, **material):
    """Of a body that hangs from one side under its own weight."""
    clamp = [{"groups": "xmin", "displacement": [0, 0, 0]}]
    material["body_force"] = [0, 0, -1]
    case = solid(mesh, clamp, material=material, degree=degree, solver={"preconditioner": "multigrid"})
    summary = runner.solve(case, ranks=ranks)
    return summary["solver"]["iterations"]


@pytest.mark.parametrize(("shape", "degree"), [*(("hex", degree) for degree in range(2, 7)), ("tet", 6)])
def test_a_compact_body(lobatto, shape, degree):
    assert iterations(lobatto, box(2, 2, 2, warp=0.1, shape=shape), degree) <= 25


@pytest.mark.parametrize("shape", ["hex", "tet"] if EVERYTHING else ["hex"])
@pytest.mark.parametrize("degree", range(2, 7) if EVERYTHING else [3])
def test_whatever_the_mesh_size(fast_lobatto, shape, degree):
    for n in (1, 3):
        assert iterations(fast_lobatto, box(3 * n, 3 * n, 3 * n, shape=shape), degree, ranks=n) <= 25
        assert iterations(fast_lobatto, box(3 * n, 3 * n, 3 * n, shape=shape), degree, poisson=0.49) <= 60
        assert iterations(fast_lobatto, box(20 * n, n, n, upper=[20, 1, 1], shape=shape), degree) <= 60
    assert iterations(fast_lobatto, box(6, 3, 3, upper=[20, 1, 1], shape=shape), degree) <= 60


def test_the_algebraic_levels_bear_a_soft_layer_and_long_cells(lobatto):
    assert iterations(lobatto, box(12, 8, 8), 1, young="abs(x - 0.5) < 1 / 6 ? 1e-6 : 1") <= 25
    assert iterations(lobatto, box(30, 6, 6, upper=[20, 1, 1]), 1, ranks=2) <= 25


def test_the_algebraic_levels_do_not_depend_on_the_ranks_or_the_device(lobatto, standin):
    mesh = box(16, 12, 3, upper=[4, 3, 0.2], warp=0.03)
    alone = iterations(lobatto, mesh, 1)
    assert iterations(lobatto, mesh, 1, ranks=5) == pytest.approx(alone, rel=0.2)
    standin.backend = "hip/ref"
    assert iterations(standin, mesh, 1) == pytest.approx(alone, abs=1)


@pytest.mark.skipif(not EVERYTHING, reason="LOBATTO_CONFORMANCE=all runs it")
def test_the_bracket(lobatto):
    report = lobatto.solve(CONFIGS / "bracket.yaml", *settings(degree=2, output__fields=[]))["report"]
    assert [report["on_bolt"][2], report["on_supports"][1]] == pytest.approx([500, -500 * 62], rel=1e-5)
    assert report["sag"] == pytest.approx(-0.1757, rel=1e-2)


def loaded(mesh, held, pressed, materials):
    boundaries = [{"groups": held, "symmetry": True}, {"groups": pressed, "pressure": "1 + y", "spring": 5}]
    case = solid(mesh, boundaries, {"energy": {"energy": "all"}, "force": {"reaction": held}})
    return case | {"materials": materials}


def test_the_fused_kernels_agree_with_the_reference(fast_lobatto):
    case = loaded(box(3, 5, 3, warp=0.1), ["xmin", "ymin"], "zmax", [STEEL])
    for materials in ([STEEL], [STEEL | {"young": "100 + 50 * y"}]):
        changed = case | {"materials": materials, "solver": {"rtol": 1e-12, "preconditioner": "jacobi"}}
        found, expected = fast_lobatto.solve(changed, ranks=2), fast_lobatto.solve(changed, backend="cpu/ref")
        for name, value in expected["report"].items():
            assert found["report"][name] == pytest.approx(value, rel=1e-9, abs=1e-11)


def test_slanted_planes_on_two_cards(standin):
    case = loaded(turned_block(standin.folder, 0.5, n=2)[0], ["x0", "y0"], "z1", [STEEL])
    found, expected = standin.solve(case, ranks=2), standin.solve(case, backend="cpu/ref")
    assert found["solver"]["iterations"] <= expected["solver"]["iterations"] + 1
    for name, value in expected["report"].items():
        assert found["report"][name] == pytest.approx(value, rel=1e-9)
