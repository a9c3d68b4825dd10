#include "base/text.h"

#include <fmt/core.h>
#include <uniconv.h>
#include <unistr.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

namespace lobatto {
namespace {

constexpr std::size_t longest_shown = 70;

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::replace_if(line.begin(), line.end(), is_control, ' ');
  return line;
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && continues_character(text[at])) --at;
  return at;
}

std::string head_of(std::string_view text) {
  if (text.size() <= longest_shown) return on_one_line(text);
  return on_one_line(text.substr(0, character_start(text, longest_shown))) + "...";
}

std::string tail_of(std::string_view text) {
  if (text.size() <= longest_shown) return on_one_line(text);
  return "..." + on_one_line(text.substr(character_start(text, text.size() - longest_shown)));
}

}  // namespace

bool is_utf8(std::string_view text) {
  return u8_check(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()) == nullptr;
}

std::string as_utf8(std::string_view name) {
  std::size_t size = 0;
  const std::unique_ptr<std::uint8_t, void (*)(void*)> converted(
      u8_conv_from_encoding("autodetect_utf8", iconveh_error, name.data(), name.size(), nullptr, nullptr, &size),
      std::free);
  if (!converted) throw std::bad_alloc();  // any bytes are Latin-1, so nothing else can fail
  return {reinterpret_cast<const char*>(converted.get()), size};
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char letter : text) {
    if (letter == separator)
      pieces.emplace_back();
    else
      pieces.back() += letter;
  }
  return pieces;
}

std::string one_of(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i)
    text.append(i == 0 ? "" : i + 1 == names.size() ? " or " : ", ").append(names[i]);
  return text;
}

std::string in_quotes(std::string_view text) { return fmt::format("'{}'", head_of(text)); }

std::string pointing_at(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  const std::string before = tail_of(text.substr(0, at));
  const std::size_t column = before.size() - std::count_if(before.begin(), before.end(), continues_character);
  return before + head_of(text.substr(at)) + "\n  " + std::string(column, ' ') + "^\n  ";
}

std::string markup_text(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const bool is_markup = std::string_view("<>&\"'\t\r\n").find(c) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return result;
}

}  // namespace lobatto
