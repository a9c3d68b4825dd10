// Device::for_each and Device::sum_into on a GPU.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/loop_shape.h"

namespace lobatto::kernels {

/// A body with `is_long` has loops of its own. It gains nothing from batches, which make it slow to compile.
template <class Body, class = void>
inline constexpr int batch_of = 4;
template <class Body>
inline constexpr int batch_of<Body, decltype(void(Body::is_long))> = 1;

/// Calls step(i) for this thread's share of [0, count). Steps go in batches with no test between them, so that the
/// compiler can start their loads together.
template <class Step, int batch = batch_of<Step>>
LOBATTO_HD void stride_over(Index count, const Step& step) {
  const Index stride = static_cast<Index>(block_count()) * loop_threads;
  Index i = static_cast<Index>(block_index()) * loop_threads + thread_index();
  _Pragma("unroll 1") for (; i + (batch - 1) * stride < count; i += batch * stride) {
    LOBATTO_UNROLL
    for (int k = 0; k < batch; ++k) step(i + k * stride);
  }
  if constexpr (batch > 1) {
    _Pragma("unroll 1") for (; i < count; i += stride) step(i);
  }
}

/// Adds each of the threads' values over the block, in a fixed order and whatever the width of a warp, and stores sum
/// k at totals[k * stride].
template <int sums>
LOBATTO_HD void sum_over_block(const double (&values)[sums], double* totals, int stride) {
  double* rows = shared_memory<double>();
  const int thread = thread_index();
  LOBATTO_UNROLL
  for (int k = 0; k < sums; ++k) rows[k * loop_threads + thread] = values[k];
  barrier();
  for (int task = thread; task < sums * sum_lanes; task += loop_threads) {
    const int first = task / sum_lanes * loop_threads + task % sum_lanes;
    double sum = rows[first];
    LOBATTO_UNROLL
    for (int i = sum_lanes; i < loop_threads; i += sum_lanes) sum += rows[first + i];
    rows[first] = sum;
  }
  barrier();
  if (thread < sums) {
    const int first = thread * loop_threads, place = thread * stride;
    double sum = rows[first];
    LOBATTO_UNROLL
    for (int i = 1; i < sum_lanes; ++i) sum += rows[first + i];
    totals[place] = sum;
  }
}

/// True in the block that gets here last, which then sees the partial sums of all.
template <int sums>
LOBATTO_HD bool arrives_last(unsigned* arrived) {
  constexpr int after_rows = sums * loop_threads;
  double& last = shared_memory<double>()[after_rows];
  if (thread_index() < sums) __threadfence();
  barrier();
  if (thread_index() == 0) {
    last = static_cast<int>(atomicAdd(arrived, 1U)) == block_count() - 1;
    __threadfence();
  }
  barrier();
  return last != 0;
}

template <class Body>
LOBATTO_HD void sum_loop(Index count, const Body& body, double* totals, const SumScratch& scratch) {
  constexpr int sums = Body::sums;
  double mine[sums] = {};
  const auto step = [&](Index i) { body(i, mine); };
  stride_over<decltype(step), batch_of<Body>>(count, step);
  if (block_count() == 1) return sum_over_block(mine, totals, 1);

  sum_over_block(mine, scratch.partials + block_index(), max_sum_blocks);
  if (!arrives_last<sums>(scratch.arrived)) return;
  const volatile double* partials = scratch.partials;
  LOBATTO_UNROLL
  for (int k = 0; k < sums; ++k) {
    mine[k] = 0;
    LOBATTO_UNROLL
    for (int first = 0; first < max_sum_blocks; first += loop_threads) {
      const int block = first + thread_index();
      mine[k] += block < block_count() ? partials[k * max_sum_blocks + block] : 0.0;
    }
  }
  sum_over_block(mine, totals, 1);
  if (thread_index() == 0) *scratch.arrived = 0;
}

}  // namespace lobatto::kernels
