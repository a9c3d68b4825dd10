#include "cluster/slurm/shell_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/error.h"

namespace lobatto {

Words split_words(std::string_view text, std::string_view origin) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = letter == '\\' && at + 1 < text.size() &&
                         (quote == 0 || (quote == '"' && (text[at + 1] == '"' || text[at + 1] == '\\')));
    if (escapes) {
      words.back() += text[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0)
    throw input_error({}, fmt::format("{} has a {} that is not closed", origin, quote),
                      "Close it, or put a backslash before it.");
  return words;
}

std::string shell_quoted(const Words& words) {
  const auto is_plain = [](char letter) {
    return (letter > 0 && std::isalnum(letter)) || std::string_view("-_./=:,+").find(letter) != std::string_view::npos;
  };
  std::string text;
  for (const std::string& word : words) {
    if (!text.empty()) text += ' ';
    if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) {
      text += word;
      continue;
    }
    text += '\'';
    for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    text += '\'';
  }
  return text;
}

}  // namespace lobatto
