"""Input past a limit of docs/limits.md is refused at once, in little memory."""

import os
import struct
import subprocess

import pytest
from cases import cube, poisson
from runner import ENVIRONMENT, only_error

HUGE = 10**18
GOOD = poisson(cube(1), 1)
IN_FILE = GOOD | {"mesh": {"file": "data"}}
SAMPLED = GOOD | {"output": {"samples": {"a": {"file": "data"}}}}


def with_source(source):
    return GOOD | {"materials": [{"conductivity": 1, "source": source}]}


def netcdf_header(*lengths):
    """In the format with 64-bit counts."""
    dimensions = b"".join(
        struct.pack(">q", len(name)) + name.ljust(-(-len(name) // 4) * 4, b"\0") + struct.pack(">q", size)
        for name, size in lengths
    )
    return b"CDF\5" + struct.pack(">qiq", 0, 10, len(lengths)) + dimensions + bytes(8192)


ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 20)
)
DOUBLING_SETS = "*NSET,NSET=s0\n1,2\n" + "".join(f"*NSET,NSET=s{n + 1}\ns{n},s{n}\n" for n in range(60))
DOUBLING_PARAMETERS = {f"p{n + 1}": f"p{n} * p{n}" for n in range(2000)} | {"p0": 2}

# A case, the contents of the file `data`, and words of the message.
PAST_A_LIMIT = {
    "alias bomb": (ALIASES, "", "over the limit"),
    "deep brackets": ("mesh: " + "[" * 500_000, "", "nested"),
    "deep lists": ("- " * 200_000 + "a", "", "nested"),
    "long case": ("# a comment\n" * 200_000, "", "1 MiB"),
    "deep expression": (with_source("(" * 100_000 + "1" + ")" * 100_000), "", "source"),
    "many signs": (with_source("-" * 500_000 + "1"), "", "source"),
    "growing parameters": (GOOD | {"parameters": DOUBLING_PARAMETERS}, "", "p10"),
    "degree": (GOOD | {"degree": 1000}, "", "degree"),
    "quadrature": (GOOD | {"quadrature": 1000}, "", "quadrature"),
    "box": (GOOD | {"mesh": cube(100_000)}, "", "cells"),
    "refinement": (GOOD | {"mesh": cube(2) | {"refine": 25}}, "", "Refine fewer"),
    "line of samples": (GOOD | {"output": {"samples": {"a": {"from": [0], "to": [1], "count": 1e9}}}}, "", "count"),
    "nodes in Gmsh 2": (IN_FILE, f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{HUGE}\n1 0 0 0\n", str(HUGE)),
    "nodes in Gmsh 4": (IN_FILE, f"$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 1 1 1\n0 1 0 {HUGE}\n", str(HUGE)),
    "nodes in Exodus": (IN_FILE, netcdf_header((b"num_dim", 3), (b"num_nodes", HUGE)), str(HUGE)),
    "dimensions in netCDF": (IN_FILE, b"CDF\1" + struct.pack(">iii", 0, 10, 2**31 - 1) + bytes(8192), "header"),
    "Abaqus range": (IN_FILE, "*NSET,NSET=all,GENERATE\n1,999999999\n", "over the limit"),
    "Abaqus sets of sets": (IN_FILE, DOUBLING_SETS, "over the limit"),
    "Abaqus includes": (IN_FILE, "*INCLUDE,INPUT=data\n" * 2, "included more than"),
    "row of a point file": (SAMPLED, 'x,y,z\n"' + "1,1,1\n" * 500_000, "1 MiB"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(lobatto, name):
    case, data, words = PAST_A_LIMIT[name]
    (lobatto.folder / "data").write_bytes(data if isinstance(data, bytes) else data.encode())
    options = {"cwd": lobatto.folder, "env": ENVIRONMENT, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(lobatto.command(case, backend="cpu/ref"), **options) as process:
        stderr = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    print(f"{name}: {usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss // 1000} MB")
    assert words in only_error(subprocess.CompletedProcess([], os.waitstatus_to_exitcode(status), "", stderr), 2)
    assert len(stderr) < 1000
    assert usage.ru_maxrss < 200_000 or "ASAN_OPTIONS" in os.environ
