"""The L2 error falls at the rate degree + 1, and the error of the gradient at the rate degree."""

import math

import pytest
from cases import DIMENSIONS, unit_mesh, with_solution
from runner import CONFIGS, settings

ESTIMATES = False


def assert_rates(lobatto, case_for, sizes, degree):
    changes = settings(degree=degree, output__fields=[])
    coarse, fine = (lobatto.solve(*case_for(n), *changes)["errors"] for n in sizes)
    for norm, expected in (("l2", degree + 1), ("h1", degree)):
        assert math.log(coarse[norm] / fine[norm], sizes[1] / sizes[0]) == pytest.approx(expected, abs=0.3), norm


@pytest.mark.parametrize("degree", range(1, 7))
def test_warped_hexahedra(lobatto, degree):
    def case_for(n):
        return CONFIGS / "manufactured.yaml", *settings(mesh__box__cells=[n] * 3)

    assert_rates(lobatto, case_for, (6, 7), degree)


@pytest.mark.parametrize("degree", range(1, 7))
@pytest.mark.parametrize("kind", ["line", "tri", "quad", "tet", "prism", "pyramid", "mixed"])
def test_each_shape(lobatto, kind, degree):
    if degree > 4 and kind in ("pyramid", "mixed") and lobatto.backend == "cpu/ref":
        pytest.skip("too slow on cpu/ref: set LOBATTO_TEST_BACKENDS=cpu")
    waves = list(zip([3, 2, 1], "xyz"))[: DIMENSIONS[kind]]
    exact = "sin(1 + " + " + ".join(f"{wave} * {axis}" for wave, axis in waves) + ")"
    source = f"{sum(wave**2 for wave, _ in waves)} * {exact}"

    def case_for(n):
        return [with_solution(unit_mesh(lobatto.folder, kind, n, warp=0.03), degree, exact, source)]

    assert_rates(lobatto, case_for, (4, 6) if len(waves) < 3 or degree < 3 or kind == "mixed" else (2, 3), degree)
