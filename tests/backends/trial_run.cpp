#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "backends/choice/open_backend.h"
#include "backends/gpu/staged/tables.h"
#include "trial.h"

namespace lobatto::test {
namespace {

template <class Real>
std::vector<double> numbers_in(const std::vector<std::byte>& bytes) {
  std::vector<Real> numbers(bytes.size() / sizeof(Real));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return {numbers.begin(), numbers.end()};
}

TermArguments between(const FieldArgument& input, const FieldArgument& output) {
  TermArguments arguments;
  arguments.inputs[0] = input;
  arguments.outputs[0] = output;
  return arguments;
}

}  // namespace

TrialRun::TrialRun(Backend& backend, const Trial& trial, Precision precision)
    : backend_(&backend),
      trial_(&trial),
      precision_(precision),
      inputs_(store(trial.inputs, trial.spec.law.inputs)),
      outputs_(store(trial.outputs, trial.spec.law.outputs)) {
  TermSpec spec = trial.spec;
  spec.precision = precision;
  const FieldSpec vertices{make_basis(lagrange_element(trial.shape, 1), spec.rule)};
  const FieldSpec none;
  writer_ = backend.make_term(
      {"writing points", law_writing_points(), spec.rule, {vertices}, {none}, precision, Usage::once});
  reader_ = backend.make_term(
      {"reading points", law_reading_points(), spec.rule, {none}, {vertices}, precision, Usage::once});
  term_ = backend.make_term(std::move(spec));
}

std::vector<TrialRun::Stored> TrialRun::store(const std::vector<TrialField>& fields,
                                              const std::vector<FieldType>& types) const {
  Device& device = backend_->device();
  const Index lanes = backend_->lanes(precision_);
  const Index padded_cells = (trial_->cells + lanes - 1) / lanes * lanes;
  std::vector<Stored> all(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Stored& stored = all[i];
    stored.numbers = staged::upload(device, fields[i].numbers, precision_);
    stored.nodes = Array<int>(device, fields[i].nodes);
    stored.of_term = stored.nodal = {stored.numbers.data(), stored.nodes.data(), fields[i].exclusive_count};
    if (types[i].kind != FieldKind::point_data) continue;
    stored.at_points =
        Array<std::byte>::zeros(device, padded_cells * trial_->spec.rule.size() * point_numbers * bytes_of(precision_));
    stored.of_term = {stored.at_points.data()};
  }
  return all;
}

void TrialRun::apply_to_ranges(Term& term, TermArguments arguments) const {
  for (const auto& [first, end] : trial_->ranges) {
    arguments.first_cell = first;
    arguments.end_cell = end;
    term.apply(arguments);
  }
}

void TrialRun::apply() {
  TermArguments arguments;
  for (std::size_t i = 0; i < inputs_.size(); ++i) arguments.inputs[i] = inputs_[i].of_term;
  for (std::size_t i = 0; i < outputs_.size(); ++i) arguments.outputs[i] = outputs_[i].of_term;

  for (const Stored& input : inputs_)
    if (input.at_points.data()) apply_to_ranges(*writer_, between(input.nodal, input.of_term));
  apply_to_ranges(*term_, arguments);
  for (const Stored& output : outputs_)
    if (output.at_points.data()) apply_to_ranges(*reader_, between(output.of_term, output.nodal));
}

Results TrialRun::results() const {
  Results results;
  for (const Stored& output : outputs_) {
    const std::vector<std::byte> bytes = output.numbers.download();
    results.push_back(precision_ == Precision::fp64 ? numbers_in<double>(bytes) : numbers_in<float>(bytes));
  }
  return results;
}

void TrialRun::expect(const std::string& strategy, const Results& reference) {
  SCOPED_TRACE(trial_->spec.name + " in " + type_of(precision_));
  EXPECT_EQ(term_->strategy(), strategy);
  apply();
  expect_agreement(results(), reference, precision_);
}

Results reference_results(const Trial& trial) {
  const auto backend = open_backend("cpu/ref", Communicator::world());
  TrialRun run(*backend, trial, Precision::fp64);
  run.apply();
  return run.results();
}

void expect_agreement(const Results& results, const Results& reference, Precision precision) {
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
