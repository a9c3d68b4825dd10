"""A rectangle of bilinear cells in plane stress, assembled with NumPy, as a reference for the same mesh at degree 1."""

import itertools

import numpy as np
from cases import box
from solids import POISSON, YOUNG, solid

HOOKE = YOUNG / (1 - POISSON**2) * np.array([[1, POISSON, 0], [POISSON, 1, 0], [0, 0, (1 - POISSON) / 2]])
GAUSS = 0.5 + np.array([-0.5, 0.5]) / np.sqrt(3)


class Sheet:
    """Its density is 1, and it is clamped at x = 0. Vectors are [node][component], with x fastest among the nodes."""

    def __init__(self, cells, size):
        self.cells, self.size = cells, size
        self.nodes = np.array([(x, y) for y in np.linspace(0, size[1], cells[1] + 1)
                               for x in np.linspace(0, size[0], cells[0] + 1)])
        self.free = np.repeat(self.nodes[:, 0] > 0, 2)
        self.stiffness = sum(weight * strain.T @ HOOKE @ strain for weight, _, _, strain in self.points())
        self.mass = np.kron(sum(weight * np.outer(value, value) for weight, value, _, _ in self.points()), np.eye(2))

    def points(self):
        """The weight, and the matrices that give a scalar's value and gradient, and a displacement's strain."""
        (nx, ny), (hx, hy) = self.cells, np.divide(self.size, self.cells)
        for i, j, s, t in itertools.product(range(nx), range(ny), GAUSS, GAUSS):
            corners = i + (nx + 1) * j + np.array([0, 1, nx + 1, nx + 2])
            value, gradient = np.zeros(len(self.nodes)), np.zeros((2, len(self.nodes)))
            value[corners] = np.kron([1 - t, t], [1 - s, s])
            gradient[:, corners] = np.kron([1 - t, t], [-1, 1]) / hx, np.kron([-1, 1], [1 - s, s]) / hy
            shear = np.kron(gradient[1], [1, 0]) + np.kron(gradient[0], [0, 1])
            strain = np.array([np.kron(gradient[0], [1, 0]), np.kron(gradient[1], [0, 1]), shear])
            yield hx * hy / 4, value, gradient, strain

    def case(self, force, **others):
        """Under a body force whose components are the rows of `force` times (1, x, y)."""
        body_force = [f"({a!r}) + ({b!r}) * x + ({c!r}) * y" for a, b, c in force.tolist()]
        mesh, held = box(*self.cells, upper=self.size), [{"groups": "xmin", "displacement": [0, 0]}]
        return solid(mesh, held, material={"density": 1, "body_force": body_force}, plane="stress", degree=1, **others)

    def load(self, force):
        return self.mass @ (force[:, 0] + self.nodes @ force[:, 1:].T).ravel()

    def inner(self, matrix):
        return matrix[np.ix_(self.free, self.free)]

    def geometric_stiffness(self, force):
        u = np.zeros(len(self.free))
        u[self.free] = np.linalg.solve(self.inner(self.stiffness), self.load(force)[self.free])
        stresses = [(weight * HOOKE @ strain @ u, gradient) for weight, _, gradient, strain in self.points()]
        return np.kron(sum(g.T @ np.array([[xx, xy], [xy, yy]]) @ g for (xx, yy, xy), g in stresses), np.eye(2))

    def eigenpairs(self, matrix, definite):
        """Of matrix x = value definite x, ascending."""
        inverse = np.linalg.inv(np.linalg.cholesky(self.inner(definite)))
        values, vectors = np.linalg.eigh(inverse @ self.inner(matrix) @ inverse.T)
        return values, inverse.T @ vectors
