#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// The relative error that a case which names no degree is solved to.
inline constexpr double default_accuracy = 0.01;

/// A view of a report or an eigenvalue in a summary.
struct Answer {
  std::string name;                    ///< for messages, such as "report 'peak'" or "eigenvalue 2"
  const ReportEntry* entry = nullptr;  ///< null for an eigenvalue
  std::span<const double> values{};
  std::span<const double> at{};  ///< of a max or a min
  ErrorEstimate* error = nullptr;

  /// Where a probe, a max or a min is read. Empty for any other answer.
  std::span<const double> place() const {
    return entry != nullptr && entry->kind == ReportKind::probe ? entry->at : at;
  }
};

/// The answers that the accuracy is asked of: the reports, and then the eigenvalues. The reports of modes and of
/// frequencies are not among them.
std::vector<Answer> answers_of(Summary& summary, const Case& input);

/// The eigenvalue of a mode, which counts from 0, and then its reports.
std::vector<Answer> answers_of_mode(Summary& summary, const Case& input, std::size_t mode);

/// The reports of each mode or frequency in turn.
std::vector<Answer> listed_answers_of(Summary& summary, const Case& input);

/// The length of `errors`, which has one for each entry, over that of the value. If the value is 0 to within its whole
/// error, it is over the scale of like quantities instead.
double relative_error(const Answer& answer, std::span<const double> errors);

/// That of the whole error; 0 for an answer that is singular, or has no estimate.
double relative_error(const Answer& answer);

/// The same for the part that a higher degree or a finer mesh can remove.
double reducible_error(const Answer& answer);

}  // namespace lobatto
