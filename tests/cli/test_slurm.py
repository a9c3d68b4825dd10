"""The generated jobs under a real Slurm, which slurm.py starts."""

import re

import pytest
import slurm
from cases import cube, poisson
from runner import PROGRAM, ROOT, only_error
from test_checkpoints import EVERYTHING
from test_scale import AWKWARD, Page, scale, script, table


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
    assert all(row["includes_launch"] and row["job_seconds"] > row["seconds"] for row in table(study))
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


def start_job(lobatto, cluster, case, site="generic-cpu"):
    """Returns its number once it is stepping."""
    lobatto.variables |= cluster.variables
    process = lobatto.run(case, "--slurm", site, "--ranks", "2", output=AWKWARD + "\\")
    assert process.returncode == 0, process.stderr
    log = lobatto.folder / (AWKWARD + "\\") / "job.log"
    slurm.wait_until(lambda: log.exists() and "DoFs at degree" in log.read_text(), "the run to begin")
    return re.search(r"job (\d+)", process.stdout)[1], log.parent


def test_a_job_near_its_limit_requeues_itself_and_loses_nothing(lobatto, cluster):
    """The job signals itself, and its ranks wait for that. They could finish before a signal from outside came."""
    steps = 10
    wrapper = script(
        lobatto.folder / "wrapper",
        """if ((SLURM_PROCID == 0 && ${SLURM_RESTART_COUNT:-0} == 0)); then
          scancel --batch --signal=USR1 $SLURM_JOB_ID
          until [[ -e $LOBATTO_STOP_FILE ]]; do sleep 0.05; done
        fi
        exec "$@"
        """,
    )
    (lobatto.folder / "site.sh").write_text(f"choose_mpi_interface\nwrapper=('{wrapper}')\n")
    job, folder = start_job(lobatto, cluster, warming(steps), "site.sh")
    expected = lobatto.solve(warming(steps))["report"]
    cluster.wait_until_idle()
    assert [cluster.job(job)[key] for key in ("JobState", "Restarts")] == ["COMPLETED", "1"]
    assert "from the checkpoint of step 1\n" in (folder / "job.log").read_text()
    assert lobatto.summary(folder)["report"] == pytest.approx(expected, rel=1e-7)
    rows = (folder / "history.csv").read_text().splitlines()[1:]
    assert [int(row.split(",")[0]) for row in rows] == list(range(steps + 1))


def test_a_cancelled_job_writes_a_checkpoint_and_stays_cancelled(lobatto, cluster):
    job, folder = start_job(lobatto, cluster, warming(100_000))
    again = lobatto.run(warming(1), "--slurm", "generic-cpu", output=folder)
    assert "still in the queue" in only_error(again, 2)
    cluster.ask("scancel", job)
    cluster.wait_until_idle()
    assert [cluster.job(job)[key] for key in ("JobState", "Restarts")] == ["CANCELLED", "0"]
    assert lobatto.summary(folder)["status"] == "interrupted"


def assert_requeued(cluster, job):
    """Then cancels it, since Slurm would start it again only after some seconds."""

    def has_ended():
        state = cluster.job(job)
        return state["Restarts"] != "0" or state["JobState"] not in ("PENDING", "RUNNING", "COMPLETING")

    slurm.wait_until(has_ended, "the job to end", 30)
    state = cluster.job(job)
    cluster.ask("scancel", job)
    cluster.wait_until_idle()
    assert state["Restarts"] == "1", state


SIGNALS = {
    "time limit": "scancel --batch --signal=USR1 {}",
    "whole job": "scancel --full --signal=TERM {}",
    "ranks": "scancel --signal=TERM {}",
    "preemption": f"sbatch --partition=urgent --ntasks={slurm.CORES} --output=/dev/null --wrap=true",
}


@pytest.mark.parametrize("kind", SIGNALS if EVERYTHING else ["time limit", "whole job"])
def test_a_signal_leaves_the_ranks_time_for_a_checkpoint(lobatto, cluster, kind):
    slow_steps = warming(100_000) | {"mesh": cube(6), "degree": 3, "solver": {"preconditioner": "jacobi"}}
    job, folder = start_job(lobatto, cluster, slow_steps)
    cluster.ask(*SIGNALS[kind].format(job).split())
    assert_requeued(cluster, job)
    assert lobatto.summary(folder)["status"] == "interrupted" and (folder / "checkpoint/state.bin").exists()


EARLY_SIGNALS = [("shell", "--batch"), ("wrapper", "--batch"), ("wrapper", "")]
EARLY_SIGNALS += [("profile", "--batch"), ("profile", "--full"), ("wrapper", "--full")] if EVERYTHING else []


@pytest.mark.parametrize("phase, target", EARLY_SIGNALS)
def test_sigusr1_before_the_run_has_begun_requeues_the_job(lobatto, cluster, phase, target):
    """The job signals itself, and lingers in that phase for the signal to arrive."""
    send = f"if ((${{SLURM_PROCID:-0}} == 0)); then scancel {target} --signal=USR1 $SLURM_JOB_ID; fi\n"
    send_and_wait = send + "until ((signals)); do sleep 0.05; done\n"
    wrapper = script(lobatto.folder / "wrapper", send + 'sleep 0.5; exec "$@"')
    profile = {"shell": "", "profile": send_and_wait, "wrapper": f"wrapper=('{wrapper}')\n"}[phase]
    (lobatto.folder / "site.sh").write_text("choose_mpi_interface\n" + profile)
    lobatto.variables |= cluster.variables
    if phase == "shell":
        (lobatto.folder / "bashrc").write_text("unset BASH_ENV\n" + send_and_wait)
        lobatto.variables["BASH_ENV"] = str(lobatto.folder / "bashrc")
    process = lobatto.run(warming(100_000), "--slurm", "site.sh", "--ranks", "2", "--sbatch", "--time=10")
    assert_requeued(cluster, re.search(r"job (\d+)", process.stdout)[1])
    assert (lobatto.output / "checkpoint/state.bin").exists() == (phase == "wrapper")


def test_a_job_is_found_whoever_submitted_it_and_whatever_squeue_is_told(lobatto, cluster):
    lobatto.variables |= cluster.variables | {"SQUEUE_PARTITION": "urgent", "SQUEUE_STATES": "RUNNING"}
    case, submit = poisson(cube(2), 1), ["--slurm", "generic-cpu", "--sbatch", "--hold --quiet"]
    assert lobatto.run(case, *submit, "--no-submit", output=AWKWARD).returncode == 0
    assert lobatto.execute(["sbatch", f"{AWKWARD}/job.sbatch"]).returncode == 0
    for _ in "by hand", "by lobatto":
        job = re.search(r"job (\d+) is still", only_error(lobatto.run(case, *submit, output=AWKWARD), 2))[1]
        cluster.ask("scancel", job)
        cluster.wait_until_idle()
        assert lobatto.run(case, *submit, output=AWKWARD).returncode == 0
    cluster.ask("scancel", "--user=root")
    cluster.wait_until_idle()
