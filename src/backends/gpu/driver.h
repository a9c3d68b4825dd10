#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "backends/gpu/gpu_device.h"
#include "backends/gpu/library.h"

namespace lobatto {

/// A vendor's driver. The two agree on these signatures and constants; handles and device addresses are pointers.
struct Driver {
  static constexpr int out_of_memory = 2;
  static constexpr unsigned non_blocking_stream = 1;
  static constexpr unsigned untimed_event = 2;
  static constexpr int function_max_threads = 0;
  static constexpr int function_static_shared_bytes = 1;

  std::string library;  ///< its description

  Entry<unsigned> initialise;
  Entry<int*> count_devices;
  Entry<std::size_t*, std::size_t*> free_and_total_bytes;
  Entry<void**, std::size_t> allocate;
  Entry<void*> release;
  Entry<void**, std::size_t, unsigned> allocate_pinned;
  Entry<void*> release_pinned;
  /// (to, from, bytes, stream)
  Entry<void*, const void*, std::size_t, void*> upload, download, copy;
  Entry<void*, unsigned char, std::size_t, void*> fill;
  Entry<void**, unsigned> create_stream;
  Entry<void*> destroy_stream, wait_for_stream;
  Entry<void*, void*, unsigned> make_stream_wait;
  Entry<void**, unsigned> create_event;
  Entry<void*> destroy_event, wait_for_event;
  Entry<void*, void*> record_event;
  Entry<void**, const void*> load_module;
  Entry<void*> unload_module;
  Entry<void**, void*, const char*> find_function;
  Entry<int*, int, void*> function_attribute;
  /// (function, three sizes of the grid, three of a block, shared bytes, stream, arguments, null)
  Entry<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**> launch;

  /// For host memory that kernels reach at the same address.
  unsigned pinned_flags = 0;

  // Where the vendors differ. Devices are numbered from 0. These throw Absence.
  std::function<std::string(int status)> explain;
  std::function<GpuInfo(int device)> describe;
  std::function<std::unique_ptr<Toolchain>(int device)> toolchain;
  /// Makes it this thread's device.
  std::function<void(int device)> select;
  /// Lets a function have so many bytes of dynamic shared memory; returns a status.
  std::function<int(void* function, int bytes)> permit_shared;
};

/// Calls an entry that must work for the GPU to be of any use.
template <class Explain, class... Parameters, class... Arguments>
void call_or_absent(const Explain& explain, const Entry<Parameters...>& entry, Arguments... arguments) {
  if (const int status = entry(arguments...)) throw Absence(std::string(entry.name) + " failed: " + explain(status));
}

}  // namespace lobatto
