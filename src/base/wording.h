#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lobatto {

/// "1,234,567".
std::string grouped(std::int64_t number);

/// "1 rank", "4,096 ranks".
std::string counted(std::int64_t number, std::string_view noun);

/// "1,200 MB", rounded up.
std::string megabytes(double bytes);

}  // namespace lobatto
