#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "run/adapt/discretization.h"
#include "run/adapt/progress.h"

namespace lobatto {

/// Tiny cells magnify round-off and the error of the solver, so the passes after a very accurate one may get worse.
/// This keeps what it takes to go back to that one. Nothing here is collective, and every rank comes to the same.
class BestPass {
 public:
  struct Start {
    Discretization discretization;
    Progress progress;  ///< before the pass
    Move move;
  };

  /// For each pass, once its errors are known.
  void see(const Progress& progress, Start start);

  /// Whether the passes should end with the best one, since they keep getting worse, or since this one is the last and
  /// is clearly worse.
  bool is_better_end(bool is_last) const;
  Start take() { return *std::move(start_); }

 private:
  struct Result {
    std::vector<double> values, errors;
  };

  /// If not, the later pass has found something that the best one has missed.
  bool agrees_with(const std::vector<Goal>& goals) const;

  std::optional<Start> start_;
  std::vector<Result> results_;  ///< for each goal
  double least_miss_ = 0, last_miss_ = 0;
  int setbacks_ = 0;  ///< in a row
};

}  // namespace lobatto
