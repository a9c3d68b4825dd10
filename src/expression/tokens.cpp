#include "expression/tokens.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "base/text.h"

namespace lobatto {
namespace {

bool has_at(std::string_view text, std::size_t at, std::string_view letters) {
  return at < text.size() && letters.find(text[at]) != std::string_view::npos;
}

std::size_t end_of_run(std::string_view text, std::size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

/// The length of the unsigned number that starts the text; 0 if none does.
std::size_t number_length(std::string_view text) {
  std::size_t end = end_of_run(text, 0, is_digit);
  if (has_at(text, end, ".")) end = end_of_run(text, end + 1, is_digit);
  if (end == 0 || text.substr(0, end) == ".") return 0;
  if (!has_at(text, end, "eEdD")) return end;
  const std::size_t exponent = end + (has_at(text, end + 1, "+-") ? 2 : 1);
  const std::size_t exponent_end = end_of_run(text, exponent, is_digit);
  return exponent_end > exponent ? exponent_end : end;
}

Token first_token(std::string_view text) {
  if (const std::size_t length = number_length(text)) return {Token::Kind::number, text.substr(0, length)};
  if (const std::size_t length = end_of_run(text, 0, is_word_character))
    return {Token::Kind::name, text.substr(0, length)};
  for (const std::string_view pair : {"<=", ">=", "==", "!=", "**", "&&", "||"})
    if (text.starts_with(pair)) return {Token::Kind::symbol, text.substr(0, 2)};
  return {Token::Kind::symbol, text.substr(0, end_of_run(text, 1, continues_character))};
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.empty()) break;
    tokens.push_back(first_token(text));
    text.remove_prefix(tokens.back().text.size());
  }
  tokens.push_back({Token::Kind::end, text});
  return tokens;
}

std::optional<double> parse_number(std::string_view text) {
  std::string digits(text.substr(has_at(text, 0, "+-") ? 1 : 0));
  if (digits.empty() || number_length(digits) != digits.size()) return std::nullopt;
  if (const std::size_t at = digits.find_first_of("dD"); at != std::string::npos) digits[at] = 'e';
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) return std::nullopt;
  return text[0] == '-' ? -value : value;
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_word_character);
}

}  // namespace lobatto
