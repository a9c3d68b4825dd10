#include "io/table/rows.h"

#include <algorithm>

#include "base/text.h"

namespace lobatto {

void RowReader::skip_padding() {
  while (at_ < text_.size() && (text_[at_] == ' ' || (text_[at_] == '\t' && separator_ != '\t'))) ++at_;
}

std::string_view RowReader::quoted_cell() {
  const std::size_t first = at_ + 1;
  std::size_t end = text_.find('"', first);
  while (end != std::string_view::npos && text_.substr(end, 2) == "\"\"") end = text_.find('"', end + 2);
  if (end == std::string_view::npos) {
    fault_ = Fault::open_quote;
    return {};
  }
  const std::string_view cell = text_.substr(first, end - first);
  next_line_ += static_cast<int>(std::count(cell.begin(), cell.end(), '\n'));
  at_ = end + 1;
  if (separator_ != ' ') skip_padding();
  if (at_ < text_.size() && text_[at_] != '\n' && !is_separator(text_[at_])) fault_ = Fault::text_after_quote;
  return cell;
}

void RowReader::read_row() {
  do {
    skip_padding();
    const std::size_t first = at_;
    if (at_ < text_.size() && text_[at_] == '"') {
      cells_.push_back(trimmed(quoted_cell()));
      if (fault_ != Fault::none) return;
    } else {
      while (at_ < text_.size() && text_[at_] != '\n' && !is_separator(text_[at_])) ++at_;
      cells_.push_back(trimmed(text_.substr(first, at_ - first)));
    }
  } while (at_ < text_.size() && text_[at_++] != '\n');
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

void RowReader::read_doubtful_row() {
  const std::size_t end = std::min(text_.find('\n', at_), text_.size());
  RowReader line(text_.substr(at_, end - at_), separator_);
  line.read_row();
  if (line.fault_ == Fault::none) cells_ = std::move(line.cells_);
  at_ = std::min(end + 1, text_.size());
}

bool RowReader::next() {
  cells_.clear();
  while (cells_.empty() && at_ < text_.size() && fault_ == Fault::none) {
    start_ = at_;
    line_ = next_line_++;
    // A spreadsheet's #N/A and a label #1 plainly start rows of data.
    const std::string_view lead = text_.substr(at_, 2);
    may_be_comment_ = lead == "# " || lead == "##" || lead == "#\n" || lead == "#";
    may_be_comment_ ? read_doubtful_row() : read_row();
  }
  return !cells_.empty() && fault_ == Fault::none;
}

void RowReader::check(const std::string& file) const {
  if (fault_ == Fault::none) return;
  throw input_error({file, line_},
                    fault_ == Fault::open_quote ? "a quote is never closed" : "a cell goes on after its closing quote",
                    "Put quotes around whole cells, and double those inside them.");
}

std::size_t length_of_whole_rows(std::string_view text, char separator) {
  text = text.substr(0, text.rfind('\n') + 1);
  if (text.find('"') == std::string_view::npos) return text.size();
  RowReader rows(text, separator);
  while (rows.next()) continue;
  return rows.fault() == RowReader::Fault::open_quote ? rows.start() : text.size();
}

}  // namespace lobatto
