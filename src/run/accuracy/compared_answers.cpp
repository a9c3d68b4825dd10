#include "run/accuracy/compared_answers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "estimate/sizes.h"
#include "model/case/spectral.h"

namespace lobatto {
namespace {

template <class Distance>
std::vector<double> distances(std::span<const double> own, std::span<const double> other, const Distance& distance) {
  std::vector<double> result(own.size());
  std::ranges::transform(own, other, result.begin(), distance);
  return result;
}

double plain_distance(double a, double b) { return std::abs(a - b); }
double distance_in_size(double a, double b) { return std::abs(std::abs(a) - std::abs(b)); }
double distance_in_phase(double a, double b) { return std::abs(std::remainder(a - b, 360)); }

/// Whether the gap between two eigenvalues is no larger than its own error.
bool may_be_repeated(const Summary& own, const Summary& other, std::size_t a, std::size_t b) {
  const double gap = other.eigenvalues[a] - other.eigenvalues[b];
  const double change = gap - (own.eigenvalues[a] - own.eigenvalues[b]);
  return std::abs(gap) <= std::abs(change) + 1e-6 * std::abs(own.eigenvalues[a]);
}

std::vector<double> change_in_mode(const Summary& own, const Summary& other, std::size_t mode, std::size_t report) {
  const std::vector<double>& values = own.mode_reports[mode][report].values;
  std::vector<double> largest(values.size());
  for (std::size_t like = 0; like < std::min(own.mode_reports.size(), other.mode_reports.size()); ++like) {
    if (!may_be_repeated(own, other, mode, like)) continue;
    for (const Summary* summary : {&own, &other})
      largest = distances(largest, distances(values, summary->mode_reports[like][report].values, distance_in_size),
                          [](double a, double b) { return std::max(a, b); });
  }
  return largest;
}

std::vector<double> change_in_listed(const Summary& own, const Summary& other, const Case& input, std::size_t row,
                                     std::size_t report) {
  if (row >= other.mode_reports.size()) return {};
  if (finds_modes(input.analysis)) return change_in_mode(own, other, row, report);
  const ReportValue& value = own.mode_reports[row][report];
  const bool is_phase = std::ranges::count(input.reports, value.name, &ReportEntry::name) == 0;
  return distances(value.values, other.mode_reports[row][report].values, is_phase ? distance_in_phase : plain_distance);
}

}  // namespace

std::vector<ComparedAnswer> compare_answers(Summary& own, std::span<const Summary> others, const Case& input) {
  std::vector<ComparedAnswer> answers;
  const auto add = [&](std::span<const double> values, ErrorEstimate& error, const auto& change_from) {
    ComparedAnswer answer{values, &error};
    for (const Summary& other : others) {
      const std::vector<double>& change = answer.changes.emplace_back(change_from(other));
      if (change.empty() || !std::isfinite(std::accumulate(change.begin(), change.end(), 0.0))) return;
    }
    answers.push_back(std::move(answer));
  };
  for (std::size_t i = 0; i < own.reports.size(); ++i)
    add(own.reports[i].values, own.reports[i].error, [&](const Summary& other) {
      return distances(own.reports[i].values, other.reports[i].values, plain_distance);
    });
  own.eigenvalue_errors.resize(own.eigenvalues.size());
  for (std::size_t i = 0; i < own.eigenvalues.size(); ++i)
    add(std::span(own.eigenvalues).subspan(i, 1), own.eigenvalue_errors[i], [&](const Summary& other) {
      return i < other.eigenvalues.size() ? std::vector{plain_distance(own.eigenvalues[i], other.eigenvalues[i])}
                                          : std::vector<double>();
    });
  for (std::size_t row = 0; row < own.mode_reports.size(); ++row)
    for (std::size_t i = 0; i < own.mode_reports[row].size(); ++i)
      add(own.mode_reports[row][i].values, own.mode_reports[row][i].error,
          [&](const Summary& other) { return change_in_listed(own, other, input, row, i); });
  return answers;
}

void replace_space_error(ErrorEstimate& error, std::vector<double> part) {
  const double of_data = length_of_entries(error[ErrorSource::data]);
  const double before = length_of_entries(error[ErrorSource::space]) + of_data;
  const double after = length_of_entries(part) + of_data;
  error[ErrorSource::space] = std::move(part);
  if (!error.cells || !std::isnormal(after / before)) return;
  error.cells = std::make_shared<CellNumbers>(*error.cells);  // other answers may share them
  for (std::vector<double>& block : *error.cells)
    for (double& share : block) share *= after / before;
}

}  // namespace lobatto
