# shellcheck shell=bash
# Frontier (OLCF): 8 GPUs and 56 free cores a node. Written from OLCF's Frontier User Guide; not tried there.
# Add --sbatch '--account=PROJECT', and load the modules that you built with.
#SBATCH --partition=batch
#SBATCH --time=00:30:00
#SBATCH --ntasks-per-node=8
require_gpu
load_unless_loaded craype-accel-amd-gfx90a
if [[ -z ${ROCM_PATH:-} ]]; then load_unless_loaded rocm; fi
use_cray_gpu_mpi
# This is the guide's placement for --gpu-bind=closest, without the risk that Slurm hides the other GPUs from MPI.
use_gpu_binder
export LOBATTO_GPU_ORDER=4,5,2,3,6,7,0,1 # the GPU beside each group of 7 cores
srun_options+=(--cpus-per-task=7 --gpus-per-node=8 --gpu-bind=none)
