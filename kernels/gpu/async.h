// Ways to have memory on the move while a block computes. Where the GPU lacks one, it is a plain copy, or nothing.
#pragma once

#include "kernels/gpu/launch.h"

#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
#define LOBATTO_ASYNC_COPIES
#endif
// CUDA 11.8 knows sm_90, but these instructions came with CUDA 12.
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 12
#define LOBATTO_BULK_COPIES
#endif

namespace lobatto::kernels {

/// Hints that the L2 cache should fetch this.
LOBATTO_HD void prefetch([[maybe_unused]] const void* place) {
#ifdef __CUDACC_RTC__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(place));
#endif
}

template <class T>
LOBATTO_HD void prefetch_run([[maybe_unused]] const T* first, [[maybe_unused]] int count) {
#ifdef LOBATTO_BULK_COPIES
  const auto begin = reinterpret_cast<unsigned long long>(first) & ~15ULL;
  const auto bytes = static_cast<unsigned>((reinterpret_cast<unsigned long long>(first + count) & ~15ULL) - begin);
  if (bytes > 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin), "r"(bytes));
#endif
}

#ifdef LOBATTO_ASYNC_COPIES
LOBATTO_HD unsigned shared_address(const void* place) { return static_cast<unsigned>(__cvta_generic_to_shared(place)); }
#endif

/// Copies a number into shared memory; it is there after this thread's finish_copies().
template <class T>
LOBATTO_HD void start_copy(T* to, const T* from) {
#ifdef LOBATTO_ASYNC_COPIES
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(shared_address(to)), "l"(from), "n"(sizeof(T)));
#else
  *to = *from;
#endif
}

LOBATTO_HD void finish_copies() {
#ifdef LOBATTO_ASYNC_COPIES
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// All `threads` of a block copy a run that is read once into shared memory. Both ends are aligned to 16 bytes, and
/// `signal` is 8 bytes of shared memory. The run is there after a barrier and then finish_bulk_copy().
template <int threads, class T>
LOBATTO_HD void start_bulk_copy(T* to, const T* from, int count, [[maybe_unused]] void* signal) {
#ifdef LOBATTO_BULK_COPIES
  if (thread_index() != 0) return;
  asm volatile(
      "{ .reg .b64 policy;\n"
      "mbarrier.init.shared.b64 [%3], 1;\n"
      "fence.proxy.async.shared::cta;\n"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%3], %2;\n"
      "createpolicy.fractional.L2::evict_first.b64 policy, 1.0;\n"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1], %2, [%3], policy; "
      "}" ::"r"(shared_address(to)),
      "l"(from), "r"(static_cast<unsigned>(count * sizeof(T))), "r"(shared_address(signal))
      : "memory");
#else
  for (int i = thread_index(); i < count; i += threads) to[i] = from[i];
#endif
}

LOBATTO_HD void finish_bulk_copy([[maybe_unused]] void* signal) {
#ifdef LOBATTO_BULK_COPIES
  unsigned done = 0;
  while (done == 0)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : "r"(shared_address(signal))
                 : "memory");
#endif
}

}  // namespace lobatto::kernels
