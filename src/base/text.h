#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

/// Whether a byte of UTF-8 is a character's second or later.
inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

inline bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7f'; }

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline bool is_word_character(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_utf8(std::string_view text);

/// A name from a mesh or point file, which is in UTF-8 or else in Latin-1.
std::string as_utf8(std::string_view name);

/// Without the spaces and tabs around it.
inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

/// The pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

/// "a, b or c".
std::string one_of(const std::vector<std::string>& names);

/// A user's text in single quotes, fit for a message: on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// The text around byte `at`, and under it a line that points there, both indented as a remedy is.
std::string pointing_at(std::string_view text, std::size_t at);

/// Text that stays text in XML, HTML and SVG, in attributes too.
std::string markup_text(std::string_view text);

}  // namespace lobatto
