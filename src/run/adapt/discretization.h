#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "run/adapt/carry.h"
#include "run/adapt/grading.h"
#include "space/set_up_cache.h"

namespace lobatto {

/// What one pass solves: the stages at some degrees and steps, on one mesh. Copies share the mesh. All but the
/// accessors is collective, and throws on every rank.
class Discretization {
 public:
  /// The case's own mesh must outlive this object and all that are made from it.
  Discretization(const StagedCase& input, const Mesh& mesh);

  const Mesh& mesh() const { return refined_ ? refined_->adapted.mesh : *first_mesh_; }
  /// All of the case's, even those after the last that asks for an accuracy.
  const std::vector<CaseStage>& stages() const { return stages_; }

  /// How many times the degree of every stage that leaves it open can still be raised; 0 if no stage does.
  int degrees_left() const;
  /// Whether every stage leaves it open.
  bool chooses_all_degrees() const;

  Discretization at_higher_degree() const;
  Discretization with_shorter_steps(const std::deque<StageRun>& solved) const;
  /// These two take the solutions along.
  Discretization refined(GradedMarks marks, CarriedSolutions& solutions) const;
  Discretization refined_everywhere(CarriedSolutions& solutions) const;

 private:
  /// The stages and passes on one mesh share its spaces.
  struct Refined {
    explicit Refined(AdaptedMesh mesh) : adapted(std::move(mesh)), cache(adapted.mesh, SetUpCache::Extent::host) {}

    AdaptedMesh adapted;
    SetUpCache cache;
  };

  Discretization on(AdaptedMesh mesh) const;

  const Mesh* first_mesh_;
  std::shared_ptr<Refined> refined_;
  std::vector<CaseStage> stages_;
  std::vector<bool> chooses_degree_;  ///< for each stage that is adapted
};

}  // namespace lobatto
