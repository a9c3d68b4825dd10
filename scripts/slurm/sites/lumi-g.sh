# shellcheck shell=bash
# LUMI-G: 8 GPUs and 56 free cores a node. Written from the LUMI user guide's example jobs; not tried there.
# Add --sbatch '--account=project_NUMBER', and load the modules that you built with.
#SBATCH --partition=standard-g
#SBATCH --time=00:30:00
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
require_gpu
use_cray_gpu_mpi
use_gpu_binder
# The 7 cores beside each of GPUs 0 to 7. The first core of each group of 8 is the system's.
srun_options+=("--cpu-bind=mask_cpu:fe000000000000,fe00000000000000,fe0000,fe000000,fe,fe00,fe00000000,fe0000000000")
