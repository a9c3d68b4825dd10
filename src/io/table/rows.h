#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace lobatto {

/// Splits delimited text into cells, as RFC 4180 does. A separator ' ' stands for any run of spaces and tabs.
class RowReader {
 public:
  enum class Fault { none, open_quote, text_after_quote };

  RowReader(std::string_view text, char separator, int first_line = 1)
      : text_(text), separator_(separator), next_line_(first_line) {}

  /// Moves to the next row that is not blank. False at the end, or at a fault.
  bool next();

  /// Whether the row starts as a comment does. Such a row is one line, and is skipped if its quotes are not in order.
  bool may_be_comment() const { return may_be_comment_; }

  /// Without their quotes and the spaces around them, and up to the last that is not empty. Inner quotes stay doubled.
  const std::vector<std::string_view>& cells() const { return cells_; }
  /// Where the row starts.
  int line() const { return line_; }
  std::size_t start() const { return start_; }

  Fault fault() const { return fault_; }
  /// Throws the fault, if there is one.
  void check(const std::string& file) const;

 private:
  bool is_separator(char byte) const { return byte == separator_ || (separator_ == ' ' && byte == '\t'); }
  void skip_padding();
  std::string_view quoted_cell();
  void read_row();
  void read_doubtful_row();

  std::string_view text_;
  char separator_;
  int next_line_;
  int line_ = 0;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
  Fault fault_ = Fault::none;
  bool may_be_comment_ = false;
  std::vector<std::string_view> cells_;
};

/// The length of the rows in `text` that are whole, whatever follows it.
std::size_t length_of_whole_rows(std::string_view text, char separator);

}  // namespace lobatto
