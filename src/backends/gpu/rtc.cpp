#include "backends/gpu/rtc.h"

#include <fmt/core.h>

#include <mutex>
#include <utility>

#include "backends/jit/disk_cache.h"
#include "backends/jit/kernel_files.h"

namespace lobatto {
namespace {

/// Empty if there is none.
std::string fetch(void* program, const Entry<void*, std::size_t*>& size_of, const Entry<void*, char*>& get) {
  std::size_t size = 0;
  if (size_of(program, &size) != 0 || size == 0) return {};
  std::string bytes(size, '\0');
  return get(program, bytes.data()) == 0 ? bytes : std::string();
}

}  // namespace

RtcToolchain::RtcToolchain(const Rtc& rtc, std::vector<std::string> options) : rtc_(rtc), options_(std::move(options)) {
  options_.insert(options_.end(), {"-std=c++17", "-DLOBATTO_GPU"});
}

// The library's file tells versions apart; hiprtcVersion does not.
std::string RtcToolchain::identity() const { return identity_of(rtc_.library.file(), options_); }

std::string RtcToolchain::compile(const std::string& source) const {
  std::vector<const char*> names, texts, options(options_.size());
  for (const KernelFile& file : included_files(source)) {
    names.push_back(file.name);
    texts.push_back(file.text);
  }
  for (std::size_t i = 0; i < options.size(); ++i) options[i] = options_[i].c_str();

  static std::mutex mutex;
  std::unique_lock lock(mutex, std::defer_lock);
  if (!rtc_.is_thread_safe) lock.lock();
  void* program = nullptr;
  if (const int status = rtc_.create(&program, source.c_str(), "kernel.cu", static_cast<int>(names.size()),
                                     texts.data(), names.data()))
    throw KernelFailure(fmt::format("{} failed with status {}", rtc_.create.name, status));
  const int status = rtc_.compile(program, static_cast<int>(options.size()), options.data());
  std::string binary = status == 0 ? fetch(program, rtc_.binary_size, rtc_.binary) : "";
  std::string log = fetch(program, rtc_.log_size, rtc_.log);
  rtc_.destroy(&program);
  if (!binary.empty()) return binary;
  std::erase(log, '\0');
  throw KernelFailure(fmt::format("{} failed with status {}: {}", rtc_.compile.name, status, first_error(log)));
}

}  // namespace lobatto
