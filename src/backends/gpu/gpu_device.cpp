#include "backends/gpu/gpu_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <map>
#include <optional>
#include <utility>

#include "backends/gpu/cuda.h"
#include "backends/gpu/driver.h"
#include "backends/gpu/gpu_memory.h"
#include "backends/gpu/hip.h"
#include "backends/gpu/loops.h"
#include "backends/gpu/message_path.h"
#include "backends/gpu/spare_blocks.h"
#include "base/error.h"
#include "base/large_vector.h"
#include "base/node.h"
#include "base/text.h"

namespace lobatto {
namespace {

/// More than this must be asked for.
constexpr int usual_shared_bytes = 48 * 1024;

constexpr std::size_t relay_bytes = std::size_t{4} << 20;

struct Destroy {
  Entry<void*> entry;
  void operator()(void* handle) const { entry(handle); }
};
using Handle = std::unique_ptr<void, Destroy>;

class DriverDevice final : public GpuDevice {
 public:
  DriverDevice(Driver driver, GpuInfo info, std::unique_ptr<Toolchain> toolchain, const Communicator& communicator)
      : driver_(std::move(driver)), info_(std::move(info)), compiler_(std::move(toolchain), communicator) {
    communicator.together([this] { create_resources(); });
    if (communicator.size() > 1) sends_from_device_ = choose_device_messages(*this, communicator);
    loops_.emplace(*this);  // after the trial, which may end the process under the compilers
  }
  ~DriverDevice() override {
    wait_for_all_streams();
    loops_.reset();
  }

  bool is_host() const override { return false; }
  std::string name() const override { return info_.name; }
  const GpuInfo& info() const override { return info_; }
  Compiler& compiler() override { return compiler_; }
  bool sends_from_device() const override { return sends_from_device_; }
  int stream_slot() const override { return slot_; }
  void* native_stream() const override { return streams_[slot_].get(); }
  std::size_t peak_bytes() const override { return peak_bytes_; }

  GpuMemory memory() {
    spare_.trim_to(0);
    std::size_t free = 0, total = 0;
    call(driver_.free_and_total_bytes, &free, &total);
    return {info_.address, free, held_bytes_};
  }

  void* allocate(std::size_t bytes) override {
    if (bytes == 0) return nullptr;
    void* memory = spare_.take(bytes);
    if (!memory) memory = allocate_anew(bytes);
    held_bytes_ += bytes;
    peak_bytes_ = std::max(peak_bytes_, held_bytes_);
    return memory;
  }
  void release(void* memory, std::size_t bytes) noexcept override {
    if (!memory) return;
    wait_for_all_streams();
    spare_.keep(memory, bytes);
    held_bytes_ -= bytes;
  }

  void* allocate_pinned(std::size_t bytes) override {
    if (bytes == 0) return nullptr;
    void* memory = nullptr;
    const int status = driver_.allocate_pinned(&memory, bytes, driver_.pinned_flags);
    if (status == Driver::out_of_memory) throw std::bad_alloc();
    check(status, driver_.allocate_pinned);
    return memory;
  }
  void release_pinned(void* memory) noexcept override {
    if (!memory) return;
    wait_for_all_streams();
    driver_.release_pinned(memory);
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    if (is_worth_relaying(bytes))
      relay_up(static_cast<char*>(to), static_cast<const char*>(from), bytes);
    else
      call(driver_.upload, to, from, bytes, native_stream());
    synchronize();
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    if (is_worth_relaying(bytes)) return relay_down(static_cast<char*>(to), static_cast<const char*>(from), bytes);
    call(driver_.download, to, from, bytes, native_stream());
    synchronize();
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0 && to != from) call(driver_.copy, to, from, bytes, native_stream());
  }
  void zero(void* memory, std::size_t bytes) override {
    if (bytes > 0) call(driver_.fill, memory, 0, bytes, native_stream());
  }

  void synchronize() override { call(driver_.wait_for_stream, native_stream()); }
  void mark() override { call(driver_.record_event, mark_.get(), native_stream()); }
  void wait_for_mark() override { call(driver_.wait_for_event, mark_.get()); }

  void concurrently(int count, const std::function<void(int)>& queue) override {
    if (count <= 1 || forked_) {
      for (int i = 0; i < count; ++i) queue(i);
      return;
    }
    const int slots = std::min(count, stream_slots);
    fork(slots);
    try {
      for (int i = 0; i < count; ++i) {
        slot_ = i % slots;
        queue(i);
      }
    } catch (...) {
      join(slots);
      throw;
    }
    join(slots);
  }

