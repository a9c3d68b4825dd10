#include "backends/cpu/host_device.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <new>
#include <stdexcept>

namespace lobatto {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

class HostDevice final : public Device {
 public:
  bool is_host() const override { return true; }

  std::string name() const override {
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);)
      if (line.starts_with("model name") && line.find(": ") != std::string::npos)
        return line.substr(line.find(": ") + 2);
    return "CPU";
  }

  void* allocate(std::size_t bytes) override {
    if (bytes == 0) return nullptr;
    const bool large = bytes >= 2 * huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, large ? huge_page : cache_line, bytes) != 0) throw std::bad_alloc();
    if (large) madvise(memory, bytes, MADV_HUGEPAGE);  // gathers would otherwise miss the TLB
    return memory;
  }
  void release(void* memory, std::size_t /*bytes*/) noexcept override { std::free(memory); }
  std::size_t peak_bytes() const override { return 0; }

  void upload(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void zero(void* memory, std::size_t bytes) override {
    if (bytes > 0) std::memset(memory, 0, bytes);
  }
  void synchronize() override {}

  void* allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  void release_pinned(void* memory) noexcept override { std::free(memory); }
  void mark() override {}
  void wait_for_mark() override {}

  void concurrently(int count, const std::function<void(int)>& queue) override {
    for (int i = 0; i < count; ++i) queue(i);
  }

 private:
  void launch_loop(int /*kind*/, Index /*count*/, const void* /*body*/, double* /*totals*/) override {
    throw std::logic_error("the host runs its loops in place");
  }
  double* pinned_totals() override { return totals_.data(); }

  std::array<double, max_sums> totals_{};
};

}  // namespace

std::shared_ptr<Device> make_host_device() { return std::make_shared<HostDevice>(); }

}  // namespace lobatto
