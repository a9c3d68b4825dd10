#pragma once

#include "backends/check/trial_arrays.h"

namespace lobatto {

/// Whether the host can run the law on any numbers. One with parameters may point into device memory, and take its
/// data for indices.
bool takes_any_numbers(const LawHandle& law);

/// The term with a Mixture (kernels/laws/mixture.h) of the same fields in place of its law.
TermSpec with_mixture_law(TermSpec spec);

/// A term's trial, and what the plain reference gives for it. The law must take any numbers.
class ReferenceComparison {
 public:
  explicit ReferenceComparison(const TermSpec& spec);

  /// False if random numbers are outside the law's domain, so that the comparison would mean nothing.
  bool is_finite() const;

  /// Applies the term on the device, and returns the largest difference from the reference. It is relative to the
  /// output's largest number, plus how far that entry moves with the inputs: random cells may be nearly flat.
  double difference(Device& device, int lanes, const std::function<void(const TermArguments&)>& term) const;

  /// More than rounding can explain.
  static double tolerance(Precision precision) { return precision == Precision::fp64 ? 1e-10 : 1e-4; }

 private:
  TermTrial trial_;
  TrialResults reference_;
  TrialResults scales_;
};

}  // namespace lobatto
