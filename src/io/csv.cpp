#include "io/csv.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace lobatto {
namespace {

/// Spreadsheets evaluate a cell that starts with one of these signs even when it is quoted, but not after an
/// apostrophe.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first;
}

}  // namespace

std::string csv_cell(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), is_word_character)) return std::string(text);
  std::string cell = looks_like_formula(text) ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

const char* component_suffix(std::size_t component, std::size_t components) {
  constexpr std::array names{"_x", "_y", "_z", "_xx", "_yy", "_zz", "_xy", "_yz", "_xz"};
  return names.at(components > 3 ? 3 + component : component);
}

}  // namespace lobatto
