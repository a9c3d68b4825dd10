#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.h"

namespace lobatto {

/// Reads a user's text file a block at a time, as any editor saved it. UTF-16 and UTF-32 become UTF-8, every kind of
/// line end becomes '\n', and byte-order marks are dropped. Other bytes pass as they are.
class TextStream {
 public:
  /// `kind`, such as "case file", and `named_at` are for the Error if it cannot be read.
  TextStream(const std::string& file, std::string_view kind, Place named_at);
  TextStream(const TextStream&) = delete;
  TextStream& operator=(const TextStream&) = delete;
  ~TextStream();

  /// Appends the next block; false if there is none. A zero byte is an Error: it is no text.
  bool read(std::string& text);

  /// The part of the file that has been read, from 0 to 1.
  double progress() const { return bytes_read_ >= size_ ? 1 : bytes_read_ / size_; }

 private:
  class WideDecoder;
  struct Closer {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  Error unreadable(int code) const;
  std::string read_bytes();

  std::string file_;
  std::string kind_;
  Place named_at_;
  std::unique_ptr<std::FILE, Closer> stream_;
  std::unique_ptr<WideDecoder> decoder_;  ///< null for a file whose bytes pass as they are
  double size_ = 0;
  double bytes_read_ = 0;
  bool after_return_ = false;
  int line_ = 1;
};

}  // namespace lobatto
