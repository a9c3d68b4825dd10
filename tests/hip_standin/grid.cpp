#include "hip_standin/grid.h"

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <random>
#include <vector>

#include "hip_standin/memory.h"

namespace standin {
namespace {

using boost::context::detail::fcontext_t;
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

constexpr std::size_t stack_bytes = std::size_t{512} * 1024;

/// The numbers below `size`, upwards or downwards from a random one.
class Order {
 public:
  Order() = default;
  Order(unsigned size, std::minstd_rand& random)
      : size_(size), left_(size), next_(random() % size), step_(random() % 2 == 0 ? 1 : size - 1) {}

  bool done() const { return left_ == 0; }
  unsigned take() {
    --left_;
    next_ += step_;
    if (next_ >= size_) next_ -= size_;
    return next_;
  }

 private:
  unsigned size_ = 0, left_ = 0, next_ = 0, step_ = 0;
};

/// Runs the threads of a block on fibres. A fibre takes thread after thread until one stops at a barrier, so a kernel
/// without barriers needs one fibre. As on a GPU, barriers do not wait for threads that have returned.
class Scheduler {
 public:
  static Scheduler& instance() {
    static Scheduler& scheduler = *new Scheduler;  // never destroyed: work may be waited for as the program exits
    return scheduler;
  }

  void run(const Kernel& kernel, const Grid& grid, void* const* arguments) {
    kernel_ = &kernel;
    arguments_ = arguments;
    *kernel.running = {.thread = {},
                       .block = {},
                       .block_size = {grid.threads, 1, 1},
                       .grid_size = {grid.blocks, 1, 1},
                       .shared = shared_.tail(grid.shared_bytes),
                       .barrier = stop_at_barrier,
                       .wait_for_wavefront = stop_for_wavefront};
    for (Order blocks(grid.blocks, random_); !blocks.done();) {
      kernel.running->block.x = blocks.take();
      poison(kernel.running->shared, grid.shared_bytes);
      run_block(grid.threads);
    }
  }

 private:
  struct Stopped {
    fcontext_t fibre;
    unsigned thread;
  };

  void run_block(unsigned threads) {
    unstarted_ = Order(threads, random_);
    for (std::size_t fibre = 0; !unstarted_.done(); ++fibre) resume(new_fibre(fibre));
    for (finish_wavefronts(); !stopped_.empty(); finish_wavefronts()) release(stopped_);
  }

  /// Takes each wavefront through its matrix instructions to the next barrier. These use all lanes, active or not.
  void finish_wavefronts() {
    for (std::vector<Stopped>& lanes : waiting_) {
      while (lanes.size() == wavefront) release(lanes);
      if (lanes.empty()) continue;
      std::fputs("HIP stand-in: only some lanes of a wavefront reach a matrix instruction\n", stderr);
      std::abort();
    }
  }

  void release(std::vector<Stopped>& threads) {
    released_.swap(threads);
    threads.clear();
    for (Order order(released_.size(), random_); !order.done();) {
      const Stopped& next = released_[order.take()];
      kernel_->running->thread.x = next.thread;
      resume(next.fibre);
    }
  }

  fcontext_t new_fibre(std::size_t number) {
    if (number == stacks_.size()) stacks_.emplace_back(stack_bytes);
    const std::size_t stagger = number % 64 * 64;  // or all the stacks would compete for the same sets of the cache
    return make_fcontext(stacks_[number].tail(stagger), stack_bytes - stagger, run_threads);
  }

  /// A fibre that stops sends back the list that it waits in; one that has finished sends null.
  void resume(fcontext_t fibre) {
    const transfer_t back = jump_fcontext(fibre, nullptr);
    if (back.data) static_cast<std::vector<Stopped>*>(back.data)->push_back({back.fctx, kernel_->running->thread.x});
  }

  static void run_threads(transfer_t from) {
    Scheduler& self = instance();
    self.home_ = from.fctx;
    while (!self.unstarted_.done()) {
      self.kernel_->running->thread.x = self.unstarted_.take();
      self.kernel_->run(self.arguments_);
    }
    jump_fcontext(self.home_, nullptr);
  }

  static void stop_at_barrier() {
    Scheduler& self = instance();
    self.home_ = jump_fcontext(self.home_, &self.stopped_).fctx;
  }

  static void stop_for_wavefront() {
    Scheduler& self = instance();
    self.home_ = jump_fcontext(self.home_, &self.waiting_[self.kernel_->running->thread.x / wavefront]).fctx;
  }

  const Kernel* kernel_ = nullptr;
  void* const* arguments_ = nullptr;
  fcontext_t home_ = nullptr;
  Order unstarted_;
  std::vector<Stopped> stopped_, released_;
  std::array<std::vector<Stopped>, 1024 / wavefront> waiting_;
  std::deque<Guarded> stacks_;
  Guarded shared_{max_shared_bytes};
  std::minstd_rand random_;
};

}  // namespace

void run_grid(const Kernel& kernel, const Grid& grid, void* const* arguments) {
  Scheduler::instance().run(kernel, grid, arguments);
}

}  // namespace standin
