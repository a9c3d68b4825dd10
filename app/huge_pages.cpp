// The program asks for huge pages under its large arrays. Linux then maps and clears them in a fraction of the time.
// The library leaves that choice to the program that links it.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#ifndef __SANITIZE_ADDRESS__  // which has an operator new of its own

void* operator new(std::size_t bytes) {
  constexpr std::size_t page = 4096, least = std::size_t{4} << 20;  // so that it holds a whole huge page
  void* memory = std::malloc(bytes > 0 ? bytes : 1);
  if (memory == nullptr) throw std::bad_alloc();
  if (bytes >= least) {
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % page;
    madvise(static_cast<char*>(memory) - lead, lead + bytes, MADV_HUGEPAGE);
  }
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

#endif
