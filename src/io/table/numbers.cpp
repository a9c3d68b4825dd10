#include "io/table/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace lobatto {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// With ASCII in place of the minus sign, the no-break spaces and the apostrophe that typography puts in numbers.
std::string in_ascii(std::string_view text) {
  constexpr std::pair<std::string_view, char> signs[] = {
      {"\u2212", '-'}, {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2019", '\''}, {"\xa0", ' '}};
  std::string plain;
  while (!text.empty()) {
    const auto* sign = std::find_if(std::begin(signs), std::end(signs),
                                    [&](const auto& entry) { return text.starts_with(entry.first); });
    plain += sign == std::end(signs) ? text.front() : sign->second;
    text.remove_prefix(sign == std::end(signs) ? 1 : sign->first.size());
  }
  return plain;
}

/// As in 12,345,678.
bool is_in_thousands(std::string_view digits, char mark) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits.front() == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i)
    if ((digits.size() - i) % 4 == 0 ? digits[i] != mark : !is_digit(digits[i])) return false;
  return true;
}

/// Of a number with no sign and no exponent; nothing if they are out of place.
std::optional<CellNumber> marks_of(std::string_view digits, bool has_exponent) {
  CellNumber number;
  const auto is_mark = [](char byte) { return !is_digit(byte); };
  const auto first = std::find_if(digits.begin(), digits.end(), is_mark);
  if (first == digits.end()) return number;
  const auto last = std::find_if(digits.rbegin(), digits.rend(), is_mark).base() - 1;
  if ((*last == '.' || *last == ',') && (first == last || *first != *last)) {
    const bool is_doubtful = !has_exponent && first == last && is_in_thousands(digits, *last);
    (is_doubtful ? number.doubtful_mark : number.decimal_mark) = *last;
    if (first == last) return number;
    digits = {digits.begin(), last};
  }
  if (std::string_view(".,' ").find(*first) == std::string_view::npos || !is_in_thousands(digits, *first))
    return std::nullopt;
  if (*first == '.' || *first == ',') {
    number.thousands_mark = *first;
    number.decimal_mark = other_mark(*first);
  }
  return number;
}

std::optional<CellNumber> read_ascii_number(std::string_view text, char thousands) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const auto starts_exponent = [](char byte) { return byte == 'e' || byte == 'E' || byte == 'd' || byte == 'D'; };
  const std::string_view digits(text.begin(), std::find_if(text.begin(), text.end(), starts_exponent));
  std::optional<CellNumber> number = marks_of(digits, digits.size() < text.size());
  char plain[400];  // room for the largest double in full
  if (!number || text.size() > sizeof plain) return std::nullopt;

  const char doubtful = number->doubtful_mark == thousands ? '\0' : number->doubtful_mark;
  char* end = plain;
  for (const char byte : digits)
    if (is_digit(byte) || byte == number->decimal_mark || byte == doubtful) *end++ = is_digit(byte) ? byte : '.';
  if (digits.size() < text.size()) {
    *end++ = 'e';
    end = std::copy(text.begin() + digits.size() + 1, text.end(), end);
  }
  const auto [stop, fault] = std::from_chars(plain, end, number->value);
  if (fault != std::errc() || stop != end || !std::isfinite(number->value)) return std::nullopt;
  if (is_negative) number->value = -number->value;
  return number;
}

}  // namespace

std::optional<CellNumber> read_cell_number(std::string_view text, char thousands) {
  if (const auto number = read_ascii_number(text, thousands)) return number;
  return read_ascii_number(trimmed(in_ascii(text)), thousands);
}

void NumberStyle::note(const CellNumber& number, std::string_view text, int line) {
  const auto sight = [&](char mark, Sighting Uses::*use) {
    if (mark != 0 && !(uses_of(mark).*use).seen()) uses_of(mark).*use = {line, std::string(text)};
  };
  sight(number.decimal_mark, &Uses::decimal);
  sight(number.thousands_mark, &Uses::thousands);
  sight(number.doubtful_mark, &Uses::doubtful);
}

void NumberStyle::Sighting::share(const Communicator& communicator) {
  const int rank = communicator.min(seen() ? communicator.rank() : communicator.size());
  if (rank == communicator.size()) return;
  communicator.broadcast(line, rank);
  communicator.broadcast(text, rank);
}

char NumberStyle::settle(const Communicator& communicator, char separator, const std::string& file) {
  for (Uses& uses : uses_)
    for (Sighting* sighting : {&uses.decimal, &uses.thousands, &uses.doubtful}) sighting->share(communicator);
  if (const Sighting& point = uses_of('.').decimal, &comma = uses_of(',').decimal; point.seen() && comma.seen())
    throw input_error({file, std::max(point.line, comma.line)},
                      fmt::format("{} on line {} has a decimal point, but {} on line {} has a decimal comma",
                                  in_quotes(point.text), point.line, in_quotes(comma.text), comma.line),
                      "Write all numbers one way.");
  char thousands = 0;
  for (const char mark : {'.', ','}) {
    const Uses& uses = uses_of(mark);
    const Uses& other = uses_of(other_mark(mark));
    if (!uses.doubtful.seen() || uses.decimal.seen()) continue;
    if (uses.thousands.seen()) {
      thousands = mark;
      continue;
    }
    // Semicolons separate cells where the comma is the decimal mark.
    if (!other.decimal.seen() && !other.doubtful.seen() && (mark == ',') == (separator == ';')) continue;
    throw input_error({file, uses.doubtful.line},
                      fmt::format("{} is ambiguous: its '{}' may be a decimal mark, or separate thousands",
                                  in_quotes(uses.doubtful.text), mark),
                      "Save the numbers without thousands separators, with one kind of decimal mark, and with more or "
                      "fewer decimals than three.");
  }
  return thousands;
}

}  // namespace lobatto
