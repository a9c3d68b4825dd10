"""scripts/check_includes.py, on small trees that each break one rule."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_includes.py"

# Each file, with what it includes.
SOUND_TREE = {
    "app/main.cpp": ["physics/heat/heat.h", "base/log.h"],
    "kernels/law.h": [],
    "src/base/log.h": [],
    "src/physics/heat/heat.h": ["solvers/newton.h", "kernels/law.h"],
    "src/physics/solid/solid.h": ["solvers/newton.h"],
    "src/solvers/newton.h": ["solvers/krylov/gmres.h"],
    "src/solvers/krylov/gmres.h": ["solvers/amg/cycle.h"],
    "src/solvers/amg/cycle.h": ["base/log.h"],
}


def lint(tree, files):
    for name, includes in files.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text("#include <vector>\n" + "".join(f'#include "{header}"\n' for header in includes))
    return subprocess.run([sys.executable, SCRIPT, tree], capture_output=True, text=True, check=False)


def test_includes_that_point_down_pass(tmp_path):
    process = lint(tmp_path, SOUND_TREE)
    assert (process.returncode, process.stderr) == (0, "")


@pytest.mark.parametrize(
    "file, header, message",
    [
        ("src/base/log.cpp", "solvers/newton.h", "src/base/log.cpp:2: includes solvers/newton.h, but base may not"),
        ("src/base/log.cpp", "../solvers/newton.h", "base may not include solvers"),
        ("kernels/dual.h", "base/log.h", "kernels may not include base"),
        ("src/analysis/linear.cpp", "physics/heat/heat.h", "analysis may not include physics"),
        ("src/helpers/tools.h", "base/log.h", "helpers is not in the table"),
        ("src/physics/solid/solid.cpp", "physics/heat/heat.h", "physics/solid may not include physics/heat"),
        ("src/solvers/amg/cycle.cpp", "solvers/krylov/gmres.h", "cycle.cpp:2: includes solvers/krylov/gmres.h"),
        ("src/solvers/amg/cycle.cpp", "solvers/newton.h", "folders include each other: solvers/"),
    ],
)
def test_a_file_that_breaks_a_rule_fails(tmp_path, file, header, message):
    process = lint(tmp_path, SOUND_TREE | {file: [header]})
    assert process.returncode == 1
    assert message in process.stderr
