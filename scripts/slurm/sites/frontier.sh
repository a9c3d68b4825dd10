# shellcheck shell=bash
# Frontier (OLCF): 8 GPUs and 56 free cores a node. Written from OLCF's Frontier User Guide; not tried there.
# Add --sbatch '--account=PROJECT', and load the modules that you built with.
#SBATCH --partition=batch
#SBATCH --time=00:30:00
#SBATCH --ntasks-per-node=8
module load craype-accel-amd-gfx90a rocm
use_cray_gpu_mpi
srun_options+=(--cpus-per-task=7 --gpus-per-task=1 --gpu-bind=closest)
