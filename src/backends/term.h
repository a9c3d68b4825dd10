#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/jit/kernel_failure.h"
#include "backends/law_handle.h"
#include "basis/basis.h"
#include "kernels/term_arguments.h"

namespace lobatto {

using kernels::FieldArgument;
using kernels::TermArguments;

enum class Precision { fp32, fp64 };

template <class Real>
inline constexpr Precision precision_of = sizeof(Real) == sizeof(double) ? Precision::fp64 : Precision::fp32;

inline int bytes_of(Precision precision) { return precision == Precision::fp64 ? 8 : 4; }
inline const char* type_of(Precision precision) { return precision == Precision::fp64 ? "double" : "float"; }

/// A term that runs once, or a few times, is not worth a kernel compiled for its sizes.
enum class Usage { once, repeated };

/// What a backend must know of a field beforehand. Only nodal fields have a basis.
struct FieldSpec {
  std::shared_ptr<const Basis> basis;
  bool has_gaps = false;     ///< some nodes may be negative
  bool is_oriented = false;  ///< its nodes are the entries of kernels/oriented.h
  bool is_masked = false;    ///< its FieldArgument has a mask
};

/// The fused kernels for tensor cells: that of kernels/fused/tensor.h, or that of columns.h in one of its two ways.
enum class TensorMethod { lines, columns, columns_and_planes };

/// How a fused GPU kernel is laid over the device.
struct BlockShape {
  int cells = 1;
  int resident_blocks = 1;            ///< at least, on a multiprocessor; this limits the registers
  bool prefetches = false;            ///< what will soon be read, into the L2 cache
  bool stages_point_data = false;     ///< in shared memory
  bool separates_components = false;  ///< applies a separable law to one at a time
  TensorMethod method = TensorMethod::lines;
  int threads = 0;  ///< 0 for one to each line of points

  bool operator==(const BlockShape&) const = default;
};

/// Of a term at arbitrary points. Its rule has no points, and its bases give Chebyshev coefficients (basis/series.h).
struct PointsSpec {
  Shape shape = Shape::point;
  bool are_few = false;  ///< too few for a CPU to gain by compiling
};

/// For a law that couples the points of a cell: work that precedes each application of its term, on the same cells and
/// inputs, and fills in some of the term's passive fields. It must not communicate.
using FirstPass = std::function<void(const TermArguments&)>;

/// A sum over cells of one shape of (restriction, basis, law, transposed basis, transposed restriction).
struct TermSpec {
  std::string name;  ///< for the log, such as "conduction on hex, degree 4"
  LawHandle law;
  Rule rule;
  std::vector<FieldSpec> inputs;  ///< one for each of the law's
  std::vector<FieldSpec> outputs;
  Precision precision = Precision::fp64;
  Usage usage = Usage::repeated;
  std::optional<BlockShape> block_shape = std::nullopt;  ///< for tuning; the backend chooses otherwise
  std::optional<PointsSpec> points = std::nullopt;
  bool has_slots = false;  ///< its outputs may have those of FieldArgument; the backend says so
  FirstPass first_pass = nullptr;
};

/// What a GPU kernel's source starts with, if its outputs may have slots.
inline constexpr const char* slots_prelude = "#define LOBATTO_SLOTS\n";

/// The block of a kernel that can add up its cells' shares of a node before it writes; of no cells if it cannot.
struct MergingBlock {
  int cells = 0;
  int threads = 0;

  bool operator==(const MergingBlock&) const = default;
};

/// One strategy's way to apply a TermSpec. Its constructor asks for the kernels that it needs and does not wait.
/// The constructor and load() may throw KernelFailure; neither communicates.
class TermKernels {
 public:
  TermKernels() = default;
  TermKernels(const TermKernels&) = delete;
  TermKernels& operator=(const TermKernels&) = delete;
  virtual ~TermKernels() = default;

  /// Called once the kernels are compiled. It tries each launch on no cells, so that apply() has nothing left to
  /// refuse.
  virtual void load() {}

  /// Queues the work, for at least one cell. `law` points to parameters of the spec's type of law.
  virtual void apply(const TermArguments& arguments, const void* law) = 0;

  /// With one, that output may be given a table of operators/merged_table.h, in a call for all cells.
  virtual MergingBlock merging_block(std::size_t /*output*/) const { return {}; }
};

}  // namespace lobatto
