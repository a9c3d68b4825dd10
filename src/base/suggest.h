#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

/// With A to Z lowered, whatever the locale.
std::string lower_case(std::string_view text);

/// The candidate that `name` is most likely a misspelling of; empty if none is close.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

/// "Did you mean 'NAME'? ", to start a remedy with; empty if no candidate is close.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

/// "a, b, c". A long list is cut short, and says so.
std::string listed(const std::vector<std::string>& names);

}  // namespace lobatto
