#!/usr/bin/python3
"""Draws a field of a result, as ParaView would, on a body whose displacement is magnified to show:

xvfb-run -a scripts/picture.py bracket-cad-output/solution.pvtu von_mises bracket.png

It needs the packages python3-vtk9, python3-matplotlib and xvfb.
"""

# mypy: disable-error-code="import"
import sys

import numpy as np
import vtk
from matplotlib import colormaps
from PIL import Image
from vtk.util.numpy_support import vtk_to_numpy

OVERSAMPLING = 2
BANDS = 24


def read_solution(file: str) -> vtk.vtkUnstructuredGrid:
    reader = vtk.vtkXMLPUnstructuredGridReader()
    reader.SetFileName(file)
    reader.Update()
    return reader.GetOutput()


def deform(grid: vtk.vtkUnstructuredGrid) -> None:
    """Moves the points by the displacement, if there is one; a small one is magnified to 5% of the body's size."""
    array = grid.GetPointData().GetArray("displacement")
    if array and array.GetMaxNorm() > 0:
        points = vtk_to_numpy(grid.GetPoints().GetData())
        points += max(1, 0.05 * grid.GetLength() / array.GetMaxNorm()) * vtk_to_numpy(array)
        grid.GetPoints().Modified()


def skin_of(grid: vtk.vtkUnstructuredGrid) -> vtk.vtkPolyData:
    skin = vtk.vtkDataSetSurfaceFilter()
    skin.SetInputData(grid)
    skin.SetNonlinearSubdivisionLevel(2)
    smooth = vtk.vtkPolyDataNormals()
    smooth.SetInputConnection(skin.GetOutputPort())
    smooth.Update()
    return smooth.GetOutput() if skin.GetOutput().GetNumberOfPolys() else skin.GetOutput()


def colour_table(low: float, high: float) -> vtk.vtkLookupTable:
    table = vtk.vtkLookupTable()
    table.SetNumberOfTableValues(BANDS)
    for band, colour in enumerate(colormaps["turbo"](np.linspace(0.08, 0.95, BANDS))):
        table.SetTableValue(band, *colour)
    table.SetRange(low, high)
    table.SetVectorModeToMagnitude()
    return table


def legend(table: vtk.vtkLookupTable, title: str, label_format: str) -> vtk.vtkScalarBarActor:
    bar = vtk.vtkScalarBarActor()
    bar.SetLookupTable(table)
    bar.SetTitle(title)
    bar.SetLabelFormat(label_format)
    bar.SetPosition(0.86, 0.2)
    bar.SetPosition2(0.07, 0.6)
    bar.SetVerticalTitleSeparation(16 * OVERSAMPLING)
    bar.UnconstrainedFontSizeOn()
    for text in (bar.GetTitleTextProperty(), bar.GetLabelTextProperty()):
        text.SetFontSize(18 * OVERSAMPLING)
        text.SetColor(0.15, 0.15, 0.15)
        text.BoldOff()
        text.ItalicOff()
        text.ShadowOff()
    return bar


def scene(surface: vtk.vtkPolyData, field: str, title: str, label_format: str = " %.3g") -> vtk.vtkRenderer:
    """A vector is coloured by its length. With no title there is no legend."""
    array = surface.GetPointData().GetArray(field)
    low, high = array.GetRange(-1 if array.GetNumberOfComponents() > 1 else 0)
    table = colour_table(0 if -0.01 * high < low < 0 else low, high)  # between its points, a norm may dip below 0
    mapper = vtk.vtkPolyDataMapper()
    mapper.SetInputData(surface)
    mapper.SetScalarModeToUsePointFieldData()
    mapper.SelectColorArray(field)
    mapper.SetLookupTable(table)
    mapper.UseLookupTableScalarRangeOn()
    mapper.InterpolateScalarsBeforeMappingOn()
    actor = vtk.vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetAmbient(0.15)
    actor.GetProperty().SetLineWidth(12 * OVERSAMPLING)

    renderer = vtk.vtkRenderer()
    renderer.SetBackground(1, 1, 1)
    renderer.AddActor(actor)
    if title:
        renderer.AddActor2D(legend(table, title, label_format))
    vtk.vtkLightKit().AddLightsToRenderer(renderer)
    return renderer


def frame(renderer: vtk.vtkRenderer, surface: vtk.vtkPolyData, aspect: float) -> None:
    """Looks down on a flat body, and obliquely at any other, so that it fills a view this much wider than high."""
    points = vtk_to_numpy(surface.GetPoints().GetData())
    is_flat = np.ptp(points[:, 2]) == 0
    towards, up = (np.array([0, 0, 1]), [0, 1, 0]) if is_flat else (np.array([0.45, -0.75, 0.5]), [0, 0, 1])
    right = np.cross(up, towards)
    axes = np.array([axis / np.linalg.norm(axis) for axis in (right, np.cross(towards, right), towards)])
    seen = points @ axes.T
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2 @ axes
    width, height, _ = np.ptp(seen, axis=0)
    camera = renderer.GetActiveCamera()
    camera.ParallelProjectionOn()
    camera.SetViewUp(*up)
    camera.SetFocalPoint(*centre)
    camera.SetPosition(*(centre + 3 * surface.GetLength() * towards))
    camera.SetParallelScale(0.52 * max(height, width / aspect))
    renderer.ResetCameraClippingRange()


def photograph(renderer: vtk.vtkRenderer, size: tuple[int, int]) -> Image.Image:
    width, height = (OVERSAMPLING * side for side in size)
    window = vtk.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(width, height)
    window.AddRenderer(renderer)
    window.Render()
    capture = vtk.vtkWindowToImageFilter()
    capture.SetInput(window)
    capture.Update()
    pixels = vtk_to_numpy(capture.GetOutput().GetPointData().GetScalars()).reshape(height, width, 3)
    return Image.fromarray(pixels[::-1]).reduce(OVERSAMPLING)


def draw(solution: str, field: str, file: str, size: tuple[int, int], has_legend: bool) -> None:
    grid = read_solution(solution)
    if not grid.GetPointData().HasArray(field):
        sys.exit(f"{solution} has no field {field}: add it to output.fields")
    deform(grid)
    surface = skin_of(grid)
    renderer = scene(surface, field, field if has_legend else "")
    frame(renderer, surface, size[0] / size[1] * (0.8 if has_legend else 1))
    renderer.GetActiveCamera().SetWindowCenter(0.18 if has_legend else 0, 0)
    photograph(renderer, size).quantize(256).save(file, optimize=True)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    draw(sys.argv[1], sys.argv[2], sys.argv[3], (800, 460), has_legend=True)
