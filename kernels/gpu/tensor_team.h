#pragma once

#include "kernels/gpu/team.h"

namespace lobatto::kernels {

/// The team of kernels/fused/tensor.h, whose few, register-hungry warps cannot hide the latency of memory by
/// themselves.
///
/// `wave` is how many cells the whole GPU works on at once, or 0 not to look ahead. If `staging` is not negative, the
/// law's one field of point data is copied to that place in the scratch, behind 16 bytes for the copy's signal.
template <class Real, int cells, int threads, int wave, int staging>
class GpuTensorTeam : public GpuTeam<Real, cells, threads, false> {
  using Base = GpuTeam<Real, cells, threads, false>;

 public:
  LOBATTO_HD explicit GpuTensorTeam(const TermArguments& arguments)
      : Base(arguments), looks_ahead_(wave > 0 && arguments.end_cell - this->first() >= 2 * wave + cells) {}

  /// Starts a field's cell data towards place_of(cell), in the scratch.
  template <int width, class Place>
  LOBATTO_HD void fetch_cell_data(const FieldArgument& field, const Place& place_of) const {
    const Real* data = static_cast<const Real*>(field.data) + this->first() * width;
    if (looks_ahead_ && thread_index() == 0) prefetch_run(data + wave * width, cells * width);
    this->template for_each<width, 1>([&](int cell, int number, int /*unused*/) LOBATTO_INLINE {
      start_copy(place_of(cell) + number, data + cell * width + number);
    });
  }

  template <int numbers_a_cell>
  LOBATTO_HD void fetch_point_data([[maybe_unused]] const FieldArgument& field) const {
    if constexpr (staging >= 0)
      if (this->count() > 0)
        start_bulk_copy<threads>(staged(), static_cast<const Real*>(field.data) + this->first() * numbers_a_cell,
                                 this->count() * numbers_a_cell, this->scratch() + staging);
  }

  /// A barrier after which all that was fetched is there.
  LOBATTO_HD void synchronize_with_fetches() const {
    finish_copies();
    barrier();
    if constexpr (staging >= 0)
      if (this->count() > 0) finish_bulk_copy(this->scratch() + staging);
  }

  template <int points, int width>
  LOBATTO_HD Real point_datum(const FieldArgument& field, int cell, int point, int number) const {
    if constexpr (staging >= 0) {
      return staged()[(cell * width + number) * points + point];
    } else {
      return Base::template point_datum<points, width>(field, cell, point, number);
    }
  }

  /// Runs `gather`, which is two trips to memory, one after the other. Meanwhile it starts towards the L2 cache the
  /// indices of the block two waves on, and the values behind every fourth index of the block one wave on.
  template <int nodes, int components, class Gather>
  LOBATTO_HD void looking_ahead(const FieldArgument& field, const Gather& gather) const {
    constexpr int samples = wave > 0 ? (cells * nodes + 4 * threads - 1) / (4 * threads) : 0;
    const int* next = field.nodes + (this->first() + wave) * nodes;
    if (looks_ahead_ && thread_index() == 0) prefetch_run(next + wave * nodes, cells * nodes);
    int indices[larger(samples, 1)];
    LOBATTO_UNROLL
    for (int i = 0; i < samples; ++i) {
      const int place = 4 * (i * threads + thread_index()) + 1;
      indices[i] = looks_ahead_ && place < cells * nodes ? load_constant(next + place) : -1;
    }
    gather();
    LOBATTO_UNROLL
    for (int i = 0; i < samples; ++i)
      if (indices[i] >= 0) prefetch(static_cast<const Real*>(field.data) + Index{indices[i]} * components);
  }

 private:
  LOBATTO_HD Real* staged() const { return this->scratch() + staging + 16 / sizeof(Real); }

  bool looks_ahead_;
};

}  // namespace lobatto::kernels
