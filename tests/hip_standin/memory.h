#pragma once

#include <cstddef>

namespace standin {

/// Fills memory with what reads as NaN in either precision, and as a huge index.
void poison(void* memory, std::size_t bytes);

/// Fresh memory between two pages that cannot be touched. It ends within 16 bytes of the second.
class Guarded {
 public:
  /// Throws std::bad_alloc.
  explicit Guarded(std::size_t bytes);
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded();

  /// The last `bytes` of it.
  char* tail(std::size_t bytes) const;
  char* pages() const { return pages_; }
  std::size_t page_bytes() const { return page_bytes_; }

 private:
  char* pages_;
  std::size_t page_bytes_;
};

/// Null when the device is full.
void* allocate_on_device(std::size_t bytes);
/// False if no allocation starts there.
bool release_on_device(void* memory);
/// Whether one allocation holds all of this range.
bool is_on_device(const void* memory, std::size_t bytes);
std::size_t device_capacity();
std::size_t device_bytes_in_use();

/// Device memory can be touched only while one of these lives; they do not nest.
class DeviceAccess {
 public:
  DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
  ~DeviceAccess();
};

/// Names the kernel that a memory fault is blamed on; null for none.
void set_running_kernel(const char* name);

}  // namespace standin
