#include "estimate/propagation.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "estimate/answer.h"
#include "estimate/sizes.h"
#include "results/derived_reports.h"

namespace lobatto {
namespace {

void set_fraction(const Answer& answer, ErrorSource source, double fraction) {
  if (!answer.error->exists()) return;
  double size = length_of_entries(answer.values);
  // A value that should be 0 has the rounding of its like.
  if (size < 1e-3 * answer.error->scale) size = answer.error->scale;
  (*answer.error)[source].assign(answer.values.size(), fraction * size);
}

std::vector<Answer> all_answers_of(Summary& summary, const Case& input) {
  std::vector<Answer> answers = answers_of(summary, input);
  for (Answer& answer : listed_answers_of(summary, input)) answers.push_back(std::move(answer));
  return answers;
}

/// The derived reports of one step or mode, as functions of the others.
class DerivedErrors {
 public:
  DerivedErrors(const Case& input, std::span<const ReportValue> earlier, double time, std::span<ReportValue> own)
      : input_(&input), time_(time), own_(own), first_own_(earlier.size()), all_(earlier.begin(), earlier.end()) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      all_.push_back(own[i]);
      if (is_derived(i)) (own[i].error = {})[ErrorSource::space] = {0};
    }
  }

  void propagate() {
    std::vector<bool> is_unknown(own_.size());
    for (std::size_t operand = 0; operand < all_.size(); ++operand) {
      if (operand >= first_own_ && is_derived(operand - first_own_)) continue;
      for (std::size_t entry = 0; entry < all_[operand].values.size(); ++entry) add(operand, entry, is_unknown);
    }
    for (std::size_t i = 0; i < own_.size(); ++i) {
      if (is_unknown[i]) own_[i].error.parts = {};
      if (is_derived(i)) keep_measured_parts(all_[first_own_ + i].error, own_[i].error);
    }
  }

 private:
  bool is_derived(std::size_t index) const { return input_->reports[index].kind == ReportKind::value; }

  /// A finer solve has seen how far the operands' errors cancel.
  static void keep_measured_parts(const ErrorEstimate& before, ErrorEstimate& derived) {
    if (!before.is_from_finer_solve || derived.singularity) return;
    derived.is_from_finer_solve = true;
    derived[ErrorSource::space] = before[ErrorSource::space];
    if (!before[ErrorSource::steps].empty()) derived[ErrorSource::steps] = before[ErrorSource::steps];
  }

  /// For each report, the larger of its changes as one number moves up and down by `shift`.
  std::vector<double> changes(double& number, double shift) {
    const double value = number;
    std::vector<double> largest(own_.size());
    for (const double sign : {1, -1}) {
      number = value + sign * shift;
      derive_reports(*input_, std::span(all_).first(first_own_), time_, std::span(all_).subspan(first_own_));
      for (std::size_t i = 0; i < own_.size(); ++i)  // fmax passes over a side on which the formula has no value
        if (is_derived(i))
          largest[i] = std::fmax(largest[i], std::abs(all_[first_own_ + i].values[0] - own_[i].values[0]));
    }
    number = value;
    return largest;
  }

  void add(std::size_t operand, std::size_t entry, std::vector<bool>& is_unknown) {
    const ErrorEstimate& error = all_[operand].error;
    double& number = all_[operand].values[entry];
    const double total = error.exists() ? error.total()[entry] : 0;
    const bool has_bound = error.exists() && !error.singularity && std::isfinite(total);
    const std::vector<double> moved = changes(number, has_bound ? total : std::abs(number) / 2 + 1e-30);
    for (std::size_t i = 0; i < own_.size(); ++i) {
      if (moved[i] == 0) continue;
      ErrorEstimate& derived = own_[i].error;
      is_unknown[i] = is_unknown[i] || (!error.exists() && !error.singularity);
      if (error.singularity) derived.singularity = error.singularity;
      if (!has_bound) derived[ErrorSource::space] = {std::numeric_limits<double>::infinity()};
      if (has_bound) add_parts(error, entry, moved[i] / total, operand < first_own_, derived);
    }
  }

  static void add_parts(const ErrorEstimate& operand, std::size_t entry, double slope, bool is_earlier,
                        ErrorEstimate& derived) {
    for (const ErrorSource source : all_error_sources) {
      if (operand[source].empty()) continue;
      std::vector<double>& part = derived[is_earlier ? ErrorSource::earlier_stages : source];
      part.resize(1);
      part[0] += slope * operand[source][entry];
    }
    derived.scale += slope * operand.scale;
    if (!operand.cells) return;
    if (!derived.cells) derived.cells = std::make_shared<CellNumbers>(operand.cells->size());
    for (std::size_t block = 0; block < operand.cells->size(); ++block) {
      const std::vector<double>& shares = (*operand.cells)[block];
      (*derived.cells)[block].resize(shares.size());
      for (std::size_t cell = 0; cell < shares.size(); ++cell) (*derived.cells)[block][cell] += slope * shares[cell];
    }
  }

  const Case* input_;
  double time_;
  std::span<ReportValue> own_;
  std::size_t first_own_;
  std::vector<ReportValue> all_;  ///< the earlier reports, and then a copy of `own_`
};

}  // namespace

void add_solver_errors(Summary& summary, const Case& input) {
  for (const Answer& answer : all_answers_of(summary, input))
    set_fraction(answer, ErrorSource::solver, input.solver.rtol);
}

void add_inherited_errors(Summary& summary, const Case& input, double fraction) {
  for (const Answer& answer : all_answers_of(summary, input))
    if (fraction > 0 && (*answer.error)[ErrorSource::earlier_stages].empty())
      set_fraction(answer, ErrorSource::earlier_stages, fraction);
}

void propagate_to_derived_reports(Summary& summary, const Case& input, std::span<const ReportValue> earlier,
                                  double time) {
  if (!input.has_report(ReportKind::value) || input.accuracy.estimation == Estimation::none) return;
  if (summary.is_per_frequency) return;  // a finer solve gives those like any other report
  if (!summary.reports.empty()) DerivedErrors(input, earlier, time, summary.reports).propagate();
  for (std::vector<ReportValue>& reports : summary.mode_reports) DerivedErrors(input, earlier, 0, reports).propagate();
}

}  // namespace lobatto
