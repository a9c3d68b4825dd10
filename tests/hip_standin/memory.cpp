#include "hip_standin/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <new>

#include "hip_standin/switches.h"

namespace standin {
namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;

std::size_t page_size() { return static_cast<std::size_t>(getpagesize()); }
std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

struct Allocation {
  std::unique_ptr<Guarded> memory;
  std::size_t bytes = 0;
};

void explain_fault(int signal, siginfo_t* fault, void* context);

struct Heap {
  Heap() {
    struct sigaction handler {};
    handler.sa_sigaction = explain_fault;
    handler.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &handler, &earlier_handler);
  }

  std::map<const char*, Allocation> allocations;
  std::size_t bytes = 0;
  /// A protection key locks all allocations at once, without a system call. Negative where the CPU has none.
  int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  const char* running_kernel = nullptr;
  struct sigaction earlier_handler {};
};

/// Never destroyed: a program's static objects may still hold device memory.
Heap& heap() {
  static Heap& instance = *new Heap;
  return instance;
}

void explain_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  if (heap().running_kernel) {
    std::fprintf(stderr, "HIP stand-in: kernel %s went out of bounds, at %p\n", heap().running_kernel, fault->si_addr);
    std::abort();
  }
  if (is_on_device(fault->si_addr, 1)) {
    std::fprintf(stderr, "HIP stand-in: the host touched device memory, at %p\n", fault->si_addr);
    std::abort();
  }
  sigaction(SIGSEGV, &heap().earlier_handler, nullptr);  // the fault repeats, and goes there
}

void set_access(bool allowed) {
  if (heap().key >= 0) {
    pkey_set(heap().key, allowed ? 0 : PKEY_DISABLE_ACCESS);
    return;
  }
  for (const auto& [start, allocation] : heap().allocations)
    mprotect(allocation.memory->pages(), allocation.memory->page_bytes(), allowed ? read_write : PROT_NONE);
}

}  // namespace

void poison(void* memory, std::size_t bytes) {
  std::fill_n(static_cast<std::uint16_t*>(memory), bytes / 2, std::uint16_t{0x7FFB});
}

Guarded::Guarded(std::size_t bytes) : page_bytes_(round_up(bytes, page_size())) {
  void* mapping = mmap(nullptr, page_bytes_ + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  pages_ = static_cast<char*>(mapping) + page_size();
  mprotect(pages_, page_bytes_, read_write);
}

Guarded::~Guarded() { munmap(pages_ - page_size(), page_bytes_ + 2 * page_size()); }

char* Guarded::tail(std::size_t bytes) const { return pages_ + page_bytes_ - round_up(bytes, 16); }

std::size_t device_capacity() { return number_in("HIP_STANDIN_MEMORY", 8LL << 30); }
std::size_t device_bytes_in_use() { return heap().bytes; }

void* allocate_on_device(std::size_t bytes) {
  if (bytes > device_capacity() || heap().bytes + bytes > device_capacity()) return nullptr;
  auto memory = std::make_unique<Guarded>(bytes);
  poison(memory->pages(), memory->page_bytes());
  if (heap().key >= 0) {
    pkey_mprotect(memory->pages(), memory->page_bytes(), read_write, heap().key);
  } else {
    mprotect(memory->pages(), memory->page_bytes(), PROT_NONE);
  }
  char* start = memory->tail(bytes);
  heap().allocations[start] = {std::move(memory), bytes};
  heap().bytes += bytes;
  return start;
}

bool release_on_device(void* memory) {
  const auto released = heap().allocations.extract(static_cast<char*>(memory));
  if (released) heap().bytes -= released.mapped().bytes;
  return !released.empty();
}

bool is_on_device(const void* memory, std::size_t bytes) {
  const char* start = static_cast<const char*>(memory);
  auto holder = heap().allocations.upper_bound(start);
  if (holder == heap().allocations.begin()) return false;
  --holder;
  return start + bytes <= holder->first + holder->second.bytes;
}

DeviceAccess::DeviceAccess() { set_access(true); }
DeviceAccess::~DeviceAccess() { set_access(false); }

void set_running_kernel(const char* name) { heap().running_kernel = name; }

}  // namespace standin
