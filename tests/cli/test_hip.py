"""The HIP path without a card: whole solves through the stand-in runtime, and their kernels through AMD's compiler.

LOBATTO_AMD_DEGREES (default 8) and LOBATTO_AMD_TARGET (default gfx90a) widen the last test.
"""

import os
import subprocess
import sys
import uuid

import pytest
from cases import poisson, unit_mesh
from runner import ROOT, STANDIN, on_rank
from test_agreement import hexahedra


def test_a_solve_on_two_cards_agrees_with_the_reference(standin):
    case = hexahedra(standin.folder)
    standin.variables["HIP_STANDIN_DEVICES"] = "2"
    summary = standin.solve(case, ranks=2)
    assert summary["devices"] == ["HIP stand-in 0", "HIP stand-in 1"]
    assert summary["report"] == pytest.approx(standin.solve(case, backend="cpu/ref")["report"], rel=1e-9)


def test_a_kernel_that_is_wrong_on_one_rank_is_left_by_all_and_in_later_runs(standin):
    case = hexahedra(standin.folder)
    expected = pytest.approx(standin.solve(case, backend="cpu/ref")["report"], rel=1e-9)
    standin.variables["HIP_STANDIN_KIND"] = uuid.uuid4().hex
    for wrapper in (on_rank(1, "export HIP_STANDIN_LOSE_BLOCK=fused_tensor"), []):
        process = standin.run(case, ranks=2, wrapper=wrapper)
        assert process.returncode == 0 and "differs from the plain reference" in process.stderr
        assert standin.summary()["report"] == expected
        assert any("hip/shared instead of hip/gen" in reason for reason in standin.summary()["fallbacks"])


def test_the_default_kernels_spill_no_registers(standin):
    sources = standin.folder / "sources"
    standin.variables["HIP_STANDIN_DUMP"] = str(sources)
    for degree in map(int, os.environ.get("LOBATTO_AMD_DEGREES", "8").split(",")):
        for kind, warp, conductivity in [("hex", 0.1, 1), ("hex", 0, "1 + x"), ("tet", 0, 1)]:
            standin.solve(poisson(unit_mesh(standin.folder, kind, 2, warp), degree, conductivity))
    check = [ROOT / "tests" / "real_compilers" / "check_kernels.py", os.environ.get("LOBATTO_AMD_TARGET", "gfx90a")]
    options = ["--build", STANDIN.parent, "--sources", sources, "--no-spills", "."]
    process = subprocess.run([sys.executable, "-B", *check, *options], capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr
    assert "fused_tensor" in process.stdout