  GpuKernel load(const Build& build, const std::string& name, int threads, int shared_bytes) override {
    void* function = nullptr;
    call<KernelFailure>(driver_.find_function, &function, module_of(build), name.c_str());
    int most_threads = 0, static_bytes = 0;
    call<KernelFailure>(driver_.function_attribute, &most_threads, Driver::function_max_threads, function);
    call<KernelFailure>(driver_.function_attribute, &static_bytes, Driver::function_static_shared_bytes, function);
    most_threads = std::min(most_threads, info_.max_threads);
    if (threads > most_threads)
      throw KernelFailure(fmt::format("{} needs {} threads in a block, and can have {}", name, threads, most_threads));
    if (static_bytes + shared_bytes > info_.max_shared_bytes)
      throw KernelFailure(fmt::format("{} needs {} bytes of shared memory in a block, and can have {}", name,
                                      static_bytes + shared_bytes, info_.max_shared_bytes));
    if (static_bytes + shared_bytes > usual_shared_bytes)
      if (const int status = driver_.permit_shared(function, info_.max_shared_bytes - static_bytes))
        throw KernelFailure(fmt::format("{} was refused its shared memory: {}", name, driver_.explain(status)));
    return {function, threads, shared_bytes};
  }

  void launch(const GpuKernel& kernel, int blocks, std::initializer_list<const void*> arguments) override {
    if (blocks == 0) return;
    call<KernelFailure>(driver_.launch, kernel.function, blocks, 1, 1, kernel.threads, 1, 1, kernel.shared_bytes,
                        native_stream(), const_cast<void**>(arguments.begin()), nullptr);
  }

 private:
  void launch_loop(int kind, Index count, const void* body, double* totals) override {
    loops_->launch(kind, count, body, totals);
  }
  double* pinned_totals() override { return static_cast<double*>(totals_.get()); }

  void* allocate_anew(std::size_t bytes) {
    spare_.trim_to(peak_bytes_ - std::min(peak_bytes_, held_bytes_ + bytes));  // so that they never raise the peak
    void* memory = nullptr;
    int status = driver_.allocate(&memory, bytes);
    if (status == Driver::out_of_memory) {
      spare_.trim_to(0);
      status = driver_.allocate(&memory, bytes);
    }
    if (status == Driver::out_of_memory) throw exhausted(bytes);
    check(status, driver_.allocate);
    return memory;
  }

  /// The driver copies ordinary memory through pinned memory on one thread, at a tenth of the bus's speed. So large
  /// arrays pass through two pinned buffers of our own: all threads work on one while the other is on the bus.
  static bool is_worth_relaying(std::size_t bytes) { return bytes >= relay_bytes && thread_count() > 2; }

  /// For the piece of an array that starts here.
  char* relay_buffer(std::size_t start) {
    if (!relay_) relay_ = {allocate_pinned(2 * relay_bytes), Destroy{driver_.release_pinned}};
    return static_cast<char*>(relay_.get()) + start % (2 * relay_bytes);
  }
  void relay_up(char* to, const char* from, std::size_t bytes) {
    for (std::size_t start = 0; start < bytes; start += relay_bytes) {
      const std::size_t piece = std::min(relay_bytes, bytes - start);
      copy_bytes(relay_buffer(start), from + start, piece);
      synchronize();
      call(driver_.upload, to + start, relay_buffer(start), piece, native_stream());
    }
  }
  void relay_down(char* to, const char* from, std::size_t bytes) {
    const auto piece = [&](std::size_t start) { return std::min(relay_bytes, bytes - start); };
    const auto fetch = [&](std::size_t start) {
      if (start < bytes) call(driver_.download, relay_buffer(start), from + start, piece(start), native_stream());
    };
    fetch(0);
    for (std::size_t start = 0; start < bytes; start += relay_bytes) {
      synchronize();
      fetch(start + relay_bytes);
      copy_bytes(to + start, relay_buffer(start), piece(start));
    }
  }

  template <class Failure = std::runtime_error>
  void check(int status, const Symbol& entry) const {
    if (status == 0) return;
    if (status == Driver::out_of_memory) throw exhausted(0);
    throw Failure(fmt::format("{} failed: {}", entry.name, driver_.explain(status)));
  }
  template <class Failure = std::runtime_error, class... Parameters, class... Arguments>
  void call(const Entry<Parameters...>& entry, Arguments... arguments) const {
    check<Failure>(entry(arguments...), entry);
  }

  Error exhausted(std::size_t wanted) const {
    std::size_t free = 0, total = 0;
    driver_.free_and_total_bytes(&free, &total);
    const auto mib = [](std::size_t bytes) { return bytes >> 20U; };
    const std::string request = wanted > 0 ? fmt::format("cannot get {} MiB more; ", mib(wanted) + 1) : "";
    return resource_error(fmt::format("out of GPU memory on {}: {}this rank holds {} MiB, and {} of {} MiB are free",
                                      info_.name, request, mib(held_bytes_), mib(free), mib(total)),
                          "Use more GPUs, a coarser mesh or a lower degree.");
  }

  Handle create(const Entry<void**, unsigned>& entry, unsigned flags, const Entry<void*>& destroy) const {
    void* handle = nullptr;
    call(entry, &handle, flags);
    return {handle, Destroy{destroy}};
  }
  void create_resources() {
    const auto event = [this] { return create(driver_.create_event, Driver::untimed_event, driver_.destroy_event); };
    for (int slot = 0; slot < stream_slots; ++slot) {
      streams_[slot] = create(driver_.create_stream, Driver::non_blocking_stream, driver_.destroy_stream);
      events_[slot] = event();
    }
    mark_ = event();
    totals_ = {allocate_pinned(max_sums * sizeof(double)), Destroy{driver_.release_pinned}};
  }

