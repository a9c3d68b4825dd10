#include "io/table/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "io/table/numbers.h"
#include "io/table/rows.h"

namespace lobatto {
namespace {

constexpr int most_title_lines = 200;

/// 3 for the same text, 2 for another letter case, 1 with a unit, 0 for another name.
int likeness(std::string_view name, std::string_view wanted) {
  if (name == wanted) return 3;
  if (lower_case(name) == lower_case(wanted)) return 2;
  const bool has_unit = name.ends_with(')') || name.ends_with(']');
  return has_unit && lower_case(trimmed(name.substr(0, name.find_first_of("([")))) == lower_case(wanted) ? 1 : 0;
}

std::vector<int> columns_named(const std::vector<std::string>& names, std::string_view wanted) {
  std::vector<int> found;
  int best = 1;
  for (int column = 0; column < std::ssize(names); ++column) {
    const int score = likeness(names[column], wanted);
    if (score > best) found.clear();
    best = std::max(best, score);
    if (score == best) found.push_back(column);
  }
  return found;
}

std::vector<std::string> cells_of_line(std::string_view line, char separator) {
  if (line.starts_with("# ") || line.starts_with("% ") || line.starts_with("#x") || line.starts_with("#X"))
    line.remove_prefix(1);  // as NumPy and COMSOL write a header
  RowReader row(line, separator);
  if (!row.next()) return {};
  return {row.cells().begin(), row.cells().end()};
}

/// One way to read one line as the header.
struct HeaderTrial {
  TableHeader header;
  int missing = 0;  ///< needed columns
  int found = 0;

  bool beats(const HeaderTrial& other) const {
    return std::pair(-missing, found) > std::pair(-other.missing, other.found);
  }
};

/// A line with one name has the first separator, which lets numbers have decimal commas.
HeaderTrial best_reading(std::string_view line, const std::vector<WantedColumn>& wanted) {
  std::optional<HeaderTrial> best;
  for (const char separator : std::string_view(";,\t| ")) {
    HeaderTrial trial{{separator, 0, 0, cells_of_line(line, separator), {}}};
    for (const WantedColumn& column : wanted) {
      const std::vector<int> indices = columns_named(trial.header.names, column.name);
      trial.header.columns.push_back(indices.empty() ? -1 : indices.front());
      trial.missing += indices.empty() && column.needed ? 1 : 0;
      trial.found += indices.empty() ? 0 : 1;
    }
    if (!best || trial.beats(*best)) best = std::move(trial);
  }
  return std::move(*best);
}

bool is_row_of_data(std::string_view line, const TableHeader& header) {
  if (line.starts_with('#') || line.starts_with('%')) return false;
  const std::vector<std::string> cells = cells_of_line(line, header.separator);
  const auto holds_number = [&](int column) {
    return column < 0 || (column < std::ssize(cells) && read_cell_number(cells[column]));
  };
  return std::all_of(header.columns.begin(), header.columns.end(), holds_number);
}

bool is_named_row(std::string_view line, const TableHeader& header) {
  RowReader row(line, header.separator);
  return line.starts_with('#') && row.next() && header.fits(row.cells());
}

Error missing_column(const HeaderTrial& best, const std::vector<WantedColumn>& wanted, const std::string& file) {
  std::vector<std::string> needed;
  std::string absent;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].needed) needed.push_back(wanted[i].name);
    if (wanted[i].needed && absent.empty() && best.header.columns[i] < 0) absent = wanted[i].name;
  }
  if (best.found == 0)
    return input_error({file}, "no row names the columns, so their order is not known",
                       fmt::format("Put a row with the names {} above the numbers, within the first {} lines.",
                                   listed(needed), most_title_lines));
  std::vector<std::string> names(best.header.names.size());
  std::transform(best.header.names.begin(), best.header.names.end(), names.begin(), in_quotes);
  return input_error({file, best.header.line},
                     fmt::format("there is no column {}, only {}", in_quotes(absent), listed(names)),
                     fmt::format("The file needs the columns {}.", listed(needed)));
}

void check_header(const TableHeader& header, const std::vector<std::string_view>& lines,
                  const std::vector<WantedColumn>& wanted, const std::string& file) {
  for (const WantedColumn& column : wanted)
    if (const std::vector<int> indices = columns_named(header.names, column.name); indices.size() > 1)
      throw input_error(
          {file, header.line},
          fmt::format("columns {} and {} are both {}", indices[0] + 1, indices[1] + 1, in_quotes(column.name)),
          "Rename or remove one of them.");
  for (int line = 1; line < header.line; ++line)
    if (is_row_of_data(lines[line - 1], header))
      throw input_error(
          {file, line},
          fmt::format("this looks like a row of the table, but its header is below, on line {}", header.line),
          "Move the header above all rows.");
}

}  // namespace

bool TableHeader::fits(const std::vector<std::string_view>& cells) const {
  if (separator == ' ' ? cells.size() != names.size() : cells.size() < 2) return false;
  const bool is_overflow = separator != ' ' && cells.front().find_first_not_of('#') == std::string_view::npos;
  int surplus = 0;
  for (const int column : columns) {
    if (column == 0 && !is_overflow) return false;
    if (column > 0) surplus += column < std::ssize(cells) && read_cell_number(cells[column]) ? 1 : -1;
  }
  return surplus > 0;
}

TableHeader find_table_header(std::string_view text, const std::vector<WantedColumn>& wanted, const std::string& file) {
  if (text.find_first_not_of(" \t\n") == std::string_view::npos)
    throw input_error({file}, "the file is empty", "Export the table again.");
  std::vector<std::string_view> lines;
  std::optional<HeaderTrial> best;
  for (std::size_t at = 0; at < text.size() && std::ssize(lines) < most_title_lines;) {
    const std::string_view line = lines.emplace_back(text.substr(at, text.find('\n', at) - at));
    at = std::min(at + line.size() + 1, text.size());
    if (line.find_first_not_of(" \t,;") == std::string_view::npos && best) continue;
    HeaderTrial trial = best_reading(line, wanted);
    trial.header.line = static_cast<int>(lines.size());
    trial.header.end = at;
    // A title may hold the names too, so the header is the last such line before the numbers.
    if (best && best->missing == 0 && (is_row_of_data(line, best->header) || is_named_row(line, best->header))) break;
    if (!best || trial.missing == 0 || trial.beats(*best)) best = std::move(trial);
  }
  if (best->missing > 0) throw missing_column(*best, wanted, file);
  check_header(best->header, lines, wanted, file);
  return std::move(best->header);
}

}  // namespace lobatto
