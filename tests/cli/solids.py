"""Solids with known answers."""

import subprocess

import numpy as np
from cases import DIMENSIONS, unit_mesh

YOUNG, POISSON = 200, 0.3
MU, LAMBDA = YOUNG / (2 + 2 * POISSON), YOUNG * POISSON / (1 + POISSON) / (1 - 2 * POISSON)
STEEL = {"young": YOUNG, "poisson": POISSON}


def solid(mesh, boundaries, report=None, material=None, **others):
    return {
        "mesh": mesh,
        "physics": "elasticity",
        "materials": [STEEL | (material or {})],
        "boundaries": boundaries,
        "solver": {"rtol": 1e-12},
        "report": report or {},
        "output": {"fields": []},
        **others,
    }


def linear(vector):
    return " + ".join(f"({value!r}) * {name}" for value, name in zip(map(float, vector), "xyz"))


def hooke(gradient):
    return LAMBDA * np.trace(gradient) * np.eye(len(gradient)) + MU * (gradient + gradient.T)


def in_vtk_order(tensor):
    return [tensor[i, j] for i, j in [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (0, 2)]]


def wave(folder, kind, n, degree, warp=0.0, grading=0):
    """u = a sin(k . x), with Young's modulus times 1 + grading x; in plane strain if the cells are 2D."""
    dimension = DIMENSIONS[kind]
    a, k = np.array([1, -0.5, 0.7])[:dimension], np.array([1.5, 1, -2])[:dimension]
    stress, phase, stiffening = hooke(np.outer(a, k)), linear(k), f"(1 + {grading} * x)"
    force = [f"{row @ k} * {stiffening} * sin({phase}) - ({grading * row[0]}) * cos({phase})" for row in stress]
    exact = [f"{amplitude} * sin({phase})" for amplitude in a]
    material = {"young": f"{YOUNG} * {stiffening}" if grading else YOUNG, "body_force": force}
    case = solid(unit_mesh(folder, kind, n, warp), [{"groups": "boundary", "displacement": exact}], material=material)
    return case | {"degree": degree, "exact": exact} | ({"plane": "strain"} if dimension == 2 else {})


def mesh_with_gmsh(folder, dimension, text):
    (folder / "part.geo").write_text(text)
    subprocess.run(["gmsh", f"-{dimension}", "part.geo"], cwd=folder, check=True, capture_output=True)
    return {"file": "part.msh"}


def ring(folder, dimension, order, along=4, across=1, quarters=4, layers=2, size=None):
    """Some quarters of a ring about z, from r = 1 to 2, and 0.5 high. With a `size` it is of simplices.

    Its sides are `inner` and `outer`, with `inner0`, `outer0` and so on for each quarter; `bottom` and `top`; and
    `start` and `end`.
    """
    side, body = ("Curve", "Surface") if dimension == 2 else ("Surface", "Volume")
    quarter_turn = "{{0, 0, 1}, {0, 0, 0}, Pi / 2}"

    def extruded(count):
        return "" if size else f"Layers{{{count}}}; Recombine;"

    lines = [f"Point(1) = {{1, 0, 0}}; c[] = Extrude {{1, 0, 0}} {{ Point{{1}}; {extruded(across)} }}; cut = c[1];"]
    if dimension == 3:
        lines.append(f"c[] = Extrude {{0, 0, 0.5}} {{ Curve{{cut}}; {extruded(layers)} }}; cut = c[1];")
    places = {"outer": 2, "inner": 3} if dimension == 2 else {"bottom": 2, "outer": 3, "top": 4, "inner": 5}
    groups = {name: [f"Abs(q{k}[{place}])" for k in range(quarters)] for name, place in places.items()}
    groups |= {f"{name}{k}": [groups[name][k]] for name in ("inner", "outer") for k in range(quarters)}
    for k in range(quarters):
        source = f"q{k - 1}[0]" if k else "cut"
        lines.append(f"q{k}[] = Extrude {quarter_turn} {{ {side}{{{source}}}; {extruded(along)} }};")
    if quarters < 4:
        groups |= {"start": ["cut"], "end": [f"q{quarters - 1}[0]"]}
    lines += [f'Physical {side}("{name}") = {{{", ".join(tags)}}};' for name, tags in groups.items()]
    lines.append(f'Physical {body}("ring") = {{{", ".join(f"q{k}[1]" for k in range(quarters))}}};')
    lines.append(f"Mesh.ElementOrder = {order}; Mesh.MeshSizeMax = {size or 1};\n")
    return mesh_with_gmsh(folder, dimension, "\n".join(lines))


def rotation(axis, angle):
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def turned_block(folder, angle, n=3, hexes=True):
    """The unit cube, turned about (1, 2, 3); its sides x0, x1, y0 and so on are named as they were before."""
    layers = f"Layers{{{n}}}; {'Recombine;' if hexes else ''}"
    sides = {"x0": "s[5]", "x1": "s[3]", "y0": "s[2]", "y1": "s[4]", "z0": "f[1]", "z1": "s[0]"}
    text = f"""
        Point(1) = {{0, 0, 0}};
        e[] = Extrude {{1, 0, 0}} {{ Point{{1}}; Layers{{{n}}}; }};
        f[] = Extrude {{0, 1, 0}} {{ Curve{{e[1]}}; {layers} }};
        s[] = Extrude {{0, 0, 1}} {{ Surface{{f[1]}}; {layers} }};
        Physical Volume("block") = {{s[1]}};
        Physical Point("origin") = {{1}};
        Physical Point("corner") = {{e[0]}};
        Physical Curve("edge") = {{e[1]}};
        {" ".join(f'Physical Surface("{name}") = {{{tag}}};' for name, tag in sides.items())}
        Mesh.MshFileVersion = 2.2;
    """
    mesh = mesh_with_gmsh(folder, 3, text)
    turn, lines = rotation([1, 2, 3], angle), (folder / "part.msh").read_text().splitlines()
    for i in range(lines.index("$Nodes") + 2, lines.index("$EndNodes")):
        number, *place = lines[i].split()
        lines[i] = " ".join([number, *map(repr, (turn @ np.array(place, float)).tolist())])
    (folder / "part.msh").write_text("\n".join(lines) + "\n")
    return mesh, turn
