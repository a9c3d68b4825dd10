#pragma once

#include <memory>

#include "model/model.h"

namespace lobatto {

/// What has changed in a linear problem, besides its loads.
struct LinearChanges {
  bool matrix = false;
  bool fixed_values = false;
};

/// The linear analysis of a model that is solved again and again, as its given fields change. Each solve starts from
/// the last, with its preconditioner. The arguments must outlive this object. Everything is collective.
class RepeatedLinearAnalysis {
 public:
  /// Starts compiling.
  RepeatedLinearAnalysis(const Case& input, const Model& model, Backend& backend);
  RepeatedLinearAnalysis(const RepeatedLinearAnalysis&) = delete;
  RepeatedLinearAnalysis& operator=(const RepeatedLinearAnalysis&) = delete;
  ~RepeatedLinearAnalysis();

  /// Zeros, laid out as its solutions are.
  Solution empty_solution() const;

  /// Throws an Error if there is none. It may then be called again, with other values of the fields.
  Solution solve(LinearChanges changes);

 private:
  struct Work;
  std::unique_ptr<Work> work_;
};

}  // namespace lobatto
