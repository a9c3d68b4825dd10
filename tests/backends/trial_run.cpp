#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "trial.h"

namespace lobatto::test {

TrialRun::TrialRun(Backend& backend, const TermTrial& trial, Precision precision)
    : arrays_(backend.device(), trial, precision, backend.lanes(precision)) {
  TermSpec spec = trial.spec;
  spec.precision = precision;
  term_ = backend.make_term(std::move(spec));
}

void TrialRun::apply() {
  arrays_.apply([&](const TermArguments& arguments) { term_->apply(arguments); });
}

void TrialRun::expect(const std::string& strategy, const TrialResults& reference) {
  const TermSpec& spec = term_->spec();
  SCOPED_TRACE(spec.name + " in " + type_of(spec.precision));
  EXPECT_EQ(term_->strategy(), strategy);
  apply();
  expect_agreement(results(), reference, spec.precision);
}

void expect_agreement(const TrialResults& results, const TrialResults& reference, Precision precision) {
  ASSERT_EQ(results.size(), reference.size());
  for (std::size_t output = 0; output < results.size(); ++output) {
    ASSERT_EQ(results[output].size(), reference[output].size());
    double largest = 0;
    double error = 0;
    for (std::size_t i = 0; i < results[output].size(); ++i) {
      largest = std::max(largest, std::abs(reference[output][i]));
      const double difference = std::abs(results[output][i] - reference[output][i]);
      if (difference > error || std::isnan(difference)) error = difference;
    }
    EXPECT_LT(error / largest, precision == Precision::fp64 ? 1e-12 : 1e-5) << "output " << output;
  }
}

}  // namespace lobatto::test
