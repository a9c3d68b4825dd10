// Terms with fields of every kind, to be run on any backend.
#pragma once

#include <memory>
#include <string>

#include "backends/backend.h"
#include "backends/check/trial_arrays.h"

namespace lobatto::test {

inline constexpr Shape all_shapes[] = {Shape::point,       Shape::line,       Shape::triangle, Shape::quadrilateral,
                                       Shape::tetrahedron, Shape::hexahedron, Shape::prism,    Shape::pyramid};

/// Like diffusion: a gradient and point data in, a gradient out, with degree + 2 points a direction unless `count` says
/// otherwise. On a point, which has no gradient, values take its place.
TermTrial square_trial(Shape shape, int degree, int count = 0);

/// Inputs and outputs of every kind, on three bases with more points than nodes and fewer, and with gaps. It has
/// degree + 2 points a direction.
TermTrial rectangular_trial(Shape shape, int degree);

/// Inputs of every kind and two nodal outputs, at so few nodes and points that a GPU gives a simplex to one thread.
TermTrial small_trial(Shape shape);

/// Like the transfers between degrees: the points are the nodes of one input and one output, which have gaps.
TermTrial transfer_trial(Shape shape, int degree);

/// A trial's term and arrays on one backend. Making it starts the compiler and does not wait.
class TrialRun {
 public:
  TrialRun(Backend& backend, const TermTrial& trial, Precision precision);

  /// Queues the work; call it once.
  void apply();
  TrialResults results() const { return arrays_.results(); }

  /// Applies the term, and expects this strategy and these results.
  void expect(const std::string& strategy, const TrialResults& reference);

 private:
  TrialArrays arrays_;
  std::shared_ptr<Term> term_;
};

/// Each output to 1e-12, or in FP32 to 1e-5, of its largest number.
void expect_agreement(const TrialResults& results, const TrialResults& reference, Precision precision);

}  // namespace lobatto::test
