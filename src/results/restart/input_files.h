#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/case/staged_case.h"

// Digests that tell whether a case's files have changed since an earlier run. They are stored, so the method must not
// change.
namespace lobatto {

/// Extends the digest `earlier` by the file's contents. A file that cannot be read again, such as a pipe, adds nothing.
std::string digest_with_file(std::string earlier, const std::filesystem::path& file);

/// The same for the field files that an entry `{from, field}` reads.
std::string digest_with_run(std::string earlier, const Value& entry);

/// A digest of the completed case and of all the files that it reads.
std::string fingerprint_of(const StagedCase& input);

}  // namespace lobatto
