// What the stand-in and the kernels that it compiles agree on.
#pragma once

namespace standin {

constexpr unsigned wavefront = 64;

struct Dim3 {
  unsigned x = 0, y = 0, z = 0;
};

/// The thread that is running.
struct Running {
  Dim3 thread, block, block_size, grid_size;
  void* shared = nullptr;
  void (*barrier)() = nullptr;
  void (*wait_for_wavefront)() = nullptr;
};

/// A module exports one, as standin_kernel_NAME, for each kernel.
struct Kernel {
  void (*run)(void* const* arguments);
  const unsigned* argument_bytes;  ///< ends with 0
  int max_threads;
  Running* running;
};

}  // namespace standin
