// Detects typing mistakes in YAML that a parser would misread, or report in its own terms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/document.h"

namespace lobatto {

constexpr std::size_t deepest_document = 32;

Error nested_too_deep(const Place& place);

/// The lines of a document, counted from 0 as yaml-cpp counts them.
class SourceText {
 public:
  SourceText(const std::string& text, Place origin);

  Place place(int line) const;
  /// The place of an empty value, for which yaml-cpp gives the position of the next token.
  Place place_of_nothing(int line, int column) const;

  /// Refuses tab indents, no-break spaces and Markdown fences, and so many open brackets that yaml-cpp would need much
  /// memory.
  void check_layout() const;

  Error syntax_error(const std::string& message, int line, int column, const std::optional<Place>& open_bracket) const;

 private:
  int line_of_open_quote() const;

  std::vector<std::string> lines_;
  Place origin_;
};

/// Refuses text that is not UTF-8, and an unquoted expression that YAML has cut in two.
void check_scalar(const Value& scalar, bool is_key, bool in_brackets);

/// Refuses a decimal comma: YAML reads {a: 1,5} as a: 1 and a key 5 with no value.
void check_for_decimal_comma(const Value& member, const Value& next_member);

}  // namespace lobatto
