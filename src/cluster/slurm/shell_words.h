#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

using Words = std::vector<std::string>;

/// Splits at spaces as a shell does, heeding quotes and backslashes, but expands nothing. `origin` names the text in
/// the error for a quote that is left open.
Words split_words(std::string_view text, std::string_view origin);

/// Shell source that stands for exactly these words.
std::string shell_quoted(const Words& words);

}  // namespace lobatto
