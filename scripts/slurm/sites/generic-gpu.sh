# shellcheck shell=bash
# Any cluster of GPUs: a rank on each. Add your account and partition with --sbatch. Not tried on such a cluster.
#SBATCH --time=00:30:00
#SBATCH --gpus-per-task=1
# Slurm's own binding can hide a node's other GPUs from MPI, which then cannot copy between them.
#SBATCH --gpu-bind=none
require_gpu
choose_mpi_interface
use_gpu_binder
