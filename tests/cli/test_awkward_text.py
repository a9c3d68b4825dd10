"""Text in names and paths stays text, wherever it goes. test_scale.py has the page, test_slurm.py a real sbatch."""

import csv
import json
import os
import shutil

import pytest
from runner import PROGRAM, only_error
from test_scale import script
from thermal import jointed_mesh

MARK = "zq7"
AWKWARD = f"={MARK} it's <b>&amp; $(touch hacked) `touch hacked`; é 100%j {{}} #x, *"
QUOTED = f'{AWKWARD} "\\'
YAML_WORDS = ["null", "~", "*a", "&a", "!a", "- a", "# a", "a: b", "[a", "|", " a ", "'", "<<"]


def awkward_case(lobatto):
    """In a folder of its own. Every name and path in it has the mark."""
    home = lobatto.folder / QUOTED
    home.mkdir()
    mesh = home / jointed_mesh(home, "line", 2)["file"]
    (home / f"{AWKWARD}.msh").write_text(mesh.read_text().replace("xmin", AWKWARD))
    with open(home / f"{AWKWARD}.csv", "w", newline="") as file:
        csv.writer(file).writerows([["name", "x", QUOTED], [QUOTED, 0.25, 1]])
    case = {
        "mesh": {"file": f"{AWKWARD}.msh"},
        "analysis": "transient",
        "degree": 1,
        "parameters": {MARK: 2},
        "materials": [{"conductivity": f"{MARK} + x", "density": 1, "specific_heat": 1}],
        "boundaries": [{"groups": AWKWARD, "temperature": f"{MARK} * t"}],
        "time": {"end": 1, "step": 1, "initial": 0},
        "solver": {"preconditioner": "none"},
        "report": {name: {"mean": "temperature"} for name in [QUOTED, *YAML_WORDS]},
        "output": {"samples": {AWKWARD: {"file": f"{AWKWARD}.csv"}}},
    }
    (home / f"{AWKWARD}.yaml").write_text(json.dumps(case))
    return home / f"{AWKWARD}.yaml"


def test_none_of_it_reaches_a_compiler(lobatto):
    """This one keeps its command line and sources, and refuses, which is quick."""
    seen = lobatto.folder / "seen"
    keeping = f'case "$*" in *-shared*) {{ echo "$*"; cat kernel.cpp; }} >>"{seen}"; exit 1;; esac; exec c++ "$@"'
    lobatto.variables = {"LOBATTO_CXX": str(script(lobatto.folder / "compiler", keeping)), "LOBATTO_CACHE_DIR": AWKWARD}
    assert lobatto.run(awkward_case(lobatto), backend="cpu", output=QUOTED + "out").returncode == 0
    assert "#include" in seen.read_text() and MARK not in seen.read_text()


def test_tables_hold_it_as_text_and_vtk_files_not_at_all(lobatto):
    output = lobatto.folder / (QUOTED + "out")
    first = lobatto.solve(awkward_case(lobatto), output=output)
    assert list(first["report"]) == [QUOTED, *YAML_WORDS]
    with open(output / "history.csv", newline="") as history, open(output / f"{AWKWARD}.csv", newline="") as samples:
        assert next(csv.reader(history))[2] == "'" + QUOTED
        assert [row["name"] for row in csv.DictReader(samples)] == ["'" + QUOTED] * 2
    files = [file for file in output.iterdir() if file.suffix in (".vtu", ".pvtu", ".pvd")]
    assert len(files) == 5 and not any(MARK.encode() in file.read_bytes() for file in files)
    assert lobatto.solve(output / "case.yaml")["report"] == pytest.approx(first["report"])


def test_a_job_script_hands_it_on_as_it_is(lobatto):
    tools = lobatto.folder / "tools"
    script(tools, 'printf "%s\\0" "$@" >arguments').rename(tools / "srun")
    program = lobatto.folder / f"{QUOTED}program"
    shutil.copy(PROGRAM, program)
    lobatto.variables = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "SLURM_MPI_TYPE": "pmix"}
    output = lobatto.folder / (QUOTED + "out")
    options = ["--slurm", "generic-cpu", "--no-submit", "--", "-options_prefix", QUOTED]
    process = lobatto.execute([program, *lobatto.command(awkward_case(lobatto), *options, output=output)[1:]])
    assert process.returncode == 0, process.stderr
    assert lobatto.execute(["bash", output / "job.sbatch"]).returncode == 0
    arguments = (lobatto.folder / "arguments").read_text().split("\0")[:-1]
    assert str(program) in arguments and arguments[-3:] == options[-3:]
    assert not list(lobatto.folder.rglob("hacked"))


@pytest.mark.parametrize("output, option", [("a\n#SBATCH --hold", "a"), ("out", "a\n#PBS -h")])
def test_a_job_script_takes_no_line_break(lobatto, output, option):
    options = ["--slurm", "generic-cpu", "--no-submit", "--", "-options_prefix", option]
    assert "cannot hold" in only_error(lobatto.run(awkward_case(lobatto), *options, output=output), 2)
    assert not (lobatto.folder / output).exists()
