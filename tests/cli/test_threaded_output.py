"""Reports and field files are made on several threads, while the run goes on."""

import resource

import pytest
from runner import snapshot

ESTIMATES = False

SOLID = {
    "mesh": {"box": {"cells": [11, 10, 9], "shape": "tet", "warp": 0.05}},
    "physics": "elasticity",
    "degree": 2,
    "materials": [{"young": "x < 0.5 ? 1 : 3", "poisson": 0.3, "body_force": [0, 0, -1]}],
    "boundaries": [{"groups": "xmin", "displacement": [0, 0, 0]}, {"groups": "zmin", "spring": 2}],
    "exact": ["x", "y * z", 0],
    "solver": {"deterministic": True, "rtol": 1e-3},
    "report": {"energy": {"energy": "all"}, "peak": {"max": "von_mises"}, "bed": {"reaction": "zmin"}},
}

COOLING = {
    "mesh": {"box": {"cells": [70, 65]}},
    "degree": 2,
    "analysis": "transient",
    "materials": [{"conductivity": 1, "density": 1, "specific_heat": 1}],
    "boundaries": [{"groups": "boundary", "convection": {"coefficient": "1 + x", "ambient": 0}}],
    "time": {"end": 0.3, "step": 0.1, "initial": 5},
    "checkpoint": {"every": 2},
    "solver": {"deterministic": True},
    "report": {"peak": {"max": "temperature"}, "lost": {"heat_flow": "boundary"}},
}


@pytest.mark.parametrize(("case", "ranks"), [(SOLID, 1), (COOLING, 1), (COOLING, 2)])
def test_results_do_not_depend_on_the_threads(fast_lobatto, case, ranks):
    results = []
    for threads in "13":
        fast_lobatto.variables["LOBATTO_THREADS"] = threads
        summary = fast_lobatto.solve(case, ranks=ranks, output=threads)
        files = snapshot(fast_lobatto.folder / threads)
        kept = {name: data for name, data in files.items() if name.startswith(("solution", "history"))}
        results.append((summary["report"], summary.get("errors"), kept))
    assert any(name.endswith(".vtu") for name in results[0][2])
    assert results[0] == results[1]


@pytest.mark.parametrize("case", [SOLID, COOLING])
def test_a_write_that_fails_in_the_background(lobatto, case):
    lobatto.variables["LOBATTO_THREADS"] = "3"
    small = case | {"mesh": {"box": {"cells": [4, 4, 4]}}}
    process = lobatto.run(small, before_start=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert process.returncode == 4
    assert process.stderr.count("cannot write") == 1 and ".vtu" in process.stderr
    assert not list(lobatto.output.rglob("solution*"))


def test_a_run_with_no_answer_leaves_no_part_of_a_file(fast_lobatto):
    fast_lobatto.variables["LOBATTO_THREADS"] = "3"
    process = fast_lobatto.run(SOLID | {"solver": {"max_iterations": 1}})
    assert process.returncode != 0
    assert fast_lobatto.summary()["status"] != "converged"
    assert not list(fast_lobatto.output.rglob("solution*"))
