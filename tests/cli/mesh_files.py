"""What the tests of the mesh formats share."""

import json
import subprocess

from runner import PROGRAM, launcher


def look_at(lobatto, file, ranks=1):
    return lobatto.execute([*launcher(ranks), PROGRAM, "mesh", str(file), "--json"])


def described(lobatto, file, ranks=1):
    """The volume, and each group's measure by its name or number and its dimension."""
    process = look_at(lobatto, file, ranks)
    assert process.returncode == 0, process.stderr
    mesh = json.loads(process.stdout)
    groups = {(group["name"] or group["tag"], group["dimension"]): group["measure"] for group in mesh["groups"]}
    assert len(groups) == len(mesh["groups"])
    return mesh["volume"], groups


def between(file, hot, cold, conductors=None):
    return {
        "mesh": {"file": file},
        "physics": "heat",
        "degree": 3,
        "materials": [{"conductivity": 1} | ({"groups": conductors} if conductors else {})],
        "boundaries": [{"groups": hot, "temperature": 1}, {"groups": cold, "temperature": 0}],
        "solver": {"rtol": 1e-12},
        "report": {"flow": {"heat_flow": cold}},
        "output": {"fields": []},
    }


def run_gmsh(folder, script):
    (folder / "script.geo").write_text(script + "\n")
    subprocess.run(["gmsh", "script.geo", "-"], cwd=folder, check=True, capture_output=True)


def write_deck(lobatto, text):
    """An Abaqus file; a bar stands for the end of a line."""
    (lobatto.folder / "deck.inp").write_text(text.replace("|", "\n") + "\n")
    return "deck.inp"


def sizes(lobatto, file, ranks=1):
    """How many members each group has, by its name and dimension."""
    process = look_at(lobatto, file, ranks)
    assert process.returncode == 0, process.stderr
    return {(group["name"], group["dimension"]): group["size"] for group in json.loads(process.stdout)["groups"]}
