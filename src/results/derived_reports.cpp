#include "results/derived_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "expression/parser.h"
#include "expression/tokens.h"
#include "io/history.h"

namespace lobatto {
namespace {

/// The names that a formula may use, which grow with each report. An entry of a vector or a matrix has the name of its
/// column in history.csv.
class KnownNumbers {
 public:
  KnownNumbers(const Case& input, std::span<const ReportValue> earlier, double time) : numbers_(input.parameters) {
    if (input.study.has_time) numbers_["t"] = time;
    for (const ReportValue& report : earlier) add(report);
  }

  void add(const ReportValue& report) {
    for (std::size_t entry = 0; entry < report.values.size(); ++entry) {
      const std::string name = column_name(report, entry);
      if (!numbers_.insert_or_assign(name, report.values[entry]).second) ambiguous_.push_back(name);
    }
  }

  bool has(std::string_view name) const { return numbers_.contains(std::string(name)); }
  bool is_ambiguous(std::string_view name) const { return std::ranges::count(ambiguous_, name) > 0; }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const auto& [name, number] : numbers_) all.push_back(name);
    return all;
  }

  /// With a number for every name, the parser folds the formula to a constant.
  double value_of(const ReportEntry& entry) const {
    const Value& formula = entry.keys["value"];
    return compile_expression(formula.text, numbers_, {}, formula.place, "report." + entry.name).front().number;
  }

 private:
  Parameters numbers_;
  std::vector<std::string> ambiguous_;
};

const ReportValue* report_named(std::span<const ReportValue> reports, std::string_view name) {
  const auto found = std::ranges::find(reports, name, &ReportValue::name);
  return found == reports.end() ? nullptr : &*found;
}

/// `before` and `rest` are the reports on either side of the entry, which is the first of `rest`.
void check_name_in_formula(std::string_view name, const ReportEntry& entry, const KnownNumbers& known,
                           std::span<const ReportValue> before, std::span<const ReportValue> rest) {
  const auto refusal = [&](std::string_view fault, std::string_view remedy) {
    return input_error(entry.keys["value"].place,
                       fmt::format("in report.{}, {} {}", entry.name, in_quotes(name), fault), remedy);
  };
  if (known.is_ambiguous(name))
    throw refusal("has two meanings: a report has the name of a parameter, of the time, or of another report's entry",
                  "Rename the report.");
  if (known.has(name) || name == "pi") return;
  if (const ReportValue* list = report_named(before, name))
    throw refusal("is not one number", fmt::format("Name one of its entries, such as {}.", column_name(*list, 0)));
  if (report_named(rest, name) != nullptr)
    throw refusal("is a report that has no value yet", "Put each report after those that it uses.");
  throw refusal("is unknown", did_you_mean(name, known.names()) +
                                  "Use parameters, and earlier reports whose names have only letters, digits and '_'.");
}

}  // namespace

void check_derived_reports(const Case& input, std::span<const ReportValue> earlier, std::span<const ReportValue> own) {
  if (!input.has_report(ReportKind::value)) return;
  KnownNumbers known(input, earlier, 0);
  std::vector<ReportValue> before(earlier.begin(), earlier.end());
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (const ReportEntry& entry = input.reports[index]; entry.kind == ReportKind::value) {
      const std::vector<Token> tokens = tokenize(entry.keys["value"].text);
      for (std::size_t i = 0; i + 1 < tokens.size(); ++i)
        if (tokens[i].kind == Token::Kind::name && tokens[i + 1].text != "(")
          check_name_in_formula(tokens[i].text, entry, known, before, own.subspan(index));
      known.value_of(entry);
    }
    known.add(before.emplace_back(own[index]));
  }
}

void derive_reports(const Case& input, std::span<const ReportValue> earlier, double time, std::span<ReportValue> own) {
  if (!input.has_report(ReportKind::value)) return;
  KnownNumbers known(input, earlier, time);
  for (std::size_t index = 0; index < own.size(); ++index) {
    if (const ReportEntry& entry = input.reports[index]; entry.kind == ReportKind::value)
      own[index].values = {known.value_of(entry)};
    known.add(own[index]);
  }
}

void mention_undefined_reports(const Case& input, std::span<const ReportValue> own) {
  for (std::size_t index = 0; index < own.size(); ++index)
    if (input.reports[index].kind == ReportKind::value && !std::isfinite(own[index].values.front()))
      log::notice(
          fmt::format("report {} is not finite, so the summary has null for it. Look for a division by zero, or a root "
                      "or logarithm of a negative number.",
                      in_quotes(own[index].name)));
}

}  // namespace lobatto
