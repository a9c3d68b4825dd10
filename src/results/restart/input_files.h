#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/case/case.h"

// What tells whether the files of a case are still those that earlier work read. Stored, so it must not change.
namespace lobatto {

/// A digest of an earlier one and of the file's contents. A file that cannot be read again, such as a pipe, adds
/// nothing.
std::string digest_with_file(std::string earlier, const std::filesystem::path& file);

/// Of the completed case and all the files that it reads.
std::string fingerprint_of(const Case& input);

}  // namespace lobatto
