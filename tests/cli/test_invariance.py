"""Renumbering, rotating, rescaling and repartitioning a problem leave its answer unchanged."""

import itertools
import random
from dataclasses import dataclass, field

import numpy as np
import pytest
from cases import GMSH_TYPES, split_cube, write_gmsh
from solids import STEEL, linear, rotation

ESTIMATES = False

# A turn of each cell about its own axis, by the number of its vertices.
TURNS = {4: [1, 2, 0, 3], 5: [1, 2, 3, 0, 4], 6: [1, 2, 0, 4, 5, 3], 8: [1, 2, 3, 0, 5, 6, 7, 4]}
SHEAR = np.array([[1.5, 0.2, 0], [0, 1, 0.3], [0.1, 0, 0.8]])
PROBE = SHEAR @ [0.41, 0.63, 0.27]


@dataclass
class View:
    """One way to present the same body. Its own coordinates are those of View()."""

    turn: np.ndarray = field(default_factory=lambda: np.eye(3))
    scale: float = 1
    shift: np.ndarray = field(default_factory=lambda: np.zeros(3))
    shuffler: random.Random | None = None
    ranks: int = 1

    @staticmethod
    def seeded(seed):
        draw = random.Random(seed)
        scale = 10 ** draw.uniform(-9, 6)
        turn = rotation([draw.gauss(0, 1) for _ in range(3)], draw.uniform(0, 6))
        return View(turn, scale, scale * np.array([draw.uniform(-50, 50) for _ in range(3)]), draw, 2 + seed % 3)

    def point(self, own):
        return (self.shift + self.scale * self.turn @ own).tolist()

    def vector(self, own, length_power=0):
        return (self.scale**length_power * self.turn @ own).tolist()

    def coordinate(self, axis):
        """An expression for one of the body's own."""
        direction = self.turn[:, axis] / self.scale
        return f"({linear(direction)} - ({float(direction @ self.shift)!r}))"

    def shuffled(self, items):
        return self.shuffler.sample(items, len(items)) if self.shuffler else items

    def write_mesh(self, path):
        """A sheared cube of all four shapes, with ends 1 and 2 and halves 3 and 4. Quadrature is exact on it."""
        cells = [cell for cube in itertools.product(range(2), repeat=3) for cell in split_cube("mixed", *cube)]
        vertices = sorted({vertex for cell in cells for vertex in cell})
        numbers = dict(zip(vertices, self.shuffled(range(1, 10**6)[:: 10**3])))
        elements = []
        for cell in cells:
            for end, tag in ((0, 1), (4, 2)):
                face = sorted(vertex for vertex in cell if vertex[0] == end)
                if len(face) > 2:
                    elements.append((len(face) - 1, tag, face[:2] + face[:1:-1]))
            for _ in range(self.shuffler.randrange(4) if self.shuffler else 0):
                cell = [cell[i] for i in TURNS[len(cell)]]
            elements.append((GMSH_TYPES[len(cell)], 3 if max(vertex[1] for vertex in cell) <= 2 else 4, cell))
        nodes = [[numbers[vertex], *self.point(SHEAR @ vertex / 4)] for vertex in self.shuffled(vertices)]
        records = [
            [number, kind, 2, tag, tag, *(numbers[vertex] for vertex in corners)]
            for number, (kind, tag, corners) in enumerate(self.shuffled(elements), 1)
        ]
        nodes, records = ([" ".join(map(repr, row)) for row in rows] for rows in (nodes, records))
        write_gmsh(path, Nodes=nodes, Elements=records)


def heat(view):
    """A case, and the power of length in each report."""
    length = view.scale
    conductivity = view.turn @ np.array([[2, 0.5, 0], [0.5, 1, 0.2], [0, 0.2, 3]]) @ view.turn.T
    case = {
        "physics": "heat",
        "materials": [
            {"groups": 3, "conductivity": ((conductivity + conductivity.T) / 2).tolist(), "power": 2 * length},
            {"conductivity": 5, "source": f"{view.coordinate(2)} / {length**2!r}", "reaction": 0.5 / length**2},
        ],
        "boundaries": [
            {"groups": 1, "temperature": f"1 + {view.coordinate(1)}^2"},
            {"groups": 2, "convection": {"coefficient": 3 / length, "ambient": view.coordinate(2)}},
        ],
        "points": [{"at": view.point(SHEAR @ [0.5, 0.5, 0.25]), "power": length}],  # on an edge of several cells
        "report": {
            "probe": {"probe": "temperature", "at": view.point(PROBE)},
            "flux": {"probe": "heat_flux", "at": view.point(PROBE)},
            "mean": {"mean": "temperature", "groups": 4},
            "flow": {"heat_flow": 1},
            "energy": {"energy": "all"},
        },
    }
    return case, {"flux": -1, "flow": 1, "energy": 1}


def elasticity(view):
    length = view.scale
    case = {
        "physics": "elasticity",
        "materials": [STEEL | {"groups": 3, "body_force": view.vector([0, 1, -2], -1)}, {"young": 70, "poisson": 0.4}],
        "boundaries": [
            {"groups": 1, "displacement": view.vector([0.01, 0, 0], 1)},
            {"groups": 2, "traction": view.vector([1, 0.5, 0])},
            {"groups": 2, "pressure": view.coordinate(1)},
            {"groups": 2, "spring": 4 / length},
        ],
        "report": {
            "probe": {"probe": "displacement", "at": view.point(PROBE)},
            "stress": {"probe": "von_mises", "at": view.point(PROBE)},
            "reaction": {"reaction": 1},
            "moment": {"moment": 1, "about": view.point(PROBE)},
            "energy": {"energy": "all"},
        },
    }
    return case, {"probe": 1, "reaction": 2, "moment": 3, "energy": 3}


def hyperelasticity(view):
    case, powers = elasticity(view)
    return case | {"physics": "hyperelasticity"}, powers


def own_answers(lobatto, make_case, view):
    view.write_mesh(lobatto.folder / "body.msh")
    case, powers = make_case(view)
    case |= {"mesh": {"file": "body.msh"}, "solver": {"rtol": 1e-12}, "output": {"fields": []}}
    summary = lobatto.solve(case, ranks=view.ranks)
    answers = {"dofs": summary["dofs"], "volume": summary["mesh"]["volume"] / view.scale**3}
    for name, value in summary["report"].items():
        answers[name] = (view.turn.T @ value if isinstance(value, list) else value) / view.scale ** powers.get(name, 0)
    return answers


@pytest.mark.parametrize("make_case", [heat, elasticity, hyperelasticity])
def test_the_answer_is_the_bodys_own(lobatto, make_case):
    expected = own_answers(lobatto, make_case, View())
    for seed in range(1 if make_case is hyperelasticity else 3):
        for name, value in own_answers(lobatto, make_case, View.seeded(seed)).items():
            assert np.linalg.norm(value - expected[name]) < 1e-8 * np.linalg.norm(expected[name]), (seed, name)
