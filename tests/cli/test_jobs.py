"""Jobs and their submission, with stand-ins for Slurm's commands and for `module`. test_slurm.py has a real Slurm."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import slurm
from runner import PROGRAM, ROOT, history, only_error, settings
from test_lost_work import JOB, STEADY, assert_refused, stop, warming
from test_released import unpack
from test_scale import scale, script, table

TEMPLATE = ROOT / "scripts/slurm/job.sbatch"
SUBMIT = ["--slurm", "generic-cpu"]

# The queue is a file for each cluster. Like Slurm's own, these heed -M, --quiet and the variables.
CLUSTER = """cluster=${SLURM_CLUSTERS:-${%s:-$HERE}}
for word; do case $word in --clusters=*) cluster=${word#*=} ;; -M?*) cluster=${word#-M} ;; esac; done
"""
STAND_INS = {
    "srun": 'while [[ $1 == -* ]]; do echo "$1" >>"$TOOLS/srun-options"; shift; done; exec "$@"',
    "scontrol": 'if [[ $1 == show ]]; then echo "ClusterName   = $HERE"; else echo "$@" >>"$TOOLS/requeued"; fi',
    "sbatch": CLUSTER % "SBATCH_CLUSTERS"
    + r"""printf '77\t%s\t%s\n' "$PWD" "${!#}" >>"$TOOLS/queue-$cluster"
[[ $* == *--comment=lost* ]] && { echo "sbatch: error: Socket timed out on send/recv operation"; exit 1; }
if [[ $* != *--quiet* ]]; then if [[ $cluster == "$HERE" ]]; then echo 77; else echo "77;$cluster"; fi; fi
echo 'sbatch: 5 hours of your allocation are left' >&2""",
    "squeue": CLUSTER % "NOTHING"
    + """[[ -n ${!SQUEUE_*} ]] && exit 0
[[ $* == *%T* ]] && { echo RUNNING; exit 0; }
cat "$TOOLS/queue-$cluster" 2>/dev/null || true""",
}


def install(lobatto, **commands):
    for name, text in commands.items():
        script(lobatto.folder / "tools", text).rename(lobatto.folder / "tools" / name)


@pytest.fixture(autouse=True)
def tools(lobatto):
    install(lobatto, **STAND_INS)
    folder = lobatto.folder / "tools"
    lobatto.variables |= {"PATH": f"{folder}:{os.environ['PATH']}", "TOOLS": str(folder), "HERE": "home"}
    return folder


def run_job(lobatto, job, *arguments, number=1, restarts=0, **variables):
    """Runs it in the output folder, as Slurm would."""
    variables |= {"LOBATTO_PROGRAM": PROGRAM, "SLURM_JOB_ID": number, "SLURM_RESTART_COUNT": restarts}
    lobatto.output.mkdir(exist_ok=True)
    assignments = [f"{name}={value}" for name, value in variables.items()]
    return lobatto.execute(["env", "--chdir=out", *assignments, "bash", "--posix", job, *arguments])


def restart_step(process):
    """The step from which a job that has succeeded went on; None if it began afresh."""
    assert process.returncode == 0, process.stderr
    found = process.stdout.partition("checkpoint of step ")[2]
    return int(found.split()[0]) if found else None


def by_hand(lobatto, case):
    return [TEMPLATE, lobatto.folder / lobatto.write(case), "--backend", lobatto.backend, "--output", "."]


def written(lobatto, case, *options):
    process = lobatto.run(case, *JOB, *options)
    assert process.returncode == 0, process.stderr
    return ["job.sbatch"]


@pytest.mark.parametrize("job_for", [by_hand, written])
def test_only_a_requeue_of_the_same_job_goes_on_by_itself(lobatto, job_for):
    assert restart_step(run_job(lobatto, *job_for(lobatto, warming(4)))) is None
    finer = warming(4, time={"end": 4, "step": 0.5, "initial": 0})
    job = job_for(lobatto, finer)
    # Its node failed before it wrote a checkpoint, so the one in the folder is still the first job's.
    assert restart_step(run_job(lobatto, *job, number=2, restarts=1)) is None
    assert history(lobatto)["mean"] == pytest.approx([step / 2 for step in range(9)])
    assert restart_step(run_job(lobatto, *job, number=2, restarts=2)) == 8
    assert restart_step(run_job(lobatto, *job, number=2)) is None  # Slurm's numbers come round again
    assert restart_step(run_job(lobatto, *job, number=3)) is None


@pytest.mark.parametrize("job_for", [by_hand, written])
def test_a_job_that_may_not_requeue_says_how_to_go_on(lobatto, job_for):
    install(lobatto, scontrol="exit 1", srun='touch "$LOBATTO_STOP_FILE"; exec "$@"')
    job = job_for(lobatto, warming(4))
    process = run_job(lobatto, *job)
    assert process.returncode == 5 and "submit it again with --restart" in process.stderr
    install(lobatto, srun=STAND_INS["srun"])
    assert "has not finished" in only_error(run_job(lobatto, *job, number=2), 2)
    assert restart_step(run_job(lobatto, *job, "--restart", number=3)) == 1
    assert not list(lobatto.output.glob(".lobatto-stop*"))


def test_a_job_that_wrote_no_checkpoint_does_not_advise_taking_an_old_one(lobatto):
    install(lobatto, scontrol="exit 1", srun="exit 138")
    process = run_job(lobatto, *written(lobatto, warming(4), "--overwrite"))
    assert process.returncode == 5 and "submit it again in the same way" in process.stderr


def test_a_job_overwrites_only_the_checkpoint_that_it_was_told_to(lobatto):
    stop(lobatto)
    assert_refused(lobatto, warming(3), *JOB)
    job = written(lobatto, warming(3), "--overwrite")
    assert restart_step(run_job(lobatto, *job, restarts=1)) is None
    assert restart_step(run_job(lobatto, *job, restarts=2)) == 3
    assert restart_step(run_job(lobatto, *written(lobatto, warming(5), "--restart"), number=2)) == 3
    assert restart_step(run_job(lobatto, "job.sbatch", "--overwrite", number=3)) is None

    written(lobatto, warming(3), "--overwrite")
    stop(lobatto, output="other")
    (lobatto.folder / "other/checkpoint/state.bin").replace(lobatto.output / "checkpoint/state.bin")
    assert "has not finished" in only_error(run_job(lobatto, *job, number=4), 2)


def test_the_template_overwrites_until_it_has_a_checkpoint_of_its_own(lobatto):
    stop(lobatto)
    job = [*by_hand(lobatto, warming(3)), "--overwrite"]
    assert restart_step(run_job(lobatto, *job, restarts=1)) is None
    assert restart_step(run_job(lobatto, *job, restarts=2)) == 3


@pytest.mark.parametrize("is_released", [False, True])
def test_a_restart_with_no_step_left_passes_nothing_old_as_new(lobatto, is_released):
    case = unpack(lobatto, "from-zero")
    if not is_released:
        lobatto.solve(case)
        (lobatto.output / "case.yaml").unlink()  # the checkpoint itself must know
    for key, value in {"time.step": 0.005, "time.tolerance": 1e-6, "solver.rtol": 1e-12, "output.every": 2}.items():
        process = lobatto.run(case, "--restart", "--set", f"{key}={value}")
        assert f"`{key}` has changed" in only_error(process, 2)
    process = lobatto.run(case, "--restart", *settings(exact=0), ranks=2)
    assert restart_step(process) == 5 and "nothing is solved" in process.stderr
    assert "were taken with another" not in process.stderr
    process = lobatto.run(case, "--restart", *settings(time__step=0.005, time__end=0.06))
    assert restart_step(process) == 5 and "were taken with another `time.step`" in process.stderr


def test_a_run_remembers_a_signal_from_before_it_read_its_case(lobatto):
    pipe = lobatto.folder / "case.yaml"
    os.mkfifo(pipe)
    text = (lobatto.folder / lobatto.write(warming(9))).read_text()
    with lobatto.start(pipe) as process:
        with open(pipe, "w") as case:  # this waits for the run to open it
            process.send_signal(signal.SIGUSR1)
            case.write(text)
        process.communicate()
    assert process.returncode == 5 and lobatto.summary()["solver"]["steps"] == 1


def test_a_rank_that_the_signal_kills_at_its_start_requeues_the_job(lobatto, tools):
    install(lobatto, srun="exit 138")
    assert run_job(lobatto, *written(lobatto, STEADY), SQUEUE_PARTITION="other").returncode == 5
    assert (tools / "requeued").read_text() == "requeue 1\n"


@pytest.mark.parametrize(
    "options, at_first, later",
    [
        ("", {}, {"SQUEUE_PARTITION": "other"}),
        ("", {}, {"SLURM_CLUSTERS": "far"}),
        ("", {}, {"HERE": "far"}),
        ("--quiet", {}, {}),
        ("--clusters=far", {}, {}),
        ("-Mfar --quiet", {}, {}),
        ("--quiet", {"SBATCH_CLUSTERS": "far"}, {"SBATCH_CLUSTERS": ""}),
    ],
)
def test_a_job_in_the_queue_is_found(lobatto, tools, options, at_first, later):
    lobatto.variables |= at_first
    process = lobatto.run(STEADY, *SUBMIT, "--sbatch", options)
    assert process.returncode == 0 and ("job 77" in process.stdout) == ("--quiet" not in options), process.stderr
    lobatto.variables |= later
    for again in SUBMIT, JOB:
        assert "job 77 is still in the queue" in only_error(lobatto.run(STEADY, *again), 2)
    for queue in tools.glob("queue-*"):
        queue.write_text(f"5\t{lobatto.output}\t/another/script\n770\t/another/folder\tjob.sbatch\n")
    assert lobatto.run(STEADY, *SUBMIT).returncode == 0


def test_a_job_that_sbatch_took_without_answering_is_found(lobatto):
    assert "timed out" in only_error(lobatto.run(STEADY, *SUBMIT, "--sbatch", "-Mfar --comment=lost"), 2)
    assert "job 77 is still" in only_error(lobatto.run(STEADY, *SUBMIT, "--sbatch", "-Mfar"), 2)


@pytest.mark.parametrize(
    "squeue, reason",
    [
        ("echo 'slurm_load_jobs error: Socket timed out' >&2; exit 1", "Socket timed out"),
        ("echo 'squeue: error: far is not responding' >&2", "not responding"),
        ("exit 1", "status 1"),
        ("exec sleep 600", "no answer within 1 s"),
    ],
)
def test_nothing_is_submitted_again_while_squeue_fails(lobatto, tools, squeue, reason):
    install(lobatto, squeue=squeue)
    lobatto.variables["LOBATTO_SLURM_TIMEOUT"] = "1"
    for submit in lambda: lobatto.run(STEADY, *SUBMIT), lambda: scale(lobatto, STEADY, "--ranks", "1", *SUBMIT):
        assert submit().returncode == 0
        assert reason in only_error(submit(), 4)
    assert len((tools / "queue-home").read_text().splitlines()) == 2


def test_two_submissions_at_once_make_one_job(lobatto, tools):
    install(lobatto, sbatch='touch "$TOOLS/submitting"; sleep 1\n' + STAND_INS["sbatch"])
    command = lobatto.command(STEADY, *SUBMIT)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(lobatto.execute, command)
        slurm.wait_until((tools / "submitting").exists, "sbatch")
        only_error(lobatto.execute(command), 2)
    assert first.result().returncode == 0 and len((tools / "queue-home").read_text().splitlines()) == 1


def backend_of(lobatto, *job, **variables):
    install(lobatto, srun='printf "%s\\n" "$@"', module="true")
    words = run_job(lobatto, *job, **variables).stdout.splitlines()
    assert words.count("--backend") == 1
    return words[words.index("--backend") + 1]


@pytest.mark.parametrize("site", ["generic-gpu", "frontier", "lumi-g", "perlmutter", "mine.sh"])
def test_a_gpu_site_demands_a_gpu_unless_the_cpu_is_asked_for(lobatto, site):
    (lobatto.folder / "mine.sh").write_text("if true; then require_gpu; fi\n")
    for asked, taken in {"auto": "gpu", "cpu": "cpu"}.items():
        assert lobatto.run(STEADY, "--slurm", site, "--no-submit", backend=asked).returncode == 0
        assert backend_of(lobatto, "job.sbatch") == taken


def test_any_job_that_was_given_gpus_demands_one(lobatto):
    case = lobatto.folder / lobatto.write(STEADY)
    process = run_job(lobatto, TEMPLATE, case, SLURM_JOB_GPUS="0", CUDA_VISIBLE_DEVICES="", ROCR_VISIBLE_DEVICES="")
    assert "needs a GPU" in only_error(process, 4)
    assert backend_of(lobatto, TEMPLATE, case, "--backend=auto", SLURM_GPUS_ON_NODE="4") == "gpu"
    assert backend_of(lobatto, TEMPLATE, case, "--backend=cpu", SLURM_GPUS_ON_NODE="4") == "cpu"
    assert backend_of(lobatto, TEMPLATE, case) == "auto"


@pytest.mark.parametrize(
    "modules, rocm_path, loads",
    [
        ("cpe/26.03:rocm/7.0.2:craype-accel-amd-gfx90a", "", []),
        ("amd/6.2.4", "/opt/rocm-6.2.4", ["craype-accel-amd-gfx90a"]),
        ("rocm-tools/1.0", "", ["craype-accel-amd-gfx90a", "rocm"]),
    ],
)
def test_frontier_keeps_the_users_rocm_and_lets_mpi_see_every_gpu(lobatto, tools, modules, rocm_path, loads):
    (tools / "init").write_text('module() { echo "module $*"; }\n')  # as Lmod defines it, through BASH_ENV
    program = script(lobatto.folder / "rank", 'echo "GPU $ROCR_VISIBLE_DEVICES"')
    assert lobatto.run(STEADY, "--slurm", "frontier", "--no-submit").returncode == 0
    job = lobatto.output / "job.sbatch"
    job.write_text(job.read_text().replace(os.path.realpath(PROGRAM), str(program)))
    node = {"SLURM_LOCALID": 2 + len(loads), "ROCR_VISIBLE_DEVICES": "0,1,2,3,4,5,6,7", "CUDA_VISIBLE_DEVICES": ""}
    process = run_job(lobatto, job, BASH_ENV=tools / "init", LOADEDMODULES=modules, ROCM_PATH=rocm_path, **node)
    gpu = {2: 2, 3: 3, 4: 6}[node["SLURM_LOCALID"]]
    assert process.stdout.splitlines() == [*(f"module load {name}" for name in loads), f"GPU {gpu}"], process.stderr
    assert "--gpu-bind=none" in (tools / "srun-options").read_text().split()


def test_the_whole_job_of_a_study_is_the_sum_of_its_starts(lobatto):
    assert scale(lobatto, warming(4), "--ranks", "1", "--repeats", "1", *JOB).returncode == 0
    lobatto.output.symlink_to("study/ranks-1")
    install(lobatto, srun='sleep 0.5; touch "$LOBATTO_STOP_FILE"; exec "$@"')
    assert run_job(lobatto, "job.sbatch").returncode == 5
    install(lobatto, srun=STAND_INS["srun"])
    assert restart_step(run_job(lobatto, "job.sbatch", restarts=1)) == 1
    (row,) = table(lobatto.folder / "study")
    assert row["includes_launch"] and row["job_seconds"] > 0.5 + lobatto.summary("out/run-1")["seconds"]["total"]
