#pragma once

/// Builds a function ahead of time for AVX2 as well, chosen when the program loads. Arm's base set has its vectors.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define LOBATTO_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define LOBATTO_VECTORISED
#endif

/// The iterations of the next loop do not depend on each other.
#ifdef __clang__
#define LOBATTO_INDEPENDENT
#else
#define LOBATTO_INDEPENDENT _Pragma("GCC ivdep")
#endif
