// The stage in which the strategies differ.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "backends/array.h"
#include "backends/basis_matrix.h"
#include "backends/gpu/staged/stage_kernel.h"
#include "backends/term.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/gpu/staged/layouts.h"

namespace lobatto::staged {

using kernels::staged::Batch;
using kernels::staged::TensorField;

/// For a thread of a tensor kernel: enough for degree 8 in FP64.
inline constexpr int tensor_registers = 128;

/// What a nodal field of a term needs: its basis for an input, or the transpose for an output.
struct BasisTask {
  const TermSpec& term;
  const Basis& basis;
  FieldType field;
  bool to_points;

  /// Whether it takes more than one direction. A line's basis is a plain matrix.
  bool is_factorised() const { return basis.tensor && basis.dimension > 1; }
  TensorField tensor_field() const;
  /// The type that a template of tensor kernels gives for this task.
  std::string tensor_kernels(const std::string& name, int block_columns) const;
  DenseMatrix dense_matrix() const { return basis_matrix(term.rule, basis, field, to_points); }

  int number_bytes() const { return bytes_of(term.precision); }
  const char* number_type() const { return type_of(term.precision); }
  const char* direction() const { return to_points ? "to_points" : "to_nodes"; }
};

/// Takes columns (kernels/gpu/staged/arguments.h) from the nodes to the points, or back.
class BasisAction {
 public:
  BasisAction() = default;
  BasisAction(const BasisAction&) = delete;
  BasisAction& operator=(const BasisAction&) = delete;
  virtual ~BasisAction() = default;

  /// How many numbers of scratch it needs for a column.
  virtual int workspace() const { return 0; }
  virtual void load() = 0;
  virtual void apply(const void* in, void* out, int columns, void* workspace) = 0;
};

/// An action that is one kernel whose parameter is a Batch. Each group of `block_columns` takes `group_blocks` blocks.
class KernelAction final : public BasisAction {
 public:
  KernelAction(GpuDevice& device, const StageSource& source, Array<std::byte> table, int block_columns,
               int group_blocks = 1);

  void load() override;
  void apply(const void* in, void* out, int columns, void* workspace) override;

 private:
  StageKernel kernel_;
  Array<std::byte> table_;
  int block_columns_;
  int group_blocks_;
};

/// The most that a block takes when it can choose. Several blocks then fit a multiprocessor, and one computes while
/// another waits for memory.
struct BlockBudget {
  int threads;
  int shared_bytes;

  /// How many columns with these needs fit; at least one.
  int columns(int column_threads, int column_bytes) const;
};

BlockBudget block_budget(const GpuInfo& info);

}  // namespace lobatto::staged
