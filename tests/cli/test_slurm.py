"""The generated jobs under a real Slurm, which slurm.py starts."""

import re

import pytest
import slurm
from cases import cube, poisson
from runner import PROGRAM, ROOT, only_error
from test_scale import AWKWARD, Page, scale, table


@pytest.fixture(scope="module")
def cluster():
    if reason := slurm.obstacle():
        pytest.skip(reason)
    with slurm.private_cluster() as started:
        yield started


def test_a_study_goes_from_submission_to_its_page(lobatto, cluster):
    lobatto.variables |= cluster.variables
    study = lobatto.folder / AWKWARD
    too_many = 2 * slurm.CORES

    def submit(ranks, options):
        arguments = ["--weak", "--ranks", ranks, "--repeats", "2", "--slurm", "generic-cpu", "--sbatch", options]
        return scale(lobatto, poisson(cube(3), 2), *arguments, output=AWKWARD)

    process = submit(f"1,2,{too_many}", "--hold --nodes=1 --comment='a \"b\" #c'")
    assert "More processors requested than permitted" in only_error(process, 2)
    jobs = re.findall(r"submitted as job (\d+)", process.stdout)
    assert submit("1,2", "").stdout.count("is still in the queue") == 2
    cluster.ask("scontrol", "release", ",".join(jobs))
    cluster.wait_until_idle()

    logs = "".join(log.read_text() for log in study.glob("*/job.log"))
    assert [(row["ranks"], row["dofs"]) for row in table(study)] == [(1, 7**3), (2, 13 * 7**2)], logs
    assert len(list(study.glob("*/run-*/summary.json"))) == 4
    assert Page(study).tags.count("svg") == 4 and "Failed" not in Page(study).text
    assert not list(lobatto.folder.rglob("hacked"))
    assert submit("1,2", "").stdout.count("kept from before") == 2


def test_the_template_runs_as_it_is(lobatto, cluster):
    lobatto.variables |= cluster.variables | {"LOBATTO_PROGRAM": PROGRAM}
    arguments = [lobatto.write(poisson(cube(2), 1)), "--backend", lobatto.backend, "--output", "out"]
    lobatto.execute(["sbatch", "--ntasks=2", "--output=job.log", ROOT / "scripts/slurm/job.sbatch", *arguments])
    cluster.wait_until_idle()
    assert lobatto.output.exists(), (lobatto.folder / "job.log").read_text()
    assert lobatto.summary()["ranks"] == 2


def warming(steps):
    case = poisson({"box": {"cells": [6, 6]}}, 2) | {"analysis": "transient", "report": {"top": {"max": "temperature"}}}
    case["materials"][0] |= {"density": 1, "specific_heat": 1}
    return case | {"time": {"end": 0.1, "step": 0.1 / steps, "initial": 0}}


def start_job(lobatto, cluster, case):
    """Returns its number once it is stepping."""
    lobatto.variables |= cluster.variables
    process = lobatto.run(case, "--slurm", "generic-cpu", "--ranks", "2", output=AWKWARD + "\\")
    assert process.returncode == 0, process.stderr
    log = lobatto.folder / (AWKWARD + "\\") / "job.log"
    slurm.wait_until(lambda: log.exists() and "DoFs at degree" in log.read_text(), "the run to begin")
    return re.search(r"job (\d+)", process.stdout)[1], log.parent


def test_a_job_near_its_limit_requeues_itself_and_loses_nothing(lobatto, cluster):
    steps = 400
    job, folder = start_job(lobatto, cluster, warming(steps))
    cluster.ask("scancel", "--batch", "--signal=USR1", job)
    expected = lobatto.solve(warming(steps))["report"]
    cluster.wait_until_idle()
    assert [cluster.job(job)[key] for key in ("JobState", "Restarts")] == ["COMPLETED", "1"]
    assert lobatto.summary(folder)["report"] == pytest.approx(expected, rel=1e-7)
    rows = (folder / "history.csv").read_text().splitlines()[1:]
    assert [int(row.split(",")[0]) for row in rows] == list(range(steps + 1))


def test_a_cancelled_job_writes_a_checkpoint_and_stays_cancelled(lobatto, cluster):
    job, folder = start_job(lobatto, cluster, warming(100_000))
    again = lobatto.run(warming(1), "--slurm", "generic-cpu", output=folder)
    assert "another run" in only_error(again, 2)
    cluster.ask("scancel", job)
    cluster.wait_until_idle()
    assert [cluster.job(job)[key] for key in ("JobState", "Restarts")] == ["CANCELLED", "0"]
    assert lobatto.summary(folder)["status"] == "interrupted"
