#include "estimate/answer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "estimate/sizes.h"

namespace lobatto {
namespace {

/// A harmonic run has a phase after each report, which has no entry of its own.
void add_report_answers(std::span<ReportValue> reports, const Case& input, std::vector<Answer>& answers) {
  for (ReportValue& report : reports)
    if (const auto entry = std::ranges::find(input.reports, report.name, &ReportEntry::name);
        entry != input.reports.end())
      answers.push_back({"report " + in_quotes(report.name), &*entry, report.values, report.at, &report.error});
}

Answer eigenvalue_answer(Summary& summary, std::size_t mode) {
  summary.eigenvalue_errors.resize(summary.eigenvalues.size());
  return {.name = fmt::format("eigenvalue {}", mode + 1),
          .values = std::span(summary.eigenvalues).subspan(mode, 1),
          .error = &summary.eigenvalue_errors[mode]};
}

}  // namespace

std::vector<Answer> answers_of(Summary& summary, const Case& input) {
  std::vector<Answer> answers;
  add_report_answers(summary.reports, input, answers);
  for (std::size_t mode = 0; mode < summary.eigenvalues.size(); ++mode)
    answers.push_back(eigenvalue_answer(summary, mode));
  return answers;
}

std::vector<Answer> answers_of_mode(Summary& summary, const Case& input, std::size_t mode) {
  std::vector answers{eigenvalue_answer(summary, mode)};
  add_report_answers(summary.mode_reports.at(mode), input, answers);
  return answers;
}

std::vector<Answer> listed_answers_of(Summary& summary, const Case& input) {
  std::vector<Answer> answers;
  for (std::vector<ReportValue>& reports : summary.mode_reports) add_report_answers(reports, input, answers);
  return answers;
}

double relative_error(const Answer& answer, std::span<const double> errors) {
  const double error = length_of_entries(errors), value = length_of_entries(answer.values);
  if (error == 0 || !std::isfinite(value)) return 0;
  const bool may_be_zero = value <= 3 * length_of_entries(answer.error->total());
  return error / (may_be_zero ? std::max(value, answer.error->scale) : value);
}

double relative_error(const Answer& answer) {
  return answer.error->singularity || !answer.error->exists() ? 0 : relative_error(answer, answer.error->total());
}

double reducible_error(const Answer& answer) {
  const ErrorEstimate& error = *answer.error;
  if (error.singularity || !error.exists()) return 0;
  return relative_error(answer, error[ErrorSource::space]) + relative_error(answer, error[ErrorSource::data]);
}

}  // namespace lobatto
