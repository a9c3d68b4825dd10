"""The generated jobs under a real Slurm, which slurm.py starts."""

import re

import pytest
import slurm
from cases import cube, poisson
from runner import only_error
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
