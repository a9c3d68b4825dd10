#pragma once

#include <string>
#include <string_view>

namespace lobatto {

/// A user's text as one cell, which a spreadsheet shows and does not evaluate.
std::string csv_cell(std::string_view text);

/// Ends the name of a column: "_x" and so on for a vector, "_xx" and so on for a symmetric tensor, which has more than
/// three components.
const char* component_suffix(std::size_t component, std::size_t components);

}  // namespace lobatto
