// Which cells to refine, and how often. Everything is collective.
#pragma once

#include <optional>
#include <span>

#include "run/adapt/grading.h"
#include "run/adapt/progress.h"

namespace lobatto {

/// Where the errors of the open goals arise. They are in units of what each goal allows, so all is met at a total of 1.
class ErrorMap {
 public:
  /// None if a goal that misses does not say where its error is.
  static std::optional<ErrorMap> of(std::span<const OpenGoal> goals, std::deque<StageRun>& stages);

  /// The error in the cells where the solution is rough, and that in the others.
  double rough_error() const { return rough_error_; }
  double smooth_error() const { return total_ - rough_error_; }
  /// The fraction of all cells that has half of the latter.
  double smooth_spread() const;

  enum class Among { all, rough };

  /// Marks the fewest cells that hold the bulk of the error (Doerfler, SIAM J. Numer. Anal. 33, 1996). The bulk, and
  /// the number of halvings, are those that should meet the goals at once. Each step of `restraint` marks less.
  GradedMarks mark(Among among, int restraint) const;

 private:
  ErrorMap(const Mesh& mesh, int degree, CellNumbers shares, double total, CellTable is_rough);

  struct Bulk {
    double least = 0;  ///< of a cell's share
    double cells = 0;
  };
  /// The largest of those shares whose cells are wanted, up to this fraction of their sum.
  template <class IsWanted>
  Bulk bulk(double fraction, const IsWanted& is_wanted) const;

  const Mesh* mesh_;
  int degree_;
  CellNumbers shares_;
  double total_;
  CarriedField foci_;
  CellTable is_rough_;
  double rough_error_ = 0;
};

}  // namespace lobatto
