# shellcheck shell=bash
# Perlmutter's GPU nodes (NERSC): 4 GPUs a node. Written from NERSC's example jobs; not tried there.
# Add --sbatch '--account=PROJECT_g', and load the modules that you built with.
#SBATCH --constraint=gpu
#SBATCH --qos=regular
#SBATCH --time=00:30:00
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=32
#SBATCH --gpus-per-task=1
#SBATCH --gpu-bind=none
require_gpu
use_cray_gpu_mpi
use_gpu_binder
export LOBATTO_GPU_ORDER=3,2,1,0 # the GPUs are numbered against the order of the cores
srun_options+=(--cpu-bind=cores)
