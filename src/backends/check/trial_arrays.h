#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "backends/array.h"
#include "backends/check/trial.h"

namespace lobatto {

/// The numbers of each output, laid out as in the trial.
using TrialResults = std::vector<std::vector<double>>;

/// A trial's fields on a device, in one precision. The trial must outlive them.
class TrialArrays {
 public:
  /// `lanes` is that of Backend::lanes.
  TrialArrays(Device& device, const TermTrial& trial, Precision precision, int lanes = 1);

  /// Calls `term` for each of the trial's ranges of cells. Do it once.
  void apply(const std::function<void(const TermArguments&)>& term) const;

  TrialResults results() const;

 private:
  FieldArgument upload(const TrialField& field, const FieldType& type, const FieldSpec& spec);
  void* upload(const std::vector<double>& numbers);
  template <class T>
  const T* keep(const std::vector<T>& entries);
  /// Where the device keeps each of the field's numbers.
  std::vector<Index> places_of(const TrialField& field, const FieldType& type) const;

  Device* device_;
  const TermTrial* trial_;
  Precision precision_;
  int lanes_;
  std::vector<Array<std::byte>> arrays_;
  std::vector<std::size_t> output_arrays_;
  TermArguments arguments_;
};

/// What cpu/ref gives in FP64.
TrialResults reference_results(const TermTrial& trial);

}  // namespace lobatto
