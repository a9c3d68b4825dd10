#include "io/csv.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace lobatto {
namespace {

/// Spreadsheets evaluate a cell that starts with one of these signs even when it is quoted, but not after an
/// apostrophe.
bool starts_formula(char c) { return std::string_view("=+-@").find(c) != std::string_view::npos; }

}  // namespace

std::string csv_cell(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), is_word_character)) return std::string(text);
  std::string cell = "\"";
  // Where the decimal sign is a comma, spreadsheets split at these, and overlook quotes that open in mid-cell.
  constexpr std::string_view other_separators = ";\t\r\n";
  bool starts_cell = true;
  for (const char c : text) {
    if (starts_cell && starts_formula(c)) cell += '\'';
    cell.append(c == '"' ? 2 : 1, c);
    starts_cell = other_separators.find(c) != std::string_view::npos || (starts_cell && (c == ' ' || c == '"'));
  }
  return cell + '"';
}

const char* component_suffix(std::size_t component, std::size_t components) {
  constexpr std::array names{"_x", "_y", "_z", "_xx", "_yy", "_zz", "_xy", "_yz", "_xz"};
  return names.at(components > 3 ? 3 + component : component);
}

}  // namespace lobatto
