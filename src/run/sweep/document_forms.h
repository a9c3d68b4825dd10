// Other forms of a document that has not been validated.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "input/document.h"

namespace lobatto {

/// On one line. A number in quotes stays text.
std::string json_text(const Value& value);

/// The texts that name files or folders, those among the values of `sweep` included. They may be relative to `folder`.
std::vector<std::string*> paths_in(Value& root, const std::filesystem::path& folder);

}  // namespace lobatto
