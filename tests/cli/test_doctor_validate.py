"""`lobatto doctor --validate`: a site's proof of its installation."""

import json
import sys
import uuid

import pytest
from runner import PROGRAM, ROOT, launcher, on_rank, only_error, snapshot

sys.path.append(str(ROOT / "scripts"))
from validation.table import read_cases  # noqa: E402

FAMILIES = {"lines", "half lines", "columns", "small cells", "matrix cores", "dense", "points"}


def validate(runner, *arguments, ranks=1, wrapper=()):
    command = [*launcher(ranks), *wrapper, PROGRAM, "doctor", "--validate", "--backend", runner.backend, *arguments]
    return runner.execute(command)


def report_of(runner):
    return json.loads((runner.folder / "lobatto-validation" / "report.json").read_text())


def test_the_cases_pass_across_ranks_with_the_published_references(fast_lobatto):
    process = validate(fast_lobatto, "--part", "cases", ranks=2)
    assert process.returncode == 0, process.stdout + process.stderr
    assert "All passed" in process.stdout
    report = report_of(fast_lobatto)
    assert (report["format"], report["status"], len(report["doctor"]["ranks"])) == (1, "passed", 2)
    assert len(report["cases"]) == 9
    published = {case.name: case.checks for case in read_cases()}
    for case in report["cases"]:
        assert case["summary"]["ranks"] == 2 and case["seconds"] > 0 and case["checks"]
        for check in case["checks"] if not case["name"].startswith("manufactured") else []:
            path = check["path"][1:].replace("/", ".")
            [source] = [each for each in published[case["name"]] if each.path == path]
            assert (check["reference"], check["result"]) == (source.reference, source.result(case["summary"]))
            assert check["tolerance"] == pytest.approx(source.relative or source.absolute / source.reference)


def test_every_family_of_kernels_is_tried_and_a_faulty_card_is_named(standin):
    standin.variables["HIP_STANDIN_KIND"] = uuid.uuid4().hex
    process = validate(standin, "--part", "kernels", "--dofs", "700", "--json")
    assert process.returncode == 0, process.stdout + process.stderr
    report = json.loads(process.stdout)
    assert report == report_of(standin) and report["status"] == "passed"
    kernels = report["kernels"]
    assert {kernel["family"] for kernel in kernels if kernel["backend"] == "hip/gen"} == FAMILIES
    assert {kernel["backend"] for kernel in kernels} == {"hip/gen", "hip/shared", "hip/magma", "hip/ref"}
    assert all(kernel["difference"] < 1e-12 and kernel["gdofs_per_second"] > 0 for kernel in kernels)

    # The cache now trusts this kind of card, but each rank's own is tried again.
    faulty = on_rank(1, "export HIP_STANDIN_LOSE_BLOCK=AmdMatrixCores")
    process = validate(standin, "--part", "kernels", "--dofs", "350", ranks=2, wrapper=faulty)
    assert process.returncode == 1 and "FAILED" in process.stdout
    report = report_of(standin)
    assert report["status"] == "failed"
    for kernel in report["kernels"]:
        assert ("first on rank 1" in (kernel["failure"] or "")) == (kernel["family"] == "matrix cores")
        assert (kernel["failure"] is None) == (kernel["family"] != "matrix cores")


def test_a_gpu_that_cannot_be_used_never_passes(standin):
    standin.variables["HIP_STANDIN_DEVICES"] = "0"
    arguments = ["--part", "kernels", "--dofs", "100"]
    standin.backend = "auto"
    assert validate(standin, *arguments).returncode == 1
    report = report_of(standin)
    assert report["status"] == "failed" and not any(kernel["failure"] for kernel in report["kernels"])
    standin.backend = "hip"
    only_error(validate(standin, *arguments), 4)
    assert report_of(standin)["status"] == "unfinished"


def test_a_folder_with_other_files_is_left_alone(lobatto):
    (lobatto.folder / "report.json").write_text('{"mine": 1}')
    before = snapshot(lobatto.folder)
    assert "--output" in only_error(validate(lobatto, "--output", "."), 2)
    assert snapshot(lobatto.folder) == before
