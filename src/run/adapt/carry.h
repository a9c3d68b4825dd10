// Solutions on their way from one pass to the next.
#pragma once

#include <span>
#include <vector>

#include "mesh/adapt/adapt.h"
#include "run/stage/stage_run.h"

namespace lobatto {

/// The solutions, or the modes, of a pass's stages. They follow the cells, so the next pass can start from them.
class CarriedSolutions {
 public:
  CarriedSolutions() = default;
  /// Leaves out those of analyses that have no use for a guess. Collective.
  explicit CarriedSolutions(std::deque<StageRun>& stages);

  /// For refinement to replace. Any that it appends must be taken off again.
  std::vector<CarriedField>& fields() { return fields_; }

  /// Makes them the guesses of a stage on the mesh that they are now on.
  void hand_to(StageRun& run, std::size_t stage);

 private:
  struct Origin {
    std::size_t stage;
    bool is_on_edges;
  };

  std::vector<CarriedField> fields_;
  std::vector<Origin> origins_;
};

/// Whether a solve of this case can start from an earlier pass.
bool takes_guesses(const Case& input);

}  // namespace lobatto
