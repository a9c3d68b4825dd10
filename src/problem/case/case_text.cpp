#include "problem/case/case_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string_view>

#include "base/error.h"
#include "problem/case/text.h"

namespace lobatto {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t largest_file = 1 << 20;

struct Closer {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

std::string read_bytes(const Place& place) {
  const std::unique_ptr<std::FILE, Closer> stream(std::fopen(place.file.c_str(), "rb"));
  std::string bytes(largest_file + 1, '\0');
  if (stream) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
  if (!stream || std::ferror(stream.get()) != 0) {
    const int cause = errno;
    if (cause == EISDIR) throw input_error(place, "this is a directory, not a case file", "Name a .yaml file.");
    throw input_error(place, fmt::format("cannot read the case file: {}", std::strerror(cause)),
                      "Check its name and its permissions.");
  }
  if (bytes.starts_with("$MeshFormat"))
    throw input_error(place, "this is a mesh, not a case file", "Write a .yaml case that names it as mesh.file.");
  if (bytes.size() > largest_file)
    throw input_error(place, "the case file is larger than the limit of 1 MiB", "Check that it is the right file.");
  return bytes;
}

struct Encoding {
  std::size_t width;
  bool big_endian;
};

/// From the byte-order mark, or from the zeros around a first character, which YAML requires to be ASCII.
Encoding encoding_of(std::string_view bytes) {
  if (bytes.size() < 2) return {1, false};
  if (bytes.starts_with("\0\0"sv)) return {4, true};
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == 0) return {2, true};
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == 0) return {bytes.substr(2, 2) == "\0\0"sv ? 4U : 2U, false};
  return {1, false};
}

void append_utf8(std::string& text, char32_t code) {
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[more] | (code >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string to_utf8(std::string_view bytes, Encoding encoding, const Place& place) {
  if (bytes.size() % encoding.width != 0)
    throw input_error(place, "the file is cut off, or is not text", "Save the case again, as UTF-8.");
  const auto unit = [&](std::size_t at) {
    char32_t value = 0;
    for (std::size_t i = 0; i < encoding.width && at < bytes.size(); ++i)
      value = value << 8 | static_cast<unsigned char>(bytes[at + (encoding.big_endian ? i : encoding.width - 1 - i)]);
    return value;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += encoding.width) {
    char32_t code = unit(at);
    const char32_t next = unit(at + encoding.width);
    if ((code & ~0x3FFU) == 0xD800 && (next & ~0x3FFU) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
      at += encoding.width;
    }
    append_utf8(text, code);
  }
  return text;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i)
    if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
  return plain;
}

void refuse_control_characters(const std::string& text, const std::string& file) {
  const auto found = std::find_if(text.begin(), text.end(),
                                  [](char byte) { return is_control(byte) && byte != '\n' && byte != '\t'; });
  if (found == text.end()) return;
  throw input_error({file, static_cast<int>(1 + std::count(text.begin(), found, '\n'))},
                    fmt::format("this is not plain text: it holds the control character {:#04x}", int{*found}),
                    "Check that it is the right file, and save it as plain text in UTF-8.");
}

}  // namespace

std::string read_case_text(const std::filesystem::path& file) {
  const Place place{file.string()};
  std::string text = read_bytes(place);
  if (const Encoding encoding = encoding_of(text); encoding.width > 1) text = to_utf8(text, encoding, place);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  text = with_plain_line_ends(text);
  refuse_control_characters(text, place.file);
  return text;
}

}  // namespace lobatto
