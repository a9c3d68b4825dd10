#include "base/text_stream.h"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <new>
#include <optional>
#include <utility>

namespace lobatto {

/// Turns UTF-16 or UTF-32 into UTF-8. ICU tells which it is, and keeps any character that the end of a block cuts.
class TextStream::WideDecoder {
 public:
  /// Null unless ICU is certain that the file which starts with these bytes is in one of those encodings.
  static std::unique_ptr<WideDecoder> for_file(std::string_view head) {
    constexpr int certain = 100;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), head.data(), static_cast<int>(std::min<std::size_t>(head.size(), 256)),
                   &status);
    const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
    if (!match || ucsdet_getConfidence(match, &status) < certain) return nullptr;
    auto decoder = std::make_unique<WideDecoder>(ucsdet_getName(match, &status));
    return ucnv_getMinCharSize(decoder->from_.getAlias()) > 1 ? std::move(decoder) : nullptr;
  }

  explicit WideDecoder(const char* encoding) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding, &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status)) throw std::bad_alloc();
  }

  /// The next block; an empty one ends the file. Nothing if the bytes are not in the encoding.
  std::optional<std::string> decode(const std::string& bytes) {
    std::string text(2 * bytes.size() + U8_MAX_LENGTH, '\0');
    const char* from = bytes.data();
    char* to = text.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &to, to + text.size(), &from, from + bytes.size(), pivot_.data(),
                   &pivot_read_, &pivot_written_, pivot_.data() + pivot_.size(), /*reset=*/0,
                   /*flush=*/static_cast<UBool>(bytes.empty()), &status);
    if (U_FAILURE(status)) return std::nullopt;
    text.resize(to - text.data());
    return text;
  }

 private:
  icu::LocalUConverterPointer from_, to_;
  std::array<UChar, 1024> pivot_{};  ///< ICU converts by way of this buffer of UTF-16
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

TextStream::TextStream(const std::string& file, std::string_view kind, Place named_at)
    : file_(file), kind_(kind), named_at_(std::move(named_at)), stream_(std::fopen(file.c_str(), "rb")) {
  if (!stream_) throw unreadable(errno);
  std::error_code unknown;  // as for a pipe
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  size_ = unknown ? 0 : static_cast<double>(size);
}

TextStream::~TextStream() = default;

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

bool TextStream::read(std::string& text) {
  const bool is_first = bytes_read_ == 0;
  std::string block = read_bytes();
  const bool has_more = !block.empty();
  if (is_first) decoder_ = WideDecoder::for_file(block);
  if (decoder_) {
    std::optional<std::string> decoded = decoder_->decode(block);
    if (!decoded)
      throw input_error({file_}, "the file is cut off, or is not text",
                        fmt::format("Save the {} again, as UTF-8.", kind_));
    block = std::move(*decoded);
  }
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
