// Everything in kernels/ is C++17 without the standard library, because hiprtc has none. It is compiled ahead of time
// for the host, and at run time for this CPU or, with LOBATTO_GPU defined, for this GPU.
#pragma once

#ifndef LOBATTO_GPU
#include <math.h>  // NOLINT(modernize-deprecated-headers): the device's functions have no std:: either
#endif

#ifdef LOBATTO_GPU
#define LOBATTO_HD __device__ inline __attribute__((always_inline))
#define LOBATTO_INLINE
#elif defined(LOBATTO_FLATTENED) && !defined(__clang__)
// The functions that are really called have the attribute `flatten`. With always_inline, g++ would optimise a kernel
// anew at each level of calls, which doubles its time. clang flattens only one level.
#define LOBATTO_HD inline
#define LOBATTO_INLINE
#else
#define LOBATTO_HD inline __attribute__((always_inline))
#define LOBATTO_INLINE __attribute__((always_inline))  // for lambdas
#endif

#if defined(__clang__) || defined(__CUDACC_RTC__)
#define LOBATTO_UNROLL _Pragma("unroll")
#define LOBATTO_PARTLY_UNROLL _Pragma("unroll 4")
#define LOBATTO_NO_UNROLL _Pragma("unroll 1")
#else
#define LOBATTO_UNROLL _Pragma("GCC unroll 64")
#define LOBATTO_PARTLY_UNROLL _Pragma("GCC unroll 1")  // a CPU overlaps iterations by itself
#define LOBATTO_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace lobatto::kernels {

using Index = long long;

template <class T>
LOBATTO_HD void atomic_add(T* target, T value) {
#ifdef LOBATTO_GPU
  atomicAdd(target, value);
#else
  *target += value;  // a rank has one thread
#endif
}

template <class T>
constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

/// A number as a type, for arguments that must be known at compile time.
template <int n>
struct Int {
  static constexpr int value = n;
};

/// Calls body(Int<0>) to body(Int<count - 1>).
template <int count, int i = 0, class Body>
LOBATTO_HD void static_for(const Body& body) {
  if constexpr (i < count) {
    body(Int<i>{});
    static_for<count, i + 1>(body);
  }
}

namespace detail {
template <int i, class First, class... Rest>
struct Pick : Pick<i - 1, Rest...> {};
template <class First, class... Rest>
struct Pick<0, First, Rest...> {
  using Type = First;
};
}  // namespace detail

template <class... Types>
struct List {
  static constexpr int size = sizeof...(Types);
  template <int i>
  using At = typename detail::Pick<i, Types...>::Type;
};

}  // namespace lobatto::kernels
