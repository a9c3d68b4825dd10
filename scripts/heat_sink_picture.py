#!/usr/bin/python3
"""Draws the README's picture from a result of configs/heat-sink.yaml:

build/bin/lobatto run configs/heat-sink.yaml
xvfb-run -a scripts/heat_sink_picture.py heat-sink-output/solution.pvtu docs/images/heat-sink.png

It needs the packages python3-vtk9, python3-matplotlib and xvfb.
"""

# mypy: disable-error-code="import"
import sys

import numpy as np
import vtk
from matplotlib import colormaps
from PIL import Image
from vtk.util.numpy_support import vtk_to_numpy

SIZE = (960, 520)
OVERSAMPLING = 2
BANDS = 24


def cut_surface(solution: str) -> vtk.vtkPolyData:
    """The curved skin of the heat sink, less the quarter that hides the chip."""
    reader = vtk.vtkXMLPUnstructuredGridReader()
    reader.SetFileName(solution)
    reader.Update()
    grid = reader.GetOutput()
    kept = vtk.vtkIdList()
    for cell in range(grid.GetNumberOfCells()):
        x_min, _, _, y_max, _, _ = grid.GetCell(cell).GetBounds()
        if x_min < -1e-6 or y_max > 1e-6:
            kept.InsertNextId(cell)
    part = vtk.vtkExtractCells()
    part.SetInputData(grid)
    part.SetCellList(kept)
    skin = vtk.vtkDataSetSurfaceFilter()
    skin.SetInputConnection(part.GetOutputPort())
    skin.SetNonlinearSubdivisionLevel(2)
    smooth = vtk.vtkPolyDataNormals()
    smooth.SetInputConnection(skin.GetOutputPort())
    smooth.Update()
    return smooth.GetOutput()


def colour_table(low: float, high: float) -> vtk.vtkLookupTable:
    table = vtk.vtkLookupTable()
    table.SetNumberOfTableValues(BANDS)
    for band, colour in enumerate(colormaps["turbo"](np.linspace(0.08, 0.95, BANDS))):
        table.SetTableValue(band, *colour)
    table.SetRange(low, high)
    return table


def legend(table: vtk.vtkLookupTable) -> vtk.vtkScalarBarActor:
    bar = vtk.vtkScalarBarActor()
    bar.SetLookupTable(table)
    bar.SetTitle("T, °C")
    bar.SetLabelFormat(" %.1f")
    bar.SetPosition(0.88, 0.2)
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


def scene(surface: vtk.vtkPolyData) -> vtk.vtkRenderer:
    table = colour_table(*surface.GetPointData().GetArray("temperature").GetRange())
    mapper = vtk.vtkPolyDataMapper()
    mapper.SetInputData(surface)
    mapper.SetLookupTable(table)
    mapper.UseLookupTableScalarRangeOn()
    mapper.InterpolateScalarsBeforeMappingOn()
    actor = vtk.vtkActor()
    actor.SetMapper(mapper)
    actor.GetProperty().SetAmbient(0.15)

    renderer = vtk.vtkRenderer()
    renderer.SetBackground(1, 1, 1)
    renderer.AddActor(actor)
    renderer.AddActor2D(legend(table))
    vtk.vtkLightKit().AddLightsToRenderer(renderer)
    camera = renderer.GetActiveCamera()
    camera.SetViewUp(0, 0, 1)
    camera.SetFocalPoint(0, 0, 0.011)
    camera.SetPosition(0.075, -0.105, 0.06)
    camera.SetViewAngle(18.5)
    camera.SetWindowCenter(0.1, 0)
    renderer.ResetCameraClippingRange()
    return renderer


def photograph(renderer: vtk.vtkRenderer) -> Image.Image:
    width, height = (OVERSAMPLING * side for side in SIZE)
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


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    photograph(scene(cut_surface(sys.argv[1]))).save(sys.argv[2], optimize=True)
