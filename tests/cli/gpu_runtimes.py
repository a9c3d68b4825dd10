"""Installations of ROCm made of the HIP stand-in, and a machine with none."""

import os
from pathlib import Path

import pytest
from runner import STANDIN, Runner


def rocm_copy(root: Path) -> Path:
    (root / "lib").mkdir(parents=True)
    (root / "lib/libamdhip64.so").write_bytes((STANDIN / "libamdhip64.so").read_bytes())
    return root


def broken_rocm(root: Path) -> Path:
    """Its runtime needs libabsent.so.6."""
    runtime = rocm_copy(root) / "lib/libamdhip64.so"
    runtime.write_bytes(runtime.read_bytes().replace(b"libstdc++.so.6\0", b"libabsent.so.6\0"))
    return root


def without_runtimes(runner: Runner) -> list[str]:
    """A wrapper under which the loader does not find the system's own GPU libraries."""
    auditor = STANDIN / "libhidden_runtimes.so"
    if not auditor.exists() or Path("/opt/rocm").exists():
        pytest.skip("this machine's GPU runtimes cannot be hidden")
    runner.variables |= {"ROCM_PATH": "", "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}
    return ["env", f"LD_AUDIT={auditor}"]
