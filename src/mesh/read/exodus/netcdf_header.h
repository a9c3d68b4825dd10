#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace lobatto::foreign {

/// The length of the header of a file in one of netCDF's classic formats. Nothing if a count in it, or a variable, goes
/// beyond the file's end: the library trusts those, and crashes.
std::optional<std::size_t> classic_header_length(std::string_view bytes);

}  // namespace lobatto::foreign
