#pragma once

#include <string>
#include <string_view>

namespace lobatto {

/// A user's text as one cell, which a spreadsheet shows and does not evaluate.
std::string csv_cell(std::string_view text);

}  // namespace lobatto
