#pragma once

#include <string>

namespace standin {

/// What the stand-in's hiprtc gives to its hipModuleLoadData.
struct Image {
  std::string source;
  std::string library;

  /// The source, the library's size in decimal, and the library, with nulls between.
  std::string bytes() const { return source + '\0' + std::to_string(library.size()) + '\0' + library; }

  static Image from(const void* bytes) {
    const char* start = static_cast<const char*>(bytes);
    const std::string source = start;
    const std::string size = start + source.size() + 1;
    return {source, {start + source.size() + size.size() + 2, std::stoul(size)}};
  }
};

}  // namespace standin
