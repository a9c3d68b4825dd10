"""Input that could not act, and would leave a wrong answer, is refused. Each remedy gives the right answer."""

import math

import pytest
from assemblies import block, conduction, shifted, write_parts
from cases import box
from mesh_files import between
from runner import only_error, settings
from solids import mesh_with_gmsh
from test_exodus import bar_with_skin, write_netcdf
from test_periodic_meshes import STRIP

OCC = 'SetFactory("OpenCASCADE"); Mesh.MeshSizeMax = 0.7;'


def cooling(mesh, *boundaries, **keys):
    """With no condition, T is 1."""
    return {
        "mesh": mesh,
        "materials": [{"conductivity": 1, "reaction": 1, "source": 1}],
        "boundaries": list(boundaries),
        "report": {"mean": {"mean": "temperature"}},
        "output": {"fields": []},
    } | keys


@pytest.mark.parametrize(
    "geometry, keys, condition, ranks",
    [
        (OCC + "Sphere(1) = {0, 0, 0, 1}; Delete{Volume{1};}", {}, {"temperature": 100}, 1),
        (STRIP + "Periodic Curve{3} = {1} Translate {0, 0.5, 0};", {"periodic": True}, {"heat_flux": 5}, 3),
    ],
    ids=["closed", "periodic"],
)
def test_a_condition_on_an_empty_boundary(lobatto, geometry, keys, condition, ranks):
    mesh = mesh_with_gmsh(lobatto.folder, 2, geometry + "\n") | keys
    process = lobatto.run(cooling(mesh, {"groups": "boundary"} | condition), ranks=ranks)
    assert "the group 'boundary' is empty" in only_error(process, 2)
    case = cooling(mesh)
    case["report"]["lost"] = {"heat_flow": "boundary"}
    assert lobatto.solve(case)["report"] == pytest.approx({"mean": 1, "lost": 0})


def test_a_solid_whose_volume_was_not_saved(lobatto):
    cube = OCC + 'Box(1) = {0, 0, 0, 1, 1, 1}; Physical Surface("hot") = {1}; Physical Surface("cold") = {2};'
    case = conduction(mesh_with_gmsh(lobatto.folder, 3, cube + 'Physical Surface("walls") = {3:6};\n'))
    assert "Put the volumes in a physical group" in only_error(lobatto.run(case, ranks=2), 2)
    mesh_with_gmsh(lobatto.folder, 3, cube + "Physical Volume(1) = {1};\n")
    assert lobatto.solve(case)["report"]["flow"] == pytest.approx(1)
    mesh_with_gmsh(lobatto.folder, 3, cube + 'Physical Surface("walls") = {3:6}; Delete{Volume{1};}\n')
    assert lobatto.solve(case)["report"]["flow"] == pytest.approx(4)


@pytest.mark.parametrize("curves, length, ranks", [("5", 0.5, 1), ("2, 5", 1.5, 2)])
def test_a_load_on_a_curve_that_is_not_embedded(lobatto, curves, length, ranks):
    plate = OCC + f"""Rectangle(1) = {{0, 0, 0, 1, 1}}; Point(5) = {{0.3, 0.2, 0}}; Point(6) = {{0.3, 0.7, 0}};
        Line(5) = {{5, 6}}; Physical Surface(1) = {{1}}; Physical Curve("wire") = {{{curves}}};\n"""
    mesh = mesh_with_gmsh(lobatto.folder, 2, plate)
    assert lobatto.solve(cooling(mesh))["report"]["mean"] == pytest.approx(1)
    case = cooling(mesh, {"groups": "wire", "heat_flux": 1})
    assert "Embed them" in only_error(lobatto.run(case, ranks=ranks), 2)
    mesh_with_gmsh(lobatto.folder, 2, plate + "Curve{5} In Surface{1};\n")
    assert lobatto.solve(case, ranks=ranks)["report"]["mean"] == pytest.approx(1 + length)


def test_an_exodus_block_of_shells_that_are_no_faces(lobatto):
    dimensions, variables = bar_with_skin()
    variables["int connect2(num_el_in_blk2, num_nod_per_el2)"] = [1, 9, 12, 4]
    write_netcdf(lobatto.folder / "bar.e", dimensions, variables)
    assert "mesh these like the others" in only_error(lobatto.run(between("bar.e", 1, 2), ranks=2), 2)


def test_the_height_of_a_flat_mesh(lobatto):
    case = cooling(write_parts(lobatto.folder, "quad", [block("quad", 2, shifted(0, 0, 5))]) | {"scale": 2})
    assert lobatto.solve(case, *settings(materials__0__source="y"))["report"]["mean"] == pytest.approx(1)
    assert "lies flat at z = 10" in only_error(lobatto.run(case, *settings(materials__0__source="z"), ranks=2), 2)
    write_parts(lobatto.folder, "quad", [block("quad", 2)])
    assert lobatto.solve(case, *settings(materials__0__source="3 + z"))["report"]["mean"] == pytest.approx(3)


@pytest.mark.parametrize(
    "key, value, analysis, expected",
    [("time", {"end": 1, "step": 0.02}, "transient", 1 - math.exp(-1)), ("modes", {"count": 1}, "modal", None)],
)
def test_the_settings_of_an_analysis_that_is_not_stated(lobatto, key, value, analysis, expected):
    case = cooling(box(2), **{key: value})
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    assert f"Add `analysis: {analysis}`" in only_error(lobatto.run(case), 2)
    assert lobatto.solve(case, *settings(analysis="steady"))["report"]["mean"] == pytest.approx(1)
    summary = lobatto.solve(case, *settings(analysis=analysis))
    if expected:
        assert summary["report"]["mean"] == pytest.approx(expected, rel=1e-4)
    else:
        assert summary["eigenvalues"] == pytest.approx([1])


def test_a_misspelt_parameter_on_the_command_line(lobatto):
    case = cooling(box(2), parameters={"power": 1, "power2": 2})
    case["materials"][0]["source"] = "power"
    assert "Did you mean 'power'?" in only_error(lobatto.run(case, *settings(parameters__powr=3)), 2)
    summary = lobatto.solve(case, *settings(parameters__power=3, parameters__power2=4, parameters__trial=7))
    assert summary["report"]["mean"] == pytest.approx(3)


def test_a_misspelt_column_of_a_point_file(lobatto):
    case = cooling(box(2), points=[{"file": "points.csv"}])
    (lobatto.folder / "points.csv").write_text("id,x,power,conductance,ambeint\n1,0.5,0,1,1\n")
    error = only_error(lobatto.run(case, ranks=2), 2)
    assert "points.csv:1: error: the column 'ambeint'" in error and "Did you mean 'ambient'?" in error
    (lobatto.folder / "points.csv").write_text("id,x,power,conductance,ambient,power2\n1,0.5,0,1,1,9\n")
    assert lobatto.solve(case)["report"]["mean"] == pytest.approx(1)


def test_a_row_of_totals_that_lies_in_the_mesh(lobatto):
    case = cooling(box(2), points=[{"file": "points.csv"}])
    rows = "name,x,power\nA,0.2,1\nsummit,0.3,2\n"
    (lobatto.folder / "points.csv").write_text(rows + "Total,0.5,3\n")
    assert "points.csv:4: error: this looks like a row of totals" in only_error(lobatto.run(case, ranks=2), 2)
    (lobatto.folder / "points.csv").write_text(rows)
    assert lobatto.solve(case)["report"]["mean"] == pytest.approx(4)
