#pragma once

#include "cluster/plan/survey.h"

namespace lobatto {

/// A run's size, and its largest rank's part of it.
struct Workload {
  const Case& input;
  const Survey& survey;
  Census census;     ///< of the refined mesh
  double share = 1;  ///< of the cells
  bool on_gpu = false;

  int components() const;
  /// Over all ranks.
  LargeCount dofs(int degree) const;
};

/// The largest rank's peaks, as the summary counts them.
struct MemoryNeed {
  double host_bytes = 0, device_bytes = 0;
};

MemoryNeed predict_memory(const Workload& work);

/// Of the largest matrix or vector that PETSc is handed, over all ranks; 0 if there is none.
double assembled_rows(const Workload& work);

/// The largest rank's entries of the matrix that is assembled.
double assembled_entries(const Workload& work);

/// Of those that the largest rank indexes with 32 bits.
double longest_table(const Workload& work);

}  // namespace lobatto
