#include "backends/check/trial_arrays.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "backends/cpu/host_device.h"
#include "backends/cpu/host_staged.h"
#include "backends/table_bytes.h"

namespace lobatto {
namespace {

/// A GPU numbers a tensor cell's points with z fastest.
int gpu_point(const Rule& rule, int point) {
  if (!rule.tensor) return point;
  int reversed = 0;
  for (int d = 0; d < rule.dimension; ++d, point /= rule.factor.size())
    reversed = reversed * rule.factor.size() + point % rule.factor.size();
  return reversed;
}

/// Turns the gaps into entries that a kernel would wrongly use if it missed the mask.
std::vector<unsigned> take_mask(std::vector<int>& nodes, int cell_nodes) {
  const std::size_t words = kernels::mask_words(cell_nodes);
  std::vector<unsigned> mask(nodes.size() / cell_nodes * words);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::size_t node = i % cell_nodes;
    if (nodes[i] >= 0)
      mask[i / cell_nodes * words + node / kernels::mask_word_bits] |= 1U << node % kernels::mask_word_bits;
    nodes[i] = std::max(nodes[i], 0);
  }
  return mask;
}

template <class Real>
std::vector<double> numbers_at(const std::vector<std::byte>& bytes, const std::vector<Index>& places) {
  std::vector<double> numbers;
  for (const Index place : places) {
    Real number = 0;
    std::memcpy(&number, &bytes[place * sizeof number], sizeof number);
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

TrialArrays::TrialArrays(Device& device, const TermTrial& trial, Precision precision, int lanes)
    : device_(&device), trial_(&trial), precision_(precision), lanes_(lanes) {
  const TermSpec& spec = trial.spec;
  for (std::size_t i = 0; i < trial.inputs.size(); ++i)
    arguments_.inputs[i] = upload(trial.inputs[i], spec.law.inputs[i], spec.inputs[i]);
  for (std::size_t i = 0; i < trial.outputs.size(); ++i) {
    output_arrays_.push_back(arrays_.size());
    arguments_.outputs[i] = upload(trial.outputs[i], spec.law.outputs[i], spec.outputs[i]);
  }
  if (spec.points)
    arguments_.points = {keep(trial.point_offsets), upload(trial.point_coordinates), upload(trial.point_weights),
                         trial.point_offsets.back()};
}

template <class T>
const T* TrialArrays::keep(const std::vector<T>& entries) {
  return reinterpret_cast<const T*>(arrays_.emplace_back(*device_, std::as_bytes(std::span(entries))).data());
}

void* TrialArrays::upload(const std::vector<double>& numbers) {
  return arrays_.emplace_back(*device_, bytes_in(precision_, numbers)).data();
}

std::vector<Index> TrialArrays::places_of(const TrialField& field, const FieldType& type) const {
  std::vector<Index> places(field.numbers.size());
  std::iota(places.begin(), places.end(), 0);
  if (type.kind != FieldKind::point_data || trial_->spec.points) return places;
  const Rule& rule = trial_->spec.rule;
  const Index points = rule.size(), width = type.width();
  for (Index& place : places) {
    const Index cell = place / (points * width), point = place / width % points, number = place % width;
    place = device_->is_host() ? ((cell / lanes_ * points + point) * width + number) * lanes_ + cell % lanes_
                               : (cell * width + number) * points + gpu_point(rule, static_cast<int>(point));
  }
  return places;
}

FieldArgument TrialArrays::upload(const TrialField& field, const FieldType& type, const FieldSpec& spec) {
  const std::vector<Index> places = places_of(field, type);
  // A CPU's last pack of cells is read whole.
  const std::size_t spare = type.kind == FieldKind::point_data ? (lanes_ - 1) * places.size() / trial_->cells : 0;
  std::vector<double> numbers(places.size() + spare);
  for (std::size_t i = 0; i < places.size(); ++i) numbers[places[i]] = field.numbers[i];
  FieldArgument argument{.data = upload(numbers), .exclusive_count = field.exclusive_count};
  std::vector<int> nodes = field.nodes;
  if (spec.is_masked && !device_->is_host()) argument.mask = keep(take_mask(nodes, spec.basis->cell_nodes()));
  argument.nodes = keep(nodes);
  return argument;
}

void TrialArrays::apply(const std::function<void(const TermArguments&)>& term) const {
  TermArguments arguments = arguments_;
  for (const auto& [first, end] : trial_->ranges) {
    arguments.first_cell = first;
    arguments.end_cell = end;
    term(arguments);
  }
}

TrialResults TrialArrays::results() const {
  TrialResults results;
  for (std::size_t i = 0; i < output_arrays_.size(); ++i) {
    const std::vector<std::byte> bytes = arrays_[output_arrays_[i]].download();
    const std::vector<Index> places = places_of(trial_->outputs[i], trial_->spec.law.outputs[i]);
    results.push_back(precision_ == Precision::fp64 ? numbers_at<double>(bytes, places)
                                                    : numbers_at<float>(bytes, places));
  }
  return results;
}

TrialResults reference_results(const TermTrial& trial) {
  TermSpec spec = trial.spec;
  spec.precision = Precision::fp64;
  const auto host = make_host_device();
  const auto reference = host_reference_strategy().make(spec);
  const TrialArrays arrays(*host, trial, spec.precision);
  arrays.apply([&](const TermArguments& arguments) { reference->apply(arguments, spec.law.parameters.data()); });
  return arrays.results();
}

}  // namespace lobatto
