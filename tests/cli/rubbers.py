"""Hyperelastic materials, and states that follow from their strain energies alone."""

import cmath

import numpy
import pytest

NEO = {"young": 2.8, "poisson": 0.4}
MOONEY = {"model": "mooney-rivlin", "c10": 0.3, "c01": 0.2, "bulk": 14 / 3}  # the same at small strain
YEOH = {"model": "yeoh", "c10": 0.5, "c20": -0.05, "c30": 0.1, "bulk": 14 / 3}
SAINT_VENANT = NEO | {"model": "saint-venant"}
MATERIALS = pytest.mark.parametrize("material", [NEO, MOONEY], ids=["neo-hookean", "mooney-rivlin"])


def energy_of(material, f):
    """As textbooks write them."""
    j, c = numpy.linalg.det(f), f.T @ f
    i1, i2 = numpy.trace(c), (numpy.trace(c) ** 2 - numpy.trace(c @ c)) / 2
    if "c10" in material:
        x, y = j ** (-2 / 3) * i1 - 3, j ** (-4 / 3) * i2 - 3
        terms = {"c10": x, "c20": x**2, "c30": x**3, "c01": y, "bulk": (j - 1) ** 2 / 2}
        return sum(material.get(name, 0) * term for name, term in terms.items())
    mu = material["young"] / (2 + 2 * material["poisson"])
    lame = 2 * mu * material["poisson"] / (1 - 2 * material["poisson"])
    if material.get("model") == "saint-venant":
        green = (c - numpy.eye(3)) / 2
        return mu * numpy.trace(green @ green) + lame / 2 * numpy.trace(green) ** 2
    return lame / 2 * cmath.log(j) ** 2 - mu * cmath.log(j) + mu * (i1 - 3) / 2


def cauchy_of(material, f):
    """By a complex step."""
    piola = [energy_of(material, f + 1e-30j * step).imag * 1e30 for step in numpy.eye(9).reshape(9, 3, 3)]
    return numpy.reshape(piola, (3, 3)) @ f.T / numpy.linalg.det(f)


def body(mesh, material, boundaries, plane=None, degree=2, **report):
    return {
        "mesh": mesh,
        "physics": "hyperelasticity",
        "degree": degree,
        "materials": [material],
        "boundaries": boundaries,
        "solver": {"rtol": 1e-12},
        "report": {"energy": {"energy": "all"}} | report,
        "output": {"fields": []},
    } | ({"plane": plane} if plane else {})


def assert_quadratic(summary):
    """Of Newton's method, in the last step."""
    tail = [residual for residual in summary["solver"]["newton_residuals"] if residual < 1e-2]
    assert 2 <= len(tail) <= 4
    for before, after in zip(tail, tail[1:]):
        assert after <= max(30 * before**2, 1e-12)


def radial_solution(material, radii, is_sphere=False, pressure=0.0, spin=0.0, swelling=lambda r: 1.0):
    """The deformed radii, and the hoop stresses, inside and outside a sphere or a tube in plane strain.

    `spin` is the density times the square of the rate, and `swelling` the free thermal stretch at a radius. The balance
    of radial forces is collocated at Chebyshev's points.
    """
    n = 16
    nodes = -numpy.cos(numpy.pi * numpy.arange(n + 1) / n)
    chebyshev = numpy.polynomial.chebyshev
    slopes = chebyshev.chebvander(nodes, n - 1) @ chebyshev.chebder(numpy.eye(n + 1))
    derivative = slopes @ numpy.linalg.inv(chebyshev.chebvander(nodes, n)) * 2 / (radii[1] - radii[0])
    before = radii[0] + (nodes + 1) / 2 * (radii[1] - radii[0])
    complex_steps = 1e-30j * numpy.eye(3)[:2]

    def state_of(after):
        hoop = after / before
        stretches = numpy.transpose([derivative @ after, hoop, hoop if is_sphere else numpy.ones(n + 1)])
        nominal = [
            [free**3 * energy_of(material, numpy.diag(row + step) / free).imag * 1e30 for step in complex_steps]
            for row, free in zip(stretches, map(swelling, before))
        ]
        return stretches, *numpy.transpose(nominal)

    def residual(after):
        stretches, radial, hoop = state_of(after)
        balance = derivative @ radial + (1 + is_sphere) * (radial - hoop) / before + spin * after
        return numpy.array([radial[0] + pressure * stretches[0, 1] * stretches[0, 2], *balance[1:-1], radial[-1]])

    after = before * swelling(radii[0])
    stiffness = energy_of(material, 1.01 * numpy.eye(3)).real / 4.5e-4  # about the bulk modulus, which scales round-off
    for _ in range(20):
        left = residual(after)
        if abs(left).max() < 2e-11 * max(5, stiffness):
            stretches, _, hoop = state_of(after)
            return [*after[[0, -1]], *(hoop / stretches[:, 0] / stretches[:, 2])[[0, -1]]]
        jacobian = numpy.transpose([(residual(after + 1e-9 * step) - left) / 1e-9 for step in numpy.eye(n + 1)])
        after -= numpy.linalg.solve(jacobian, left)
    raise AssertionError("the reference solution has not converged")
