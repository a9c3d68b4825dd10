"""A private Slurm cluster of one node, with its own configuration, key and ports in a temporary folder."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])
PROGRAMS = ["munged", "slurmctld", "slurmd", "sbatch", "srun", "squeue", "scontrol", "scancel", "sinfo"]
CORES = 4  # as the node is described, whatever it has

CONFIGURATION = """
ClusterName=lobatto
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
EnforcePartLimits=ALL
MpiDefault=none
MailProg=/bin/true
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName={host} NodeAddr={address} CPUs={cores} State=UNKNOWN
PartitionName=main Nodes={host} Default=YES State=UP GraceTime=60
PartitionName=urgent Nodes={host} State=UP PriorityTier=2
"""


def own_address():
    """The daemons listen there and nowhere else."""
    with contextlib.suppress(OSError):
        return socket.gethostbyname(socket.gethostname())
    return ""


def obstacle():
    """Why no cluster can be started here; empty if one can."""
    if os.geteuid() != 0:
        return "Slurm's daemons need root"
    if not own_address().startswith("127."):
        return "this machine's name is not a loopback address, so the daemons would listen on the network"
    missing = [name for name in PROGRAMS if not shutil.which(name, path=PATH)]
    return f"{', '.join(missing)} not found: install slurm-wlm and munge" if missing else ""


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((own_address(), 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Cluster:
    def __init__(self, folder):
        self.variables = {"SLURM_CONF": str(folder / "slurm.conf")}

    def ask(self, *command):
        environment = os.environ | self.variables
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60, check=False).stdout

    def job(self, number):
        """What scontrol knows of a job, as far as it is single words."""
        return dict(word.split("=", 1) for word in self.ask("scontrol", "show", "job", number).split() if "=" in word)

    def wait_until_idle(self):
        wait_until(lambda: not self.ask("squeue", "--noheader"), "the queue to empty")


@contextlib.contextmanager
def daemon(folder, *command):
    environment = os.environ | {"PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}
    with open(folder / f"{command[0]}.log", "w") as log:
        process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()


@contextlib.contextmanager
def private_cluster():
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
        folder.chmod(0o755)  # munged wants its socket within everyone's reach
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        host = socket.gethostname().split(".")[0]
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(host=host, address=own_address(), ports=free_ports(2), folder=folder, cores=CORES)
        )
        cluster = Cluster(folder)

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        stack.enter_context(daemon(folder, "munged", "--foreground", f"--socket={folder}/munge.socket", *files))
        wait_until((folder / "munge.socket").exists, "munged", 30)
        stack.enter_context(daemon(folder, "slurmctld", "-D"))
        stack.enter_context(daemon(folder, "slurmd", "-D"))
        try:
            wait_until(lambda: cluster.ask("sinfo", "--noheader", "--format=%T").strip() == "idle", "the node", 60)
        except AssertionError as failure:
            raise AssertionError("".join(log.read_text() for log in folder.glob("*.log"))) from failure
        try:
            yield cluster
        finally:
            cluster.ask("scancel", "--user=root")
            cluster.wait_until_idle()
