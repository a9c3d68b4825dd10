#pragma once

#include "kernels/gpu/team.h"

namespace lobatto::kernels {

/// The team of kernels/fused/tensor.h and columns.h, whose few, register-hungry warps cannot hide the latency of memory
/// by themselves.
///
/// `wave` is how many cells the whole GPU works on at once, or 0 not to look ahead. If `staging` is not negative, the
/// law's one field of point data is copied to that place in the scratch, behind 16 bytes for the copy's signal.
template <class Real, int cells, int threads, int wave, int staging>
class GpuTensorTeam : public GpuTeam<Real, cells, threads, false> {
  using Base = GpuTeam<Real, cells, threads, false>;

 public:
  LOBATTO_HD explicit GpuTensorTeam(const TermArguments& arguments)
      : Base(arguments), looks_ahead_(wave > 0 && arguments.end_cell - this->first() >= 2 * wave + cells) {}

  static constexpr int rounds_for(int items_a_cell) { return (cells * items_a_cell + threads - 1) / threads; }

  static LOBATTO_HD bool is_in_first_half() { return thread_index() < threads / 2; }
  static LOBATTO_HD int place_in_half() { return threadIdx.x % (threads / 2); }

  /// As for_each, but unrolled, with body(round, cell, a, b).
  template <int fast, int slow, class Body>
  LOBATTO_HD void for_each_in_rounds(const Body& body) const {
    LOBATTO_UNROLL
    for (int round = 0; round < rounds_for(fast * slow); ++round) {
      const unsigned item = round * threads + thread_index();
      const unsigned cell = cells == 1 ? 0 : item / (fast * slow);
      const unsigned rest = item - cell * (fast * slow);
      if (static_cast<int>(item) < this->count() * fast * slow)
        body(round, static_cast<int>(cell), static_cast<int>(rest % fast), static_cast<int>(rest / fast));
    }
  }

  /// Starts a field's cell data towards place_of(cell), in the scratch.
  template <int width, class Place>
  LOBATTO_HD void fetch_cell_data(const FieldArgument& field, const Place& place_of) const {
    const Real* data = static_cast<const Real*>(field.data) + this->first() * width;
    if (looks_ahead_ && thread_index() == 0) prefetch_run(data + wave * width, cells * width);
    for_each_in_rounds<width, 1>([&](int /*round*/, int cell, int number, int /*unused*/) LOBATTO_INLINE {
      start_copy(place_of(cell) + number, data + cell * width + number);
    });
  }

  /// Starts the rule towards the scratch. The first-level cache has too little room left to keep it.
  template <class Form, int points>
  LOBATTO_HD void fetch_rule() const {
    LOBATTO_NO_UNROLL
    for (int i = thread_index(); i < 2 * points; i += threads)
      start_copy(this->scratch() + Form::rule_offset + i,
                 i < points ? Form::coordinates() + i : Form::weights() + (i - points));
  }
  template <class Form, int points>
  LOBATTO_HD Real coordinate(int point) const {
    return this->scratch()[Form::rule_offset + point];
  }
  template <class Form, int points>
  LOBATTO_HD Real weight(int point) const {
    return this->scratch()[Form::rule_offset + points + point];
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

  /// A thread's share of a list of places in the scratch. The first is read once, for both ways through a stage.
  template <class List>
  struct Share {
    int first;
  };
  template <class List>
  LOBATTO_HD Share<List> share_of() const {
    return {List::size > 0 ? listed<List>(thread_index()) : -1};
  }

  /// body(place in the scratch) for each of the list. Those of spare cells hold no valid numbers.
  template <class List, class Body>
  LOBATTO_HD void for_each_listed(Share<List> share, const Body& body) const {
    if constexpr (List::size <= threads) {
      if (share.first >= 0) body(this->scratch() + share.first);
    } else {
      LOBATTO_NO_UNROLL
      for (int item = thread_index(); item < List::size; item += threads) {
        const int place = share.first;
        share.first = listed<List>(item + threads);
        if (place >= 0) body(this->scratch() + place);
      }
    }
  }

 private:
  /// A list ends with -1.
  template <class List>
  static LOBATTO_HD int listed(int item) {
    return load_constant(List::places() + smaller(item, List::size + 0));
  }

  LOBATTO_HD Real* staged() const { return this->scratch() + staging + 16 / sizeof(Real); }

  bool looks_ahead_;
};

}  // namespace lobatto::kernels
