#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "operators/form.h"

namespace lobatto {

/// A sub-operator with a backend's kernels for it, in one precision.
template <class Real>
class BoundTerm {
 public:
  /// Starts compiling.
  BoundTerm(Backend& backend, SubOperator part, Usage usage);

  const SubOperator& part() const { return part_; }
  Term& term() const { return *term_; }

  /// Settles the kernels and fetches the passive data, the first time. Collective.
  void prepare();

  /// For all cells, with the passive fields in place, and these as the active ones.
  TermArguments arguments(const Real* input, Real* output, int exclusive_count) const;

 private:
  SubOperator part_;
  std::shared_ptr<Term> term_;
  TermArguments arguments_;
  std::vector<std::shared_ptr<Array<Real>>> held_;
  bool prepared_ = false;
};

/// Calls queue(i) for `count` terms. Those that run once take turns, since each stream would need scratch of its own.
void queue_terms(Device& device, Usage usage, int count, const std::function<void(int)>& queue);

/// The point data that a sub-operator with no active input writes; its law's one output has no binding of its own.
std::shared_ptr<StoredData> data_from_term(Backend& backend, SubOperator part);

/// The same, for data that are refreshed often: the term keeps its inputs, and writes in place.
std::shared_ptr<StoredData> changing_data_from_term(Backend& backend, SubOperator part, Usage usage);

}  // namespace lobatto
