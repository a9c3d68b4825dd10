#pragma once

#include "cluster/slurm/shell_words.h"
#include "cluster/study/study.h"

namespace lobatto {

/// $LOBATTO_MPIEXEC, or else mpiexec, mpirun or srun. Throws an input Error if there is none.
Words find_launcher();

/// Makes, on this machine or in this allocation, the runs that a point still lacks, until one fails.
void run_point(const ScalingStudy& study, int ranks, const Words& launcher, const Words& arguments);

void record_failure(const ScalingStudy& study, int ranks, int status);

}  // namespace lobatto
