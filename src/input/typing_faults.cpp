#include "input/typing_faults.h"

#include <fmt/core.h>
#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace lobatto {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// A line without its comment, and with the insides of quotes dropped.
struct BareLine {
  std::string text;
  bool quote_is_open = false;
};

BareLine bare(std::string_view line) {
  std::string text;
  char quote = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool starts_word = i == 0 || std::string_view(" \t[{,").find(line[i - 1]) != nowhere;
    if (quote != 0) {
      if (line[i] == quote) quote = 0;
      continue;
    }
    if (starts_word && line[i] == '#') break;
    if (starts_word && (line[i] == '"' || line[i] == '\'')) quote = line[i];
    text += line[i];
  }
  return {text, quote != 0};
}

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t") == nowhere; }

std::ptrdiff_t left_open(std::string_view text, char opening, char closing) {
  return std::count(text.begin(), text.end(), opening) - std::count(text.begin(), text.end(), closing);
}

Error unquoted_choice(const Place& place) {
  return input_error(place, "YAML misreads `a ? b : c` without quotes",
                     "Put quotes around the expression, as in \"x < 1 ? 2 : 3\".");
}

std::string_view remedy_for(const std::string& message) {
  if (message.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) || message == YAML::ErrorMsg::INVALID_HEX)
    return "In double quotes a backslash starts an escape. Use single quotes, and / in paths.";
  if (message.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR))
    return "Mark a value with &name before *name uses it. Put quotes around a text that starts with '*'.";
  return "Here and in the line above, check the indentation and that ': ' follows each key. Put quotes around a value "
         "that holds ': '.";
}

}  // namespace

Error nested_too_deep(const Place& place) {
  return input_error(place, fmt::format("lists and maps are nested more than {} deep", deepest_document),
                     "Check that every bracket is closed.");
}

SourceText::SourceText(const std::string& text, Place origin) : lines_(split(text, '\n')), origin_(std::move(origin)) {}

Place SourceText::place(int line) const { return {origin_.file, origin_.line > 0 ? origin_.line + line : 0}; }

Place SourceText::place_of_nothing(int line, int column) const {
  line = std::clamp(line, 0, static_cast<int>(lines_.size()) - 1);
  const std::size_t indent = lines_[line].find_first_not_of(' ');
  if (indent != nowhere && static_cast<int>(indent) < column) return place(line);
  while (line > 0 && is_blank(bare(lines_[--line]).text)) continue;
  return place(line);
}

void SourceText::check_layout() const {
  constexpr std::ptrdiff_t most_brackets = 1000;  // generous, since this count is only approximate
  std::ptrdiff_t brackets = 0;
  for (int line = 0; line < static_cast<int>(lines_.size()); ++line) {
    const std::string text = bare(lines_[line]).text;
    const std::string_view rest = std::string_view(text).substr(std::min(text.find_first_not_of(' '), text.size()));
    if (brackets == 0 && rest.starts_with('\t') && !is_blank(rest))
      throw input_error(place(line), "the line is indented with a tab", "YAML needs spaces: replace the tabs.");
    if (rest.find("\xC2\xA0") != nowhere)
      throw input_error(place(line), "the line has a no-break space",
                        "Replace it by a plain space, or put quotes around a name that holds it.");
    if (rest.starts_with("```")) throw input_error(place(line), "the line is a Markdown fence, not YAML", "Remove it.");
    for (const char letter : rest) {
      if ((letter == ']' || letter == '}') && brackets > 0) --brackets;
      if ((letter == '[' || letter == '{') && ++brackets > most_brackets) throw nested_too_deep(place(line));
    }
  }
}

int SourceText::line_of_open_quote() const {
  const auto found =
      std::find_if(lines_.begin(), lines_.end() - 1, [](const std::string& line) { return bare(line).quote_is_open; });
  return static_cast<int>(found - lines_.begin());
}

Error SourceText::syntax_error(const std::string& message, int line, int column,
                               const std::optional<Place>& open_bracket) const {
  line = std::clamp(line, 0, static_cast<int>(lines_.size()) - 1);
  const std::string text = bare(lines_[line]).text;
  if (text.find(':', text.find('?')) != nowhere) return unquoted_choice(place(line));
  if (message == YAML::ErrorMsg::EOF_IN_SCALAR)
    return input_error(place(line_of_open_quote()), "a quote is never closed", "Close it.");
  if (open_bracket && (message == YAML::ErrorMsg::END_OF_SEQ_FLOW || message == YAML::ErrorMsg::END_OF_MAP_FLOW))
    return input_error(*open_bracket, "a bracket that opens here is not closed, or a comma is missing inside it",
                       "Close it, and separate its entries with commas.");
  return input_error(place(line), fmt::format("this is not valid YAML: {}", message),
                     pointing_at(lines_[line], std::max(column, 0)).append(remedy_for(message)));
}

void check_scalar(const Value& scalar, bool is_key, bool in_brackets) {
  if (!is_utf8(scalar.text))
    throw input_error(scalar.place, "a name or value is in an encoding that is not Unicode", "Save the case as UTF-8.");
  if (scalar.quoted) return;
  if (is_key && scalar.text.find('?') != nowhere) throw unquoted_choice(scalar.place);
  if (in_brackets && left_open(scalar.text, '(', ')') > 0)
    throw input_error(scalar.place, fmt::format("{} has a '(' that is not closed", in_quotes(scalar.text)),
                      "Inside [ ] or { } a comma ends a value: put quotes around an expression that holds one.");
}

void check_for_decimal_comma(const Value& member, const Value& next_member) {
  if (member.text.empty() || !is_digit(member.text.back())) return;
  if (next_member.kind != Value::Kind::nothing || next_member.key.empty() || !is_digit(next_member.key.front())) return;
  throw input_error(member.place,
                    fmt::format("in {}, {} has a decimal comma", member.key,
                                in_quotes(fmt::format("{},{}", member.text, next_member.key))),
                    "Write decimals with a point, and thousands with no separator.");
}

}  // namespace lobatto
