"""A rank's threads change the time of a run, and nothing else."""

import os
import re

import pytest
from cases import poisson, unit_mesh
from mesh_files import look_at
from runner import only_error
from scrambled_cube import scrambled_cube

ONE_AND_SEVERAL = ["1", "4"]


def heat(folder):
    mesh = scrambled_cube(folder, "tet", 9, warp=0.05, curved=True) | {"refine": 1}
    return poisson(mesh, 2) | {"output": {"fields": ["temperature"]}}


def solid(folder):
    return {
        "mesh": unit_mesh(folder, "mixed", 10, warp=0.05),
        "physics": "elasticity",
        "degree": 2,
        "materials": [{"young": 1, "poisson": 0.3, "body_force": [0, "x", -1]}],
        "boundaries": [{"groups": "boundary", "displacement": [0, 0, 0]}],
        "report": {"energy": {"energy": "all"}},
    }


def magnet(_folder):
    return {
        "mesh": {"box": {"cells": [7, 7, 7], "shape": "tet", "warp": 0.05}},
        "physics": "maxwell",
        "degree": 2,
        "materials": [{"permeability": 1, "current_density": ["y - 0.5", "0.5 - x", 1]}],
        "boundaries": [{"groups": "boundary", "tangential": ["y", 0, 0]}],
        "report": {"energy": {"energy": "all"}},
    }


@pytest.mark.parametrize("make_case, ranks", [(heat, 1), (solid, 2), (magnet, 1)])
def test_results_are_the_same_to_the_bit(lobatto, make_case, ranks):
    case = make_case(lobatto.folder) | {"solver": {"deterministic": True, "rtol": 1e-3}}
    results = []
    for threads in ONE_AND_SEVERAL:
        lobatto.variables["LOBATTO_THREADS"] = threads
        summary = lobatto.solve(case, ranks=ranks)
        fields = [file.read_bytes() for file in sorted(lobatto.output.rglob("*.vtu"))]
        results.append((summary["mesh"], summary["solver"], summary["report"], fields))
    assert results[0] == results[1] and results[0][-1]


def test_the_first_fault_of_a_file_is_the_one_reported(lobatto):
    file = lobatto.folder / unit_mesh(lobatto.folder, "mixed", 18)["file"]
    lines = file.read_text().splitlines()
    first, later = len(lines) - 9000, len(lines) - 10
    for line in (first, later):
        lines[line - 1] += " oops"
    file.write_text("\n".join(lines) + "\n")
    for threads in ONE_AND_SEVERAL:
        lobatto.variables["LOBATTO_THREADS"] = threads
        assert f"cube.msh:{first}: error: expected the end of the line" in only_error(look_at(lobatto, file), 2)


def test_a_rank_keeps_to_its_cores(lobatto):
    unasked = ["env", "-u", "LOBATTO_THREADS", "-u", "OMP_NUM_THREADS"]  # LLVM's OpenMP aborts on an empty value
    cores = sorted(os.sched_getaffinity(0))[:2]
    case = poisson({"box": {"cells": [2, 2]}}, 1)
    for ranks, allowed, threads in [(1, cores, len(cores)), (1, cores[:1], 1), (2, cores, 1)]:
        process = lobatto.run(case, ranks=ranks, wrapper=[*unasked, "taskset", "-c", ",".join(map(str, allowed))])
        assert re.search(rf"^threads +{threads} on the host", process.stdout, re.MULTILINE), process.stdout
