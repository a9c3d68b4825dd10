#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace lobatto {

/// A token of an expression. Its text is a view into the expression, so it also gives the token's position.
struct Token {
  enum class Kind { number, name, symbol, end };
  Kind kind;
  std::string_view text;
};

/// The last token is the end. Whatever is neither a number nor a name is a symbol, for the parser to judge.
std::vector<Token> tokenize(std::string_view text);

/// The value of a whole text such as "-2", ".5", "1.E-3" or "1d-3"; none for other text, or beyond a double's range.
std::optional<double> parse_number(std::string_view text);

/// Letters, digits and underscores, with no digit first.
bool is_name(std::string_view text);

}  // namespace lobatto
