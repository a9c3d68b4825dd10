#!/bin/bash
# A Slurm job for lobatto, which goes on from its checkpoint whenever it nears its time limit. Use it as it is,
#   sbatch --ntasks=8 --time=1:00:00 job.sbatch case.yaml --output results
# or let `lobatto run --slurm SITE` and `lobatto scale --slurm SITE` replace the lines that are marked #@.
#SBATCH --job-name=lobatto
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#@ directives

lobatto=${LOBATTO_PROGRAM:-lobatto}
binder=bind-gpu
outdated='' # how the checkpoint begins that the job is to overwrite, in hexadecimal
#@ settings

# What a site's profile may set or call.
srun_options=()
wrapper=()

use_gpu_binder() { wrapper=(bash "$binder"); }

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

# Some versions of srun do not take this over from sbatch.
if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK; fi

# Both signals go on as SIGUSR1, which srun hands to the ranks. It would answer SIGTERM by killing them.
step='' signals=0
forward() {
  signals=$((signals + 1))
  if [[ -n $step ]]; then kill -USR1 "$step" 2>/dev/null; fi
}
trap forward USR1 TERM

# A job that was cancelled must stay so.
requeue() {
  if [[ $(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%T) == RUNNING ]]; then scontrol requeue "$SLURM_JOB_ID"; fi
  exit 5
}

finds_outdated_checkpoint() {
  [[ -n $outdated && $(od -An -v -tx1 -N64 checkpoint/state.bin 2>/dev/null | tr -d ' \n') == "$outdated" ]]
}

# solve ARGUMENT...: `lobatto run` on all ranks, with its exit status. After a checkpoint, it does not return.
solve() {
  local status seen=-1 start=--restart word arguments=()
  # A job that starts afresh does so only once: after that, the checkpoint is its own.
  if finds_outdated_checkpoint; then start=--overwrite; fi
  for word; do
    if [[ $word != --overwrite ]]; then
      arguments+=("$word")
    elif ((${SLURM_RESTART_COUNT:-0} == 0)); then
      start=--overwrite
    fi
  done
  srun "${srun_options[@]}" "${wrapper[@]}" "$lobatto" run "$start" "${arguments[@]}" &
  step=$!
  while ((seen != signals)); do # a signal ends the wait, but not the step
    seen=$signals
    wait "$step"
    status=$?
  done
  step=''
  if ((status == 5)); then requeue; fi
  return "$status"
}

#@ work
solve "$@"
