#include "results/answers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "base/log.h"
#include "base/wording.h"
#include "results/derived_reports.h"
#include "results/digits.h"

namespace lobatto {
namespace {

std::string tuple(std::span<const double> values, int digits) {
  return fmt::format("({:.{}g})", fmt::join(values, ", "), digits);
}

/// A coordinate that is negligible beside the largest one is printed as 0.
std::string place_text(std::vector<double> at, int digits) {
  double largest = 0;
  for (const double x : at) largest = std::max(largest, std::abs(x));
  std::replace_if(
      at.begin(), at.end(), [&](double x) { return std::abs(x) < 1e-14 * largest; }, 0.0);
  return tuple(at, digits);
}

/// Each row of a matrix after the first starts a line, with this indent.
std::string value_text(const ReportValue& report, std::size_t indent = 0) {
  const ErrorEstimate& error = report.error;
  const std::vector<double> errors = error.exists() ? error.total() : std::vector<double>();
  const auto entries = [&](std::size_t first, std::size_t count, bool is_list) {
    return text_with_errors(std::span(report.values).subspan(first, count),
                            errors.empty() ? std::span(errors) : std::span(errors).subspan(first, count), is_list);
  };
  const std::string place = report.at.empty() ? "" : " at " + place_text(report.at, 4);
  if (error.singularity)
    return fmt::format("singular{}; this mesh gives {:.3g}", place, fmt::join(report.values, ", "));
  std::vector<std::string> parts;
  if (report.columns > 0) {
    for (std::size_t first = 0; first < report.values.size(); first += report.columns)
      parts.push_back(entries(first, report.columns, true));
    return fmt::format("{}", fmt::join(parts, '\n' + std::string(indent, ' ')));
  }
  for (std::size_t i = 0; i < report.labels.size(); ++i) parts.push_back(report.labels[i] + ' ' + entries(i, 1, false));
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, ", "));
  return entries(0, report.values.size(), report.is_list) + place;
}

void log_eigenvalues(const Summary& summary, bool are_load_factors) {
  if (summary.eigenvalues.empty()) return;
  log::info(are_load_factors
                ? "  mode   load factor"
                : fmt::format("  mode   {:<28}frequency{}", "eigenvalue",
                              summary.effective_masses.empty() ? "" : std::string(19, ' ') + "effective masses"));
  for (std::size_t i = 0; i < summary.eigenvalues.size(); ++i) {
    std::vector<double> error;
    if (i < summary.eigenvalue_errors.size()) error = summary.eigenvalue_errors[i].total();
    std::string line =
        fmt::format("{:6}   {:<27} ", i + 1, text_with_errors({&summary.eigenvalues[i], 1}, error, false));
    if (!are_load_factors) {
      const double frequency = summary.frequencies[i];
      for (double& bar : error) bar = std::sqrt(summary.eigenvalues[i] + bar) / (2 * std::numbers::pi) - frequency;
      line += fmt::format("{:<27} ", text_with_errors({&frequency, 1}, error, false));
    }
    if (!summary.effective_masses.empty())
      line += fmt::format("{:<10.4g}", fmt::join(summary.effective_masses[i], " "));
    log::info(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::size_t longest_name(const std::vector<ReportValue>& reports) {
  std::size_t width = 0;
  for (const ReportValue& report : reports) width = std::max(width, report.name.size());
  return width;
}

void log_reports(const std::vector<ReportValue>& reports, const std::map<std::string, double>& times) {
  if (reports.empty()) return;
  const std::size_t width = longest_name(reports);
  log::info("");
  for (const ReportValue& report : reports) {
    const std::string when = times.contains(report.name) ? fmt::format(", at t = {:.6g}", times.at(report.name)) : "";
    log::info(fmt::format("  {:<{}}  {}{}", report.name, width, value_text(report, width + 4), when));
  }
  log::info("");
}

void log_mode_reports(const std::vector<std::vector<ReportValue>>& modes, const char* size) {
  if (modes.empty() || modes.front().empty()) return;
  const std::size_t width = longest_name(modes.front());
  log::line("reports", fmt::format("of each mode's shape, scaled to {}; they are not the response to any load", size));
  log::info("");
  for (std::size_t i = 0; i < modes.front().size(); ++i)
    for (std::size_t mode = 0; mode < modes.size(); ++mode)
      log::info(fmt::format("  {:<{}}  mode {:<{}}  {}", modes[mode][i].name, width, mode + 1,
                            std::to_string(modes.size()).size(), value_text(modes[mode][i])));
  log::info("");
}

void log_largest_amplitudes(const Summary& summary, const Case& input) {
  if (input.reports.empty()) return;
  const std::vector<std::vector<ReportValue>>& rows = summary.mode_reports;
  const std::size_t width =
      std::ranges::max(input.reports, {}, [](auto& entry) { return entry.name.size(); }).name.size();
  log::line("reports", "the largest amplitude of each; history.csv has every frequency, with the phases");
  log::info("");
  for (const ReportEntry& entry : input.reports) {
    const auto column = std::ranges::find(rows.front(), entry.name, &ReportValue::name) - rows.front().begin();
    const auto peak =
        std::ranges::max_element(rows, {}, [&](auto& row) { return std::ranges::max(row[column].values); });
    log::info(fmt::format("  {:<{}}  {}, at the frequency {:.8g}", entry.name, width, value_text((*peak)[column]),
                          summary.frequencies[peak - rows.begin()]));
  }
  log::info("");
}

}  // namespace

void log_answers(const Summary& summary, const Case& input) {
  log_eigenvalues(summary, input.analysis == Analysis::buckling);
  log::line("solver", fmt::format("{} to a relative residual of {:.2g}{}",
                                  counted(summary.solver.iterations, "iteration"), summary.solver.relative_residual,
                                  summary.solver.reason == StopReason::round_off ? ", which is round-off" : ""));
  if (summary.solver.refinement_iterations > 0)
    log::line("refined",
              counted(summary.solver.refinement_iterations, "more iteration") + ", for the digits of flows and forces");
  if (!summary.errors.empty())
    log::line("errors", fmt::format("L2 {:.4e}, H1 {:.4e}{}", summary.errors.at("l2"), summary.errors.at("h1"),
                                    summary.mode_reports.empty() ? "" : ", of the last mode"));
  log_reports(summary.reports, summary.report_times);
  if (summary.is_per_frequency) return log_largest_amplitudes(summary, input);
  log_mode_reports(summary.mode_reports,
                   input.analysis == Analysis::buckling ? "a largest component of 1" : "unit mass");
  mention_undefined_reports(input, summary.mode_reports.empty() ? summary.reports : summary.mode_reports.back());
}

}  // namespace lobatto
