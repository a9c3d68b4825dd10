#!/bin/bash --posix
# shellcheck disable=SC2317 # only the profiles call some of the functions
# A Slurm job for lobatto, which writes a checkpoint and requeues itself when it nears its time limit. Use it as it is,
#   sbatch --ntasks=8 --time=1:00:00 job.sbatch case.yaml --output results
# or let `lobatto run --slurm SITE` and `lobatto scale --slurm SITE` replace the lines that are marked #@.
# To go on from the checkpoint of another job, add --restart after the script's name.
#SBATCH --job-name=lobatto
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#@ directives

# Until this trap is set, either signal ends the job. So it comes first, and --posix delays $BASH_ENV until after it.
signals=0 stop_file=''
trap 'signals=$((signals + 1)); [[ -z $stop_file ]] || true >"$stop_file"' USR1 TERM
if shopt -qo posix; then
  set +o posix
  # shellcheck source=/dev/null
  if [[ -r ${BASH_ENV:-} ]]; then source "$BASH_ENV"; fi
fi

lobatto=${LOBATTO_PROGRAM:-lobatto}
binder=bind-gpu
start=()    # the flag that the job was written with, unless it is given one
outdated='' # how the checkpoint begins that the job is to overwrite, in hexadecimal
outdated_file=''
#@ settings

# What a site's profile may set or call.
srun_options=()
wrapper=()
default_backend=auto

require_gpu() { default_backend=gpu; }

use_gpu_binder() { wrapper=(bash "$binder"); }

# load_unless_loaded NAME: `module load` would replace the user's version with the site's default.
load_unless_loaded() {
  if [[ :${LOADEDMODULES:-}: != *:"$1"[/:]* ]]; then module load "$1"; fi
}

links() { ldd "$(command -v "$lobatto")" 2>/dev/null | grep -q "$1"; }

# Cray MPICH stops if it is asked to take GPU buffers in a program that lacks its transport library.
use_cray_gpu_mpi() {
  export MPICH_GPU_SUPPORT_ENABLED=0
  if links libmpi_gtl; then MPICH_GPU_SUPPORT_ENABLED=1; fi
}

# Where srun has no MPI interface by default, each rank would start as a job of its own.
choose_mpi_interface() {
  if [[ -n ${SLURM_MPI_TYPE:-} ]] || ! scontrol show config | grep -qE '^MpiDefault +=.*(none|null)'; then return; fi
  if links libopen-pal; then srun_options+=(--mpi=pmix); else srun_options+=(--mpi=pmi2); fi
}

choose_mpi_interface #@ site

if [[ -n ${SLURM_JOB_GPUS:-} || ${SLURM_GPUS_ON_NODE:-0} != 0 ]]; then require_gpu; fi

# Some versions of srun do not take this over from sbatch.
if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK; fi
# After `sbatch --export=NONE`, srun would keep what this script sets from the ranks.
export SLURM_EXPORT_ENV=ALL

# Checkpoints record this name. A requeued job goes on by itself only from one that has its own.
export LOBATTO_JOB=${SLURM_CLUSTER_NAME:-}:${SLURM_JOB_ID:-}

# The ranks learn of a signal from a file. Sent on through srun, it would be lost or fatal until they had started.
LOBATTO_STOP_FILE=$PWD
if [[ ! -w $PWD ]]; then LOBATTO_STOP_FILE=/tmp; fi
export LOBATTO_STOP_FILE+=/.lobatto-stop-${SLURM_JOB_ID:-$$}-${SLURM_RESTART_COUNT:-0}
rm -f "$LOBATTO_STOP_FILE"
stop_file=$LOBATTO_STOP_FILE
trap 'rm -f "$stop_file"' EXIT

# Slurm may also signal the ranks itself. This keeps the signal pending while they load their libraries.
hold_signals=(env "--block-signal=USR1,TERM")
if [[ $lobatto == *=* ]] || ! "${hold_signals[@]}" true 2>/dev/null; then hold_signals=(); fi

job_state() {
  local pause
  for pause in 0 5 10; do
    sleep "$pause"
    if squeue --noheader --jobs="$SLURM_JOB_ID" --format=%T; then return; fi
  done
}

# Until the ranks have written a checkpoint, --restart would take that of an earlier run.
how_to_go_on='in the same way'

# Ends this start of the job. One that was cancelled must stay so.
requeue() {
  trap '' USR1 TERM
  unset "${!SQUEUE_@}" SLURM_CLUSTERS # they could hide this job
  local state
  state=$(job_state)
  if [[ $state == RUNNING ]] && scontrol requeue "$SLURM_JOB_ID"; then exit 5; fi
  echo "job.sbatch: unless Slurm requeues this job, submit it again $how_to_go_on" >&2
  exit 5
}

finds_outdated_checkpoint() {
  [[ -n $outdated && $(od -An -v -tx1 -N64 "$outdated_file" 2>/dev/null | tr -d ' \n') == "$outdated" ]]
}

# Fills `arguments` for `lobatto run`: the given ones, with the backend and the flag that they leave open.
complete_arguments() {
  local backend=auto flag=("${start[@]}")
  if finds_outdated_checkpoint; then flag=(--overwrite); fi
  arguments=()
  while (($# > 0)) && [[ $1 != -- ]]; do
    case $1 in
      --backend) backend=${2:-} && shift ;;
      --backend=*) backend=${1#*=} ;;
      --restart | --overwrite) flag=() arguments+=("$1") ;;
      *) arguments+=("$1") ;;
    esac
    shift
  done
  if [[ ${backend,,} == auto ]]; then backend=$default_backend; fi
  arguments+=(--backend "$backend" "${flag[@]}" "$@")
}

# solve ARGUMENT...: `lobatto run` on all ranks, with its exit status, which is 5 if it has to start again.
solve() {
  local arguments step status seen=-1
  complete_arguments "$@"
  # Too little time is left to begin, or the signal has cut one of the profile's commands short.
  if ((signals > 0)); then return 5; fi
  # srun answers SIGTERM by killing the ranks, so it gets a process group that the job's signals do not reach.
  set -m
  srun "${srun_options[@]}" "${hold_signals[@]}" "${wrapper[@]}" "$lobatto" run "${arguments[@]}" </dev/null &
  set +m
  step=$!
  while ((seen != signals)); do # a signal ends the wait, but not the step
    seen=$signals
    wait "$step"
    status=$?
  done
  if ((status == 5)); then how_to_go_on="with --restart after the script's name"; fi
  # SIGUSR1 kills only a rank that has not begun.
  if ((status == 128 + $(kill -l USR1))); then return 5; fi
  return "$status"
}

#@ work
solve "$@"
status=$?
if ((status == 5)); then requeue; fi
exit "$status"
