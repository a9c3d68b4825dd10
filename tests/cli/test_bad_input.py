"""Each fault gets one message, with its file and line and a remedy, and status 2; nothing is left behind."""

import pytest
from runner import CONFIGS, only_error

GOOD = """\
mesh: {file: slab.msh}
physics: heat
degree: 2
materials:
  - {groups: insulator, conductivity: 1}
  - {groups: conductor, conductivity: 10}
boundaries:
  - {groups: hot, temperature: 100}
report:
  sensor: {probe: temperature, at: [0.5, 0.5, 0.5]}
output: {fields: [temperature]}
"""

# Two squares; the second is a bow tie.
TANGLED = """\
$MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
6
1 0 0 0
2 1 0 0
3 1 1 0
4 0 1 0
5 2 1 0
6 2 0.2 0
$EndNodes
$Elements
2
1 3 2 1 1 1 2 3 4
2 3 2 1 1 2 5 6 3
$EndElements
"""

# What is replaced in the good case, by what, where the message points, and a word that it must hold.
FAULTS = {
    "missing mesh": ("slab.msh", "absent.msh", "input.yaml:1:", "absent.msh"),
    "cut-off mesh": ("slab.msh", "cut.msh", "cut.msh:", "cut off"),
    "tangled cell": ("slab.msh", "tangled.msh", "tangled.msh:16:", "tangled"),
    "not YAML": ("degree: 2", "degree: 2: 3", "input.yaml:3:", ""),
    "unknown key": ("conductivity: 10", "conductivty: 10", "input.yaml:6:", "conductivity"),
    "unknown group": ("groups: hot", "groups: hott", "input.yaml:8:", "hott"),
    "no material": ("  - {groups: conductor, conductivity: 10}\n", "", "input.yaml:", "material"),
    "two materials": ("groups: conductor", "groups: [conductor, insulator]", "input.yaml:6:", "material"),
    "negative conductivity": ("conductivity: 10", "conductivity: -10", "input.yaml:6:", "conductivity"),
    "partly negative conductivity": ("conductivity: 10", "conductivity: 0.9 - x", "input.yaml:6:", "conductivity"),
    "source is not a number": ("conductivity: 10", "conductivity: 1, source: sqrt(0.9 - x)", "input.yaml:6:", "source"),
    "nothing fixes the temperature": ("temperature: 100", "heat_flux: 100", "input.yaml:", "temperature"),
    "degree too high": (
        "{file: slab.msh}\nphysics: heat\ndegree: 2",
        "{box: {cells: [2, 2], shape: tri}}\nphysics: heat\ndegree: 12",
        "input.yaml:3:",
        "at most 8",
    ),
    "probe outside": ("[0.5, 0.5, 0.5]", "[0.5, 0.5, 1.5]", "input.yaml:10:", "outside"),
    "unknown field": ("fields: [temperature]", "fields: [stress]", "input.yaml:11:", "heat_flux"),
}


@pytest.fixture
def meshes(lobatto):
    slab = (CONFIGS / "slab.msh").read_text()
    for name, text in {"slab.msh": slab, "cut.msh": slab[: len(slab) * 3 // 4], "tangled.msh": TANGLED}.items():
        (lobatto.folder / name).write_text(text)


def test_the_case_itself_is_good(lobatto, meshes):
    assert lobatto.solve(GOOD)["report"]["sensor"] == pytest.approx(100)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("fault", FAULTS)
def test_fault_in_a_file(lobatto, meshes, fault, ranks):
    old, new, place, word = FAULTS[fault]
    message = only_error(lobatto.run(GOOD.replace(old, new), ranks=ranks, output="new/out"), 2)
    assert place in message.split(" error: ")[0]
    assert word in message
    assert not (lobatto.folder / "new").exists()


@pytest.mark.parametrize("ranks", [1, 3])
def test_fault_on_the_command_line(lobatto, meshes, ranks):
    assert "absent.yaml" in only_error(lobatto.run(lobatto.folder / "absent.yaml", ranks=ranks), 2)
    assert "degre" in only_error(lobatto.run(GOOD, "--set", "degre=3", ranks=ranks), 2)
    assert "abacus" in only_error(lobatto.run(GOOD, backend="abacus", ranks=ranks), 2)
    unwritable = lobatto.run(GOOD, output="slab.msh/out", ranks=ranks)
    assert "--output" in only_error(unwritable, 2)
    assert unwritable.stdout == ""  # found before any work
    assert not lobatto.output.exists()