  void* module_of(const Build& build) {
    if (build.failure) throw KernelFailure(*build.failure);
    if (build.binary.empty()) throw std::logic_error("a kernel was loaded before its compiler had finished");
    Handle& module = modules_[build.key];
    if (!module) {
      void* loaded = nullptr;
      call<KernelFailure>(driver_.load_module, &loaded, build.binary.data());
      module = {loaded, Destroy{driver_.unload_module}};
    }
    return module.get();
  }

  void fork(int slots) {
    call(driver_.record_event, events_[0].get(), streams_[0].get());
    for (int slot = 1; slot < slots; ++slot) call(driver_.make_stream_wait, streams_[slot].get(), events_[0].get(), 0);
    forked_ = true;
  }
  void join(int slots) {
    forked_ = false;
    slot_ = 0;
    for (int slot = 1; slot < slots; ++slot) {
      call(driver_.record_event, events_[slot].get(), streams_[slot].get());
      call(driver_.make_stream_wait, streams_[0].get(), events_[slot].get(), 0);
    }
  }

  /// A failure stays with the device, and the next call that may throw reports it.
  void wait_for_all_streams() const noexcept {
    for (int slot = 0; slot < (forked_ ? stream_slots : 1); ++slot) driver_.wait_for_stream(streams_[slot].get());
  }

  Driver driver_;
  GpuInfo info_;
  Compiler compiler_;
  std::array<Handle, stream_slots> streams_;
  std::array<Handle, stream_slots> events_;
  Handle mark_;
  Handle totals_;
  Handle relay_;
  std::map<std::string, Handle> modules_;
  SpareBlocks spare_{[this](void* memory) { driver_.release(memory); }};
  std::optional<GpuLoops> loops_;
  int slot_ = 0;
  bool forked_ = false;
  bool sends_from_device_ = false;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

Driver driver_of(Vendor vendor) {
  return vendor == Vendor::cuda ? cuda::driver(cuda::driver_library()) : hip::driver(hip::driver_library());
}

/// Those of the variables that hide GPUs that are set, as " with NAME='VALUE'".
std::string visibility_settings() {
  std::string text;
  for (const char* name : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"})
    if (const char* value = std::getenv(name))
      text += fmt::format(" {} {}={}", text.empty() ? "with" : "and", name, in_quotes(value));
  return text;
}

/// At least 1.
int visible_devices(const Driver& driver) {
  int count = 0;
  int status = driver.initialise(0);
  if (status == 0) status = driver.count_devices(&count);
  if (status == 0 && count > 0) return count;
  throw Absence(fmt::format("the driver finds no GPU{} ({}from {})", visibility_settings(),
                            status == 0 ? "" : driver.explain(status) + ", ", driver.library));
}

}  // namespace

GpuMemory memory_of_gpu(Device& device) { return dynamic_cast<DriverDevice&>(device).memory(); }

bool start_gpu(Vendor vendor, int place) {
  try {
    const Driver driver = driver_of(vendor);
    const int device = place % visible_devices(driver);
    auto toolchain = std::async(std::launch::async | std::launch::deferred, driver.toolchain, device);
    driver.select(device);
    return toolchain.get() != nullptr;
  } catch (const Absence&) {
    return false;
  }
}

std::vector<GpuInfo> visible_gpus(Vendor vendor) {
  try {
    const Driver driver = driver_of(vendor);
    std::vector<GpuInfo> gpus(visible_devices(driver));
    for (int device = 0; device < std::ssize(gpus); ++device) gpus[device] = driver.describe(device);
    return gpus;
  } catch (const Absence&) {
    return {};
  }
}

GpuRuntime gpu_runtime(Vendor vendor) {
  GpuRuntime runtime;
  runtime.is_installed = true;
  try {
    const Driver driver = driver_of(vendor);
    runtime.library = driver.library;
    visible_devices(driver);
    driver.toolchain(0);
  } catch (const NotInstalled& absence) {
    runtime.is_installed = !runtime.library.empty();  // then it is the compiler that is missing
    runtime.absence = absence.what();
  } catch (const Absence& absence) {
    runtime.absence = absence.what();
  }
  return runtime;
}

std::string gpu_absence(Vendor vendor) { return gpu_runtime(vendor).absence; }

std::unique_ptr<GpuDevice> open_gpu(Vendor vendor, const Communicator& communicator) {
  const int place = rank_on_node(communicator);
  Driver driver;
  GpuInfo info;
  std::unique_ptr<Toolchain> toolchain;
  communicator.together([&] {
    try {
      driver = driver_of(vendor);
      const int device = place % visible_devices(driver);
      info = driver.describe(device);
      toolchain = driver.toolchain(device);
      driver.select(device);
    } catch (const Absence& absence) {
      throw resource_error(fmt::format("rank {} cannot use a GPU: {}", communicator.rank(), absence.what()),
                           "Check which GPUs the job was given, or run with --backend cpu.");
    }
  });
  return std::make_unique<DriverDevice>(std::move(driver), std::move(info), std::move(toolchain), communicator);
}

}  // namespace lobatto
