#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>

namespace standin {

inline long long number_in(const char* variable, long long otherwise) {
  const char* value = std::getenv(variable);
  return value ? std::stoll(value) : otherwise;
}

/// Whether `source` contains one of the variable's texts, which | separates.
inline bool is_named_in(const char* variable, std::string_view source) {
  const char* value = std::getenv(variable);
  if (!value) return false;
  std::istringstream texts(value);
  for (std::string text; std::getline(texts, text, '|');)
    if (!text.empty() && source.find(text) != std::string_view::npos) return true;
  return false;
}

}  // namespace standin
