#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

struct WantedColumn {
  std::string name;
  bool needed = false;
};

/// The row that names a table's columns.
struct TableHeader {
  char separator = ',';
  int line = 0;
  std::size_t end = 0;  ///< of its line in the text
  std::vector<std::string> names;
  std::vector<int> columns;  ///< of each that was wanted; -1 if it is absent

  /// Whether a row that starts as a comment does is one of data all the same: its '#' is in a column of names, or is a
  /// spreadsheet's ### for a number too wide to show, and most of the wanted columns hold numbers.
  bool fits(const std::vector<std::string_view>& cells) const;
};

/// Finds the header under any titles, at the start of a file's text. Names match in any letter case, and with a unit in
/// brackets after them.
TableHeader find_table_header(std::string_view text, const std::vector<WantedColumn>& wanted, const std::string& file);

}  // namespace lobatto
