#pragma once

#include <deque>
#include <optional>

#include "run/adapt/discretization.h"
#include "run/adapt/marking.h"

namespace lobatto {

struct NextPass {
  Move move;
  Discretization discretization;
  CarriedSolutions guesses;
};

/// Chooses between a higher degree and a finer mesh, for one solved pass. Everything is collective.
class Planner {
 public:
  /// `room` is the factor by which the unknowns may grow. All must outlive this.
  Planner(const Discretization& present, std::deque<StageRun>& solved, const Move& last_move, double room)
      : present_(&present), solved_(&solved), last_move_(last_move), room_(room) {}

  NextPass shorter_steps() const;

  /// The cheapest pass that is finer everywhere, for goals that seem to be met. None if a degree is named, or does not
  /// fit.
  std::optional<NextPass> confirming_pass() const;
  bool fits_higher_degree() const { return growth_by_degree() <= room_; }

  /// None if nothing fits, or if the cells cannot be made any smaller.
  std::optional<NextPass> local_pass(std::span<const OpenGoal> goals) const;
  std::optional<NextPass> uniform_pass(std::span<const OpenGoal> goals) const;

 private:
  double growth_by_degree() const;
  /// `spare` degrees are kept for confirming passes.
  bool can_raise_degree(int spare) const { return present_->degrees_left() > spare && fits_higher_degree(); }
  /// Whether the last pass has raised the degree, and has gained no more than one does at a singularity.
  bool has_degree_disappointed(std::span<const OpenGoal> goals) const;
  NextPass higher_degree() const;
  std::optional<NextPass> refine_within(const ErrorMap& errors, ErrorMap::Among among, double room) const;

  const Discretization* present_;
  std::deque<StageRun>* solved_;
  Move last_move_;
  double room_;
};

}  // namespace lobatto
