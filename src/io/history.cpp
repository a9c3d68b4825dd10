#include "io/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace lobatto {
namespace {

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Spreadsheets evaluate a cell that starts with one of these signs even when it is quoted, but not after an
/// apostrophe.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

std::string csv_cell(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), is_word_character)) return std::string(text);
  std::string cell = looks_like_formula(text) ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string history_header(std::span<const ReportValue> reports) {
  std::string line = "step,time";
  for (const ReportValue& report : reports)
    for (std::size_t i = 0; i < report.values.size(); ++i)
      line += ',' + csv_cell(report.is_list ? report.name + '_' + std::string_view("xyz").at(i) : report.name);
  return line + '\n';
}

std::string history_row(int step, double time, std::span<const ReportValue> reports) {
  std::string line = fmt::format("{},{}", step, time);
  for (const ReportValue& report : reports)
    for (const double value : report.values) line += fmt::format(",{}", value);
  return line + '\n';
}

}  // namespace lobatto
