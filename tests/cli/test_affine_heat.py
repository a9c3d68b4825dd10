"""Affine cells of isotropic materials have laws of their own. They must agree with the laws for any cell."""

import pytest
from thermal import everything, jointed_mesh

ESTIMATES = False


def on_straight_cells(folder, kind, degree=2):
    return everything(folder, kind, degree) | {"mesh": jointed_mesh(folder, kind, 2)}


def with_general_laws(case, materials=(0, 1)):
    """A conductivity that seems to vary in space needs them."""
    changed = [dict(material) for material in case["materials"]]
    for i in materials:
        changed[i]["conductivity"] = f"{changed[i]['conductivity']} + 1e-200 * x"
    return case | {"materials": changed}


@pytest.mark.parametrize("kind, ranks", [("line", 1), ("tri", 1), ("quad", 1), ("tet", 3), ("hex", 1), ("mixed", 2)])
def test_a_transient_gives_the_same_reports(lobatto, kind, ranks):
    case = on_straight_cells(lobatto.folder, kind)
    general = lobatto.solve(with_general_laws(case))["report"]
    assert lobatto.solve(case, ranks=ranks)["report"] == pytest.approx(general, rel=1e-9)
    assert lobatto.solve(with_general_laws(case, [1]))["report"] == pytest.approx(general, rel=1e-9)


@pytest.mark.parametrize("kind", ["tri", "tet", "hex"])
def test_the_jacobian_is_the_same(lobatto, kind):
    """Another Jacobian would change Newton's residuals, and another preconditioner the iterations."""
    case = {
        "mesh": jointed_mesh(lobatto.folder, kind, 2),
        "degree": 2,
        "materials": [
            {"groups": "left", "conductivity": "2 + T^2", "source": "9 * cos(T)"},
            {"groups": "right", "conductivity": "exp(T / 2)", "reaction": "3 * T^2"},
        ],
        "boundaries": [{"groups": "xmin", "temperature": "3 + y"}],
        "solver": {"rtol": 1e-13},
        "output": {"fields": []},
    }
    affine, general = (lobatto.solve(each)["solver"] for each in (case, with_general_laws(case)))
    assert affine["newton_residuals"][:-2] == pytest.approx(general["newton_residuals"][:-2], rel=1e-3)
    assert len(affine["newton_residuals"]) >= 5
    assert affine["iterations"] == pytest.approx(general["iterations"], abs=1)


@pytest.mark.parametrize("backend", ["hip/gen", "hip/shared"])
def test_gpu_kernels_match_the_reference(standin, backend):
    case = on_straight_cells(standin.folder, "tet")
    reference = standin.solve(with_general_laws(case), backend="cpu/ref")["report"]
    assert standin.solve(case, backend=backend)["report"] == pytest.approx(reference, rel=1e-9)
