#include "base/text_stream.h"

#include <fmt/core.h>

#include <cerrno>
#include <climits>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/text.h"

namespace lobatto {
namespace {

using namespace std::string_view_literals;

/// From the byte-order mark, or from the zeros around a first character that is ASCII; null for bytes that are not
/// wide.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == 0) return "UTF-16BE";
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == 0) return bytes.substr(2, 2) == "\0\0"sv ? "UTF-32LE" : "UTF-16LE";
  return nullptr;
}

}  // namespace

std::string as_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  std::string converted;
  for (const unsigned char byte : text) {
    if (byte >= 0x80) converted += static_cast<char>(0xC0 | byte >> 6);
    converted += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
  }
  return converted;
}

TextStream::TextStream(const std::string& file, std::string_view kind, Place named_at)
    : file_(file), kind_(kind), named_at_(std::move(named_at)), stream_(std::fopen(file.c_str(), "rb")) {
  if (!stream_) throw unreadable(errno);
  std::error_code unknown;  // as for a pipe
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  size_ = unknown ? 0 : static_cast<double>(size);
}

Error TextStream::unreadable(int code) const {
  const bool is_named = named_at_.file == file_;
  if (code == EISDIR)
    return input_error(named_at_, fmt::format("{} is a directory, not a {}", is_named ? "this" : file_, kind_),
                       "Name a file.");
  return input_error(named_at_,
                     fmt::format("cannot read the {}{}: {}", kind_, is_named ? "" : " " + file_, std::strerror(code)),
                     "Check its name and its permissions.");
}

std::string TextStream::read_bytes() {
  std::string bytes(std::size_t{1} << 16, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream_.get()));
  if (std::ferror(stream_.get()) != 0) throw unreadable(errno);
  bytes_read_ += static_cast<double>(bytes.size());
  return bytes;
}

std::string TextStream::converted(const std::string& bytes) {
  unconverted_ += bytes;
  std::string text(2 * unconverted_.size(), '\0');
  char* from = unconverted_.data();
  char* to = text.data();
  std::size_t left = unconverted_.size();
  std::size_t room = text.size();
  iconv(converter_.get(), &from, &left, &to, &room);
  if (left > 0 && (errno != EINVAL || bytes.empty()))
    throw input_error({file_}, "the file is cut off, or is not text",
                      fmt::format("Save the {} again, as UTF-8.", kind_));
  unconverted_.erase(0, unconverted_.size() - left);
  text.resize(text.size() - room);
  return text;
}

bool TextStream::read(std::string& text) {
  const bool is_first = bytes_read_ == 0;
  std::string block = read_bytes();
  const bool has_more = !block.empty();
  if (const char* encoding = is_first ? wide_encoding(block) : nullptr) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
      throw input_error({file_}, fmt::format("this system cannot read {}", encoding), "Save the file as UTF-8.");
    converter_.reset(converter);
  }
  if (converter_) block = converted(block);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string_view rest = block;
  while (is_first && rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());

  std::size_t size = 0;
  for (const char byte : rest) {
    if (std::exchange(after_return_, byte == '\r') && byte == '\n') continue;
    if (byte == 0)
      throw input_error({file_, line_},
                        rest.starts_with("$MeshFormat") ? fmt::format("this is a mesh, not a {}", kind_)
                                                        : "this is not plain text: it holds the control character 0x00",
                        "Check that it is the right file, and save it as plain text in UTF-8.");
    const bool ends_line = byte == '\r' || byte == '\n';
    if (ends_line && ++line_ == INT_MAX)
      throw input_error({file_}, fmt::format("the file is over the limit of {} lines", INT_MAX - 1), "Split it.");
    block[size++] = ends_line ? '\n' : byte;
  }
  text.append(block, 0, size);
  return has_more;
}

}  // namespace lobatto
