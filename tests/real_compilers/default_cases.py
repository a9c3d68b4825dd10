"""Small cases that between them run the kernels of default runs."""

from collections.abc import Iterable, Iterator
from typing import Any

Keys = dict[str, Any]

PRISM_AND_PYRAMID = """$MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
7
1 0 0 0
2 1 0 0
3 0 1 0
4 0 0 1
5 1 0 1
6 0 1 1
7 0.5 -1 0.5
$EndNodes
$Elements
2
1 6 2 1 1 1 2 3 4 5 6
2 7 2 1 1 1 2 5 4 7
$EndElements
"""


def box(shape: str, cells: int = 1, **others: Any) -> Keys:
    return {"box": {"cells": [cells] * (2 if shape in ("tri", "quad") else 3), "shape": shape, **others}}


AFFINE, WARPED, TET = box("hex"), box("hex", 2, warp=0.1), box("tet")
FLAT = [box("quad", 2, warp=0.1), box("tri")]
MIXED = {"file": "prism-and-pyramid.msh"}

WARM = {"conductivity": 1, "source": 1, "density": 1, "specific_heat": 1}
STEEL = {"young": 1, "poisson": 0.3, "density": 1}
RUBBER = {"model": "mooney-rivlin", "c10": 0.2, "c01": 0.1, "bulk": 1}
HEAT = {"physics": "heat", "boundaries": [{"groups": "boundary", "convection": {"coefficient": 1, "ambient": 0}}]}
CLAMPED = {"physics": "elasticity", "boundaries": [{"groups": "xmin", "displacement": [0, 0, 0]}]}
PULLED = CLAMPED | {"boundaries": [*CLAMPED["boundaries"], {"groups": "xmax", "pressure": -0.01}]}
ENCLOSED = {"physics": "elasticity", "boundaries": [{"groups": "boundary", "displacement": ["x * y", 0, 0]}]}
PLANE = {"physics": "elasticity", "plane": "strain", "boundaries": [{"groups": "xmin", "displacement": ["y^2", 0]}]}
JOULE = {"physics": ["electric", "heat"], "boundaries": [{"groups": "boundary", "voltage": "x", "temperature": 0}]}
MAXWELL = {"physics": "maxwell", "boundaries": [{"groups": "boundary", "tangential": [0, 0, 0]}]}

# A case's keys, its material, and the meshes that give it different kernels.
PROBLEMS: list[tuple[Keys, Keys, list[Keys]]] = [
    (HEAT, WARM, [AFFINE, WARPED, TET, MIXED, *FLAT]),
    (HEAT, WARM | {"conductivity": "1 + x"}, [WARPED, TET]),
    (HEAT | {"solver": {"smoother": "schwarz"}}, WARM, [WARPED]),
    (HEAT | {"points": [{"at": [0.3, 0.2, 0.1], "conductance": 1, "ambient": 0}]}, WARM, [AFFINE, TET]),
    (HEAT | {"analysis": "transient", "time": {"end": 1, "step": 1, "initial": 0}},
     WARM | {"conductivity": "1 + T / 100"}, [AFFINE, WARPED, TET]),
    (PULLED, STEEL, [AFFINE, WARPED, TET]),
    (PULLED, STEEL | {"young": "1 + x"}, [WARPED, TET]),
    (ENCLOSED, STEEL, [MIXED]),
    (PLANE, STEEL, FLAT),
    (CLAMPED | {"analysis": "modal", "modes": {"count": 1}}, STEEL, [AFFINE, TET]),
    (PULLED | {"physics": "hyperelasticity"}, STEEL, [AFFINE, TET]),
    (PULLED | {"physics": "hyperelasticity"}, RUBBER, [AFFINE, TET]),
    (PULLED | {"physics": "hyperelasticity"}, RUBBER | {"bulk": 1000}, [AFFINE, TET]),
    (PULLED, STEEL | {"yield": 0.005, "hardening": 0.1}, [AFFINE, TET]),
    (PULLED | {"analysis": "transient", "time": {"end": 1, "step": 1}}, STEEL, [AFFINE]),
    (PLANE | {"plane": "axisymmetric", "boundaries": [{"groups": "ymin", "displacement": [0, "x^2"]}]}, STEEL, FLAT),
    (PULLED, STEEL | {"young": [1, 2, 3], "poisson": [0.1] * 3, "shear": [1] * 3}, [AFFINE, TET]),
    (JOULE | {"analysis": "transient", "time": {"end": 1, "step": 1, "initial": 0}},
     WARM | {"conductivity": "1 + T / 100", "electrical_conductivity": "1 / (1 + T / 100)"}, [TET]),
    (MAXWELL, {"permeability": 1, "current_density": [0, 0, 1]}, [AFFINE, WARPED, TET]),
]


def default_cases(degrees: Iterable[int]) -> Iterator[Keys]:
    """Such small cases would be factorised, so they ask for the multigrid that large ones get."""
    for degree in degrees:
        for keys, material, meshes in PROBLEMS:
            solver = {"preconditioner": "multigrid", "rtol": 0.1} | keys.get("solver", {})
            for mesh in meshes:
                if "yield" in material and mesh is TET and degree == 1:
                    continue  # it would lock, and is refused
                yield keys | {"mesh": mesh, "degree": degree, "materials": [material], "solver": solver}
