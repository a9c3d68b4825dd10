#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "backends/gpu/gpu_device.h"
#include "backends/term.h"

namespace lobatto {

/// How the fused tensor kernels are laid over one architecture: as `lobatto bench --tune` measured on this machine,
/// else as we measured, else by rule.
class BlockShapes {
 public:
  /// Collective.
  BlockShapes(GpuInfo gpu, const Communicator& communicator);

  BlockShape choose(const TermSpec& spec) const;

  /// The shapes that are worth timing; the present choice is the first.
  std::vector<BlockShape> candidates(const TermSpec& spec) const;

  /// Keeps the shape for later runs too, and returns its line of the table. Collective.
  std::string record(const TermSpec& spec, const BlockShape& shape);

  int threads(const TermSpec& spec, const BlockShape& shape) const;

  /// Whether two threads share each line at the law, as they do if each half of the block has enough whole warps.
  bool halves_lines(const TermSpec& spec, const BlockShape& shape) const;

 private:
  using Table = std::map<std::string, BlockShape>;

  /// With as many resident blocks as fit when a thread gets that share of the registers that it wants.
  BlockShape with_residents(const TermSpec& spec, BlockShape shape, double register_share) const;
  void add_candidates(const TermSpec& spec, const BlockShape& way, std::vector<BlockShape>& shapes) const;
  /// For NVIDIA's cards.
  BlockShape rule_of_thumb(const TermSpec& spec) const;
  /// For AMD's, whose shared memory is scarce: the shape that keeps the most lanes of a compute unit at the law.
  BlockShape by_occupancy(const TermSpec& spec) const;
  double busy_lanes(const TermSpec& spec, const BlockShape& shape) const;
  std::string cache_key() const;

  GpuInfo gpu_;
  Communicator communicator_;
  Table ours_;
  Table tuned_;
};

/// The table that we measured for an architecture, in the lines that record() returns; empty if we have none.
std::string_view measured_block_shapes(std::string_view architecture);

}  // namespace lobatto
