#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "base/type_name.h"
#include "kernels/base.h"

namespace lobatto {

using kernels::Index;

/// A loop body that some part of this program hands to a Device.
struct LoopKind {
  std::string type;
  std::string header;
  int sums = 0;  ///< 0 for a plain loop
};

/// Complete before main starts, so that a GPU can compile all its loops at once.
std::vector<LoopKind>& loop_kinds();

/// A rank's memory and processor for vectors and operators: its GPU, or the host itself. Work is queued in order.
///
/// A loop body is a plain struct in kernels/ with `static constexpr const char* header`, the file that defines it.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual bool is_host() const = 0;
  virtual std::string name() const = 0;
  /// Whether MPI may be handed the device's own memory: see gpu/message_path.h.
  virtual bool sends_from_device() const { return is_host(); }

  /// Throws an Error when memory runs out. No bytes give a null pointer.
  virtual void* allocate(std::size_t bytes) = 0;
  /// Work that is still queued may use the memory.
  virtual void release(void* memory, std::size_t bytes) noexcept = 0;
  /// The most that was allocated at any one time; 0 on the host.
  virtual std::size_t peak_bytes() const = 0;

  /// The host's side of these two may be reused, or read, on return.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void synchronize() = 0;

  /// Host memory that loop bodies may read and write too. Messages pass through it.
  virtual void* allocate_pinned(std::size_t bytes) = 0;
  virtual void release_pinned(void* memory) noexcept = 0;
  /// wait_for_mark() returns once the work queued before the last mark() is done; later work may still be running.
  virtual void mark() = 0;
  virtual void wait_for_mark() = 0;

  /// Calls queue(0) to queue(count - 1). What they queue may run side by side, after earlier work and before later.
  virtual void concurrently(int count, const std::function<void(int)>& queue) = 0;

  /// body(i) for i in [0, count), in any order.
  template <class Body>
  void for_each(Index count, const Body& body) {
    if (!is_host()) return launch_loop(kind_of<Body, 0>, count, &body, nullptr);
    const Body local = body;  // the compiler can see that nothing overwrites this copy
    for (Index i = 0; i < count; ++i) local(i);
  }

  /// body(i, sums) for i in [0, count), where the body adds to Body::sums doubles. Their totals over this rank go to
  /// `totals`, in device or pinned memory. The order of the additions depends on `count` alone.
  template <class Body>
  void sum_into(Index count, const Body& body, double* totals) {
    if (!is_host()) return launch_loop(kind_of<Body, Body::sums>, count, &body, totals);
    constexpr int chains = 4;  // hides the latency of an addition
    const Body local = body;
    double partial[chains][Body::sums] = {};
    Index i = 0;
    for (; i + chains <= count; i += chains)
      for (int chain = 0; chain < chains; ++chain) local(i + chain, partial[chain]);
    for (; i < count; ++i) local(i, partial[0]);
    for (int k = 0; k < Body::sums; ++k) totals[k] = (partial[0][k] + partial[1][k]) + (partial[2][k] + partial[3][k]);
  }

  /// As sum_into, and waits for the totals.
  template <class Body>
  std::array<double, Body::sums> sum(Index count, const Body& body) {
    static_assert(Body::sums <= max_sums);
    std::array<double, Body::sums> totals{};
    double* place = pinned_totals();
    sum_into(count, body, place);
    synchronize();
    for (int k = 0; k < Body::sums; ++k) totals[k] = place[k];
    return totals;
  }

  static constexpr int max_sums = 8;

 protected:
  /// Queues loop_kinds()[kind] with a copy of `body`. Sums are written even when `count` is 0.
  virtual void launch_loop(int kind, Index count, const void* body, double* totals) = 0;
  /// Room for max_sums doubles.
  virtual double* pinned_totals() = 0;

 private:
  static int enrol(LoopKind kind);

  template <class Body, int sums>
  static inline const int kind_of = enrol({type_name<Body>(), Body::header, sums});
};

}  // namespace lobatto
