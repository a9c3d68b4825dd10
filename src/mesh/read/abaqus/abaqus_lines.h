#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/read/abaqus/abaqus_keywords.h"

namespace lobatto::foreign {

constexpr std::int64_t largest_number = 999'999'999;  ///< of a node or an element

/// The keyword lines and data lines of an Abaqus input file, and of the files that it includes.
class AbaqusLines {
 public:
  AbaqusLines(const std::string& file, const Place& named_at);
  ~AbaqusLines();

  /// Passes over what is left of the last one's data; false at the end.
  bool next_keyword(Keyword& keyword);
  enum class Commas { are_blank, are_data };  ///< on a line that has nothing else
  /// False if a keyword, or the end, comes first.
  bool next_data(Commas commas = Commas::are_blank);
  /// Since the last keyword.
  bool has_passed_blank_line() const { return has_passed_blank_line_; }

  /// Between the data line's commas, up to the last that is not empty.
  const std::vector<std::string_view>& fields() const { return fields_; }
  /// A node's or element's number.
  std::int64_t number(std::size_t field) const;
  /// 0 if the field is empty or absent.
  double real(std::size_t field) const;
  /// The same, but nothing in place of an error.
  std::optional<double> real_if_any(std::size_t field) const;

  Place place() const;
  /// 0 in an included file.
  int line_of_main_file() const;

  /// Reads this file next. Its path is relative to the main file, or else to the one that names it.
  void include(std::string name, const Place& place);
  /// So far, in order.
  const std::vector<std::string>& included_files() const { return included_; }

 private:
  struct Source;

  bool read_line();
  bool peek();
  Keyword read_keyword();

  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<std::string> included_;
  std::string line_;
  bool is_pending_ = false;  ///< whether `line_` is yet to be handed out
  bool has_passed_blank_line_ = false;
  std::vector<std::string_view> fields_;
};

}  // namespace lobatto::foreign
