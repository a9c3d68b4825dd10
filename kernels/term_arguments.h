#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

inline constexpr int max_inputs = 8;
inline constexpr int max_outputs = 4;

#ifdef LOBATTO_SLOTS
inline constexpr bool has_slots = true;
#else
inline constexpr bool has_slots = false;
#endif

/// Where a field's numbers are in device memory; they have the term's precision.
///
/// - nodal: `data` is [node][component], and `nodes` is [cell][node of the basis]. A negative node is a gap: it reads
///   as 0 and is not written. An output is stored at nodes below `exclusive_count` and added at the others.
/// - cell_data: `data` is [cell][number].
/// - point_data: the backend's own layout, so it is written by terms alone. On a GPU it is [cell][number][point], and a
///   tensor cell's points have z fastest and x slowest. On a CPU it is [cell / lanes][point][number][cell % lanes].
///   In a term at points it is [number][point] on every backend.
struct FieldArgument {
  void* data = nullptr;
  const int* nodes = nullptr;
  int exclusive_count = 0;
  // These are for sums in a fixed order (src/operators/slot_plan.h), in kernels that define LOBATTO_SLOTS.
  int first_slot = 0x7fffffff;  ///< nodes from here on are stored in `slots`
  void* slots = nullptr;
  const unsigned short* sources = nullptr;  ///< if given, this and `nodes` are a MergedTable
  /// If given, a bit for each of `nodes`, in mask_words for each cell; those whose bit is 0 are gaps. Only tensor cells
  /// on a GPU may have it.
  const unsigned* mask = nullptr;
};

inline constexpr int mask_word_bits = 32;

constexpr int mask_words(int cell_nodes) { return (cell_nodes + mask_word_bits - 1) / mask_word_bits; }

/// The entry of a cell's `node`, or a gap, given the word of the mask that has its bit.
constexpr int masked(int entry, int node, unsigned word) {
  return (word >> node % mask_word_bits & 1U) != 0 ? entry : -1;
}

/// A term at arbitrary points takes them in batches, each of which lies in one cell and counts as a cell of the term.
inline constexpr int max_batch_points = 128;

struct PointArgument {
  const int* offsets = nullptr;       ///< each batch's first point, then `count`
  const void* coordinates = nullptr;  ///< [direction][point], in the cube of basis/series.h
  const void* weights = nullptr;      ///< null if all are 1
  int count = 0;
};

/// One application of a term, to the cells from `first_cell` up to `end_cell`. Unless the term is at points,
/// `first_cell` is a multiple of the backend's lanes.
struct TermArguments {
  int first_cell = 0;
  int end_cell = 0;
  FieldArgument inputs[max_inputs];
  FieldArgument outputs[max_outputs];
  PointArgument points;
};

/// Writes one number of a nodal output.
template <class T>
LOBATTO_HD void scatter(const FieldArgument& field, int node, int components, int component, T value) {
  const bool is_slot = has_slots && node >= field.first_slot;
  T* target = static_cast<T*>(is_slot ? field.slots : field.data) +
              (Index{is_slot ? node - field.first_slot : node} * components + component);
  if (is_slot || node < field.exclusive_count) {
    *target = value;
  } else {
    atomic_add(target, value);
  }
}

}  // namespace lobatto::kernels
