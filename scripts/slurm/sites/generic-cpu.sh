# shellcheck shell=bash
# Any cluster of CPUs: a rank on each core. Add your account and partition with --sbatch.
#SBATCH --time=00:30:00
#SBATCH --cpus-per-task=1
choose_mpi_interface
