// What hiprtc gives a kernel without being asked, for the host. hiprtc.cpp deals with __global__, __launch_bounds__ and
// __shared__ after preprocessing.
#pragma once

#include "abi.h"

namespace standin {

inline Running running;

template <auto kernel>
struct Caller;

template <class... Parameters, void (*kernel)(Parameters...)>
struct Caller<kernel> {
  static constexpr unsigned argument_bytes[] = {sizeof(Parameters)..., 0};

  template <class... Known>
  static void run_with(void* const* arguments, const Known*... known) {
    if constexpr (sizeof...(Known) == sizeof...(Parameters)) {
      kernel(*static_cast<const Parameters*>(static_cast<const void*>(known))...);
    } else {
      run_with(arguments + 1, known..., static_cast<const char*>(*arguments));
    }
  }
  static void run(void* const* arguments) { run_with(arguments); }

  static constexpr Kernel describe(int max_threads) { return {run, argument_bytes, max_threads, &running}; }
};

}  // namespace standin

#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline __attribute__((always_inline))
#define threadIdx (::standin::running.thread)
#define blockIdx (::standin::running.block)
#define blockDim (::standin::running.block_size)
#define gridDim (::standin::running.grid_size)

constexpr int warpSize = standin::wavefront;

inline void __syncthreads() { standin::running.barrier(); }
inline void __threadfence() { asm volatile("" ::: "memory"); }

// Threads change places only at barriers.
template <class T>
T atomicAdd(T* target, T value) {
  const T before = *target;
  *target = before + value;
  return before;
}
template <class T>
T atomicCAS(T* target, T expected, T value) {
  const T before = *target;
  if (before == expected) *target = value;
  return before;
}
template <class T>
T atomicMin(T* target, T value) {
  const T before = *target;
  *target = value < before ? value : before;
  return before;
}
template <class T>
T atomicMax(T* target, T value) {
  const T before = *target;
  *target = before < value ? value : before;
  return before;
}

// V_MFMA_F64_16X16X4F64, D = A B + C. AMD's matrix instruction calculator gives the same lanes for CDNA 2 and CDNA 3:
// A[i][k] is in lane 16 k + i, B[k][j] in lane 16 k + j, and C or D[i][j] in number i / 4 of lane 16 (i % 4) + j.
using StandinFour = double __attribute__((vector_size(32)));
inline StandinFour __builtin_amdgcn_mfma_f64_16x16x4f64(double a, double b, StandinFour c, int, int, int) {
  // A lane may reach the next instruction before the others have read this one's, so two sets take turns.
  static double given[2][2][1024];
  static bool turns[1024];
  const unsigned thread = threadIdx.x, lane = thread % standin::wavefront, first = thread - lane;
  auto& [left, right] = given[turns[thread] = !turns[thread]];
  left[thread] = a;
  right[thread] = b;
  standin::running.wait_for_wavefront();
  for (unsigned i = lane / 16, j = lane % 16; i < 16; i += 4)
    for (unsigned k = 0; k < 4; ++k) c[i / 4] += left[first + 16 * k + i] * right[first + 16 * k + j];
  return c;
}

#define STANDIN_MATH(name, parameters, ...)                                        \
  inline double name parameters(double) { return __builtin_##name(__VA_ARGS__); }  \
  inline float name parameters(float) { return __builtin_##name##f(__VA_ARGS__); } \
  inline float name##f parameters(float) { return __builtin_##name##f(__VA_ARGS__); }
#define STANDIN_X(T) (T x)
#define STANDIN_XY(T) (T x, T y)
#define STANDIN_XYZ(T) (T x, T y, T z)
#define STANDIN_UNARY(a, b, c) STANDIN_MATH(a, STANDIN_X, x) STANDIN_MATH(b, STANDIN_X, x) STANDIN_MATH(c, STANDIN_X, x)
#define STANDIN_BINARY(a, b, c) \
  STANDIN_MATH(a, STANDIN_XY, x, y) STANDIN_MATH(b, STANDIN_XY, x, y) STANDIN_MATH(c, STANDIN_XY, x, y)

STANDIN_UNARY(sin, cos, tan)
STANDIN_UNARY(asin, acos, atan)
STANDIN_UNARY(sinh, cosh, tanh)
STANDIN_UNARY(exp, expm1, erf)
STANDIN_UNARY(log, log1p, log10)
STANDIN_UNARY(sqrt, cbrt, fabs)
STANDIN_UNARY(floor, ceil, rint)
STANDIN_BINARY(pow, atan2, hypot)
STANDIN_BINARY(fmin, fmax, copysign)
STANDIN_MATH(fma, STANDIN_XYZ, x, y, z)

inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return 1 / sqrt(x); }
inline bool isfinite(double x) { return __builtin_isfinite(x); }
inline bool isnan(double x) { return __builtin_isnan(x); }
