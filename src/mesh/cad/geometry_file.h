#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lobatto::cad {

enum class Format { geo, step, iges, brep };

std::optional<Format> format_of(const std::filesystem::path& file);

struct LengthUnit {
  std::string name;  ///< in the plural
  double millimetres = 1;
};

/// With the name that a unit of this length has.
LengthUnit unit_of_length(double millimetres);

/// Nothing if the file's global section does not tell.
std::optional<LengthUnit> unit_of_iges(std::string_view text);

/// The order that a .geo file's last `SetOrder` command gives; 0 if it has none.
int order_commanded_by(std::string_view script);

}  // namespace lobatto::cad
