#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backends/device.h"
#include "backends/jit/compiler.h"
#include "backends/term.h"
#include "base/communicator.h"

namespace lobatto {

/// One way to run terms, such as "cuda/gen".
struct Strategy {
  std::string name;
  std::function<std::unique_ptr<TermKernels>(const TermSpec&)> make;
};

/// The strategies for a term, best first.
using Chain = std::function<std::vector<Strategy>(const TermSpec&)>;

class Backend;
class BlockShapes;

/// A TermSpec with the first strategy of its backend that works on every rank.
class Term {
 public:
  const TermSpec& spec() const { return spec_; }

  /// The strategy in use. Like apply(), it is collective the first time.
  const std::string& strategy();

  /// Queues the work. The first call is collective, so make it on ranks with no cells too.
  void apply(const TermArguments& arguments);

  /// Of the strategy in use, so it may change until that is settled.
  MergingBlock merging_block(std::size_t output) const {
    return kernels_ ? kernels_->merging_block(output) : MergingBlock{};
  }

 private:
  friend class Backend;
  Term(Backend& backend, TermSpec spec, std::vector<Strategy> chain);
  void start();
  void load();
  void fall_back();

  Backend* backend_;
  TermSpec spec_;
  std::vector<Strategy> chain_;
  std::size_t chosen_ = 0;
  std::unique_ptr<TermKernels> kernels_;
  std::string failure_;
  bool ready_ = false;
};

/// A device, and the strategies that run terms on it. It must outlive its terms and arrays.
class Backend {
 public:
  struct Parts {
    std::string name;
    std::shared_ptr<Device> device;
    std::shared_ptr<Compiler> compiler;  ///< null if nothing is compiled at run time
    int vector_bytes = 0;                ///< of a CPU's packs of cells; 0 for one cell at a time
    Chain chain;
    std::shared_ptr<BlockShapes> block_shapes = nullptr;  ///< of a gen backend
    std::function<void()> release_scratch = nullptr;
  };
  Backend(Parts parts, const Communicator& communicator);

  const std::string& name() const { return parts_.name; }
  Device& device() const { return *parts_.device; }
  const Communicator& communicator() const { return communicator_; }

  BlockShapes* block_shapes() const { return parts_.block_shapes.get(); }

  /// How many cells are interleaved in point data.
  int lanes(Precision precision) const;

  /// Starts compiling. All ranks make the same terms in the same order; make many before the first is applied, and
  /// they compile side by side.
  std::shared_ptr<Term> make_term(TermSpec spec);

  /// Waits for the compiler, and settles the strategy of every new term. Collective.
  void prepare();

  /// Frees the memory that terms keep between their stages, until one needs it again.
  void release_scratch() const {
    if (parts_.release_scratch) parts_.release_scratch();
  }

  /// Announces a slower path and keeps the reason for the summary.
  void record_fallback(const std::string& reason);
  const std::vector<std::string>& fallbacks() const { return fallbacks_; }

  /// Whether operators made from now on add their cells' shares in a fixed order, as the host always does.
  void require_fixed_order(bool required) { fixed_order_ = required; }
  bool needs_ordered_sums() const { return fixed_order_ && !device().is_host(); }

  double compile_seconds() const { return parts_.compiler ? parts_.compiler->seconds() : 0; }

 private:
  Parts parts_;
  Communicator communicator_;
  std::vector<std::weak_ptr<Term>> pending_;
  std::vector<std::string> fallbacks_;
  bool fixed_order_ = false;
};

}  // namespace lobatto
