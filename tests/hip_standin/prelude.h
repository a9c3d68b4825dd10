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

constexpr int warpSize = 64;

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
