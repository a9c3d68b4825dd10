"""VTK's own reader opens the fields, and its own interpolation gives the right values inside cells."""

import numpy as np
import pytest
from cases import DIMENSIONS, unit_mesh, with_solution
from runner import CONFIGS, SHARED_MESHES, settings

ESTIMATES = False

try:
    from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
    from vtkmodules.vtkCommonCore import reference, vtkOutputWindow, vtkPoints, vtkStringOutputWindow
    from vtkmodules.vtkCommonDataModel import VTK_LAGRANGE_HEXAHEDRON, vtkPolyData
    from vtkmodules.vtkFiltersCore import vtkProbeFilter
    from vtkmodules.vtkIOXML import vtkXMLPUnstructuredGridReader
except ImportError:
    pytestmark = pytest.mark.skip(reason="VTK is not installed")


def read(lobatto):
    complaints = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(complaints)
    reader = vtkXMLPUnstructuredGridReader()
    reader.SetFileName(str(lobatto.output / "solution.pvtu"))
    reader.Update()
    assert complaints.GetOutput() == ""
    assert reader.GetOutput().GetNumberOfCells() == lobatto.summary()["mesh"]["cells"]
    return reader.GetOutput()


def values(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def positions(grid):
    return vtk_to_numpy(grid.GetPoints().GetData())


def inside_cells(grid, *names):
    """The position and these fields at a random point of each cell, by the cell's shape functions."""
    random = np.random.default_rng(1)
    arrays = [positions(grid), *(values(grid, name) for name in names)]
    samples = []
    for index in range(grid.GetNumberOfCells()):
        cell = grid.GetCell(index)
        nodes = [cell.GetPointId(n) for n in range(cell.GetNumberOfPoints())]
        weights = [0.0] * len(nodes)
        cell.EvaluateLocation(reference(0), random.dirichlet([1] * 4)[:3], [0.0] * 3, weights)
        samples.append([np.dot(weights, array[nodes]) for array in arrays])
    return [np.array(column) for column in zip(*samples)]


def probe(grid, places, name):
    """A field at places in space, as ParaView's probes find it."""
    points, cloud, prober = vtkPoints(), vtkPolyData(), vtkProbeFilter()
    points.SetData(numpy_to_vtk(np.array(places, dtype=float), deep=True))
    cloud.SetPoints(points)
    prober.SetInputData(cloud)
    prober.SetSourceData(grid)
    prober.Update()
    assert values(prober.GetOutput(), "vtkValidPointMask").all()
    return values(prober.GetOutput(), name)


class Polynomial:
    """(0.5 + a . x)^degree, which the solver must find exactly."""

    def __init__(self, dimension, degree):
        self.slope = np.array([0.4, -0.3, 0.2]) * (np.arange(3) < dimension)
        self.degree = degree

    def case(self, mesh):
        base = "(0.5 + " + " + ".join(f"({a}) * {axis}" for a, axis in zip(self.slope, "xyz")) + ")"
        factor = -2 * self.degree * (self.degree - 1) * self.slope @ self.slope
        case = with_solution(mesh, self.degree, f"{base}^{self.degree}", f"{factor} * {base}^({self.degree - 2})", 2)
        return case | {"output": {"fields": ["temperature", "heat_flux"]}}

    def temperature(self, places):
        return (0.5 + places @ self.slope) ** self.degree

    def heat_flux(self, places):
        return -2 * self.degree * np.outer((0.5 + places @ self.slope) ** (self.degree - 1), self.slope)


SHAPES_AND_DEGREES = [(kind, 5) for kind in DIMENSIONS] + [("mixed", 1), ("mixed", 2), ("tet", 8), ("quad", 12)]


@pytest.mark.parametrize("kind, degree", SHAPES_AND_DEGREES)
def test_interpolates_inside_cells(lobatto, kind, degree):
    dimension = DIMENSIONS[kind]
    exact = Polynomial(dimension, degree)
    lobatto.solve(exact.case(unit_mesh(lobatto.folder, kind, 2, warp=0.1)), ranks=3 if kind == "mixed" else 1)
    grid = read(lobatto)
    places, temperature, heat_flux = inside_cells(grid, "temperature", "heat_flux")
    assert temperature == pytest.approx(exact.temperature(places), abs=1e-9)
    assert heat_flux == pytest.approx(exact.heat_flux(places), abs=1e-7)

    if kind not in ("prism", "mixed"):  # VTK 9.1 fails to find some places in Lagrange wedges, even in its own
        # It searches a cell's linear pieces, which is exact only if the cell is affine.
        places = np.random.default_rng(2).uniform(size=(40, 3)) * (np.arange(3) < dimension)
        assert probe(grid, places, "temperature") == pytest.approx(exact.temperature(places), abs=1e-6)


def test_cells_share_their_points(lobatto):
    summary = lobatto.solve(Polynomial(3, 3).case(unit_mesh(lobatto.folder, "hex", 8)))  # two compressed blocks
    grid = read(lobatto)
    assert grid.GetNumberOfPoints() == summary["dofs"] == 25**3
    assert grid.GetCellType(0) == VTK_LAGRANGE_HEXAHEDRON
    assert positions(grid) * 24 == pytest.approx(np.round(positions(grid) * 24), abs=1e-12)  # equispaced
    assert np.abs(values(grid, "temperature") - Polynomial(3, 3).temperature(positions(grid))).max() < 1e-9


def test_pins_stay_round_at_degree_one(lobatto):
    lobatto.solve(CONFIGS / "heat-sink.yaml", *settings(degree=1))
    grid = read(lobatto)
    assert grid.GetCell(0).GetNumberOfPoints() == 27
    tips = positions(grid)[positions(grid)[:, 2] > 0.0229]
    radii = np.hypot(*(tips[:, :2] % 0.008 - 0.004).T)
    assert np.isclose(radii, 0.0022, rtol=1e-6).sum() == 36 * 8
    assert probe(grid, [[0.004, 0.004, 0.023]], "temperature") == pytest.approx(lobatto.summary()["report"]["sensor"])


def test_flux_jumps_between_materials(lobatto):
    case = with_solution(unit_mesh(lobatto.folder, "mixed", 2), 2, "y")
    case["materials"] = [{"groups": 1, "conductivity": 3}, {"groups": 2, "conductivity": 50}]
    lobatto.solve(case, *settings(output__fields=["heat_flux"]), ranks=3)
    grid = read(lobatto)
    places, heat_flux = inside_cells(grid, "heat_flux")
    material = vtk_to_numpy(grid.GetCellData().GetArray("material"))
    assert list(material) == list(places[:, 0] > 0.5)
    assert heat_flux == pytest.approx(np.outer(np.where(material, 50, 3), [0, -1, 0]), abs=1e-8)


def test_flux_is_the_same_on_any_ranks(lobatto):
    def flux_by_place(ranks):
        changes = settings(degree=2, mesh__box__shape="tet", mesh__box__cells=[3, 3, 3], output__fields=["heat_flux"])
        lobatto.solve(CONFIGS / "manufactured.yaml", *changes, ranks=ranks)
        grid = read(lobatto)
        return list(zip(map(tuple, positions(grid).round(7)), values(grid, "heat_flux")))

    alone, shared = dict(flux_by_place(1)), flux_by_place(4)
    assert len(shared) > len(alone)
    assert max(np.abs(flux - alone[place]).max() for place, flux in shared) < 1e-8


@pytest.mark.parametrize("ranks", [1, 2])
def test_periodic_sides_stay_apart(lobatto, ranks):
    mesh = SHARED_MESHES / "periodic-annulus-sector.msh"
    if not mesh.exists():
        pytest.skip(f"there is no {mesh}")
    case = with_solution({"file": str(mesh), "periodic": True}, 3, "log(x^2 + y^2)")
    case["boundaries"][0]["groups"] = [1, 2]
    summary = lobatto.solve(case, *settings(output__fields=["temperature", "heat_flux"]), ranks=ranks)
    assert summary["dofs"] < 136
    grid = read(lobatto)
    assert len(np.unique(positions(grid).round(7), axis=0)) == 136
    places, temperature, heat_flux = inside_cells(grid, "temperature", "heat_flux")
    squares = (places**2).sum(axis=1)
    assert temperature == pytest.approx(np.log(squares), abs=1e-3)
    assert heat_flux == pytest.approx(-2 * places / squares[:, None], abs=1e-2)


@pytest.mark.parametrize(("cells", "files"), [([5, 3, 2], 2), ([2, 1, 2], 2), ([1, 1, 2], 1)])
def test_ranks_share_a_bounded_number_of_files(lobatto, cells, files):
    lobatto.variables["LOBATTO_OUTPUT_FILES"] = "2"
    case = with_solution({"box": {"cells": cells}}, 2, "x * y + z")
    lobatto.solve(case | {"output": {"fields": ["temperature"]}}, ranks=5)
    assert len(list(lobatto.output.glob("*.vtu"))) == files
    at, temperature = inside_cells(read(lobatto), "temperature")
    assert temperature == pytest.approx(at[:, 0] * at[:, 1] + at[:, 2], abs=1e-10)


@pytest.mark.parametrize("shape", ["hex", "tet"])
def test_edge_elements(lobatto, shape):
    case = {
        "mesh": unit_mesh(lobatto.folder, shape, 2, 0.1),
        "physics": "maxwell",
        "materials": [{"permeability": 1}],
        "boundaries": [{"groups": "boundary", "tangential": ["z - y", "2 * x", "3 * y"]}],
        "solver": {"rtol": 1e-12},
    }
    lobatto.solve(case, ranks=2)
    at, potential, flux_density = inside_cells(read(lobatto), "potential", "flux_density")
    assert potential == pytest.approx(at @ [[0, 2, 0], [-1, 0, 3], [1, 0, 0]], abs=1e-6)
    assert flux_density == pytest.approx(np.tile([3, 1, 3], (len(at), 1)), abs=1e-6)
