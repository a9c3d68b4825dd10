#pragma once

#include <vector>

#include "backends/gpu/staged/stage_kernel.h"
#include "backends/term.h"
#include "kernels/points/stage_arguments.h"

namespace lobatto::staged {

/// What stands in the law's place when a staged strategy runs a term at arbitrary points. The strategy's own bases give
/// Chebyshev coefficients; these stages sum the series at the points, apply the law, and do the transpose.
class PointStages {
 public:
  PointStages(GpuDevice& device, const TermSpec& spec);

  /// How many numbers of scratch it needs for a batch.
  int workspace() const { return workspace_; }
  void load();

  /// `fields` has the nodal ones' coefficients and the cell data from the first of these batches on.
  void apply(const kernels::staged::PointFields& fields, kernels::PointArgument points, int first_batch, int batches,
             std::byte* workspace, const void* law) const;

 private:
  struct Nodal {
    std::size_t field;
    kernels::staged::SeriesStage stage;
    int place;  ///< in a batch's share of the workspace
  };
  std::vector<Nodal> describe(const std::vector<FieldType>& types, const std::vector<FieldSpec>& specs);

  kernels::Cube cube_;
  int number_bytes_;
  int workspace_ = 0;
  int longest_ = 1;
  std::vector<Nodal> inputs_;
  std::vector<Nodal> outputs_;
  StageKernel to_points_;
  StageKernel law_;
  StageKernel to_series_;
  std::vector<std::byte> idle_law_;
};

}  // namespace lobatto::staged
