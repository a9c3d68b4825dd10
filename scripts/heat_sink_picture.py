#!/usr/bin/python3
"""Draws the README's picture from a result of configs/heat-sink.yaml:

build/bin/lobatto run configs/heat-sink.yaml
xvfb-run -a scripts/heat_sink_picture.py heat-sink-output/solution.pvtu docs/images/heat-sink.png

It needs the packages python3-vtk9, python3-matplotlib and xvfb.
"""

# mypy: disable-error-code="import"
import sys

import vtk
from picture import photograph, read_solution, scene, skin_of


def cut_surface(solution: str) -> vtk.vtkPolyData:
    """The curved skin of the heat sink, less the quarter that hides the chip."""
    grid = read_solution(solution)
    kept = vtk.vtkIdList()
    for cell in range(grid.GetNumberOfCells()):
        x_min, _, _, y_max, _, _ = grid.GetCell(cell).GetBounds()
        if x_min < -1e-6 or y_max > 1e-6:
            kept.InsertNextId(cell)
    part = vtk.vtkExtractCells()
    part.SetInputData(grid)
    part.SetCellList(kept)
    part.Update()
    return skin_of(part.GetOutput())


def heat_sink_scene(solution: str) -> vtk.vtkRenderer:
    renderer = scene(cut_surface(solution), "temperature", "T, °C", " %.1f")
    camera = renderer.GetActiveCamera()
    camera.SetViewUp(0, 0, 1)
    camera.SetFocalPoint(0, 0, 0.011)
    camera.SetPosition(0.075, -0.105, 0.06)
    camera.SetViewAngle(18.5)
    camera.SetWindowCenter(0.1, 0)
    renderer.ResetCameraClippingRange()
    return renderer


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    photograph(heat_sink_scene(sys.argv[1]), (960, 520)).save(sys.argv[2], optimize=True)
