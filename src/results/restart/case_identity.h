// What a restart compares of the case: every key that its study uses, unless the key's rule is free_to_change().
#pragma once

#include <map>
#include <optional>
#include <string>

#include "io/checkpoint/checkpoint_file.h"
#include "model/case/case.h"

namespace lobatto {

/// By path, as rank 0 sees the files. One that cannot be read twice, such as a pipe, has none.
using FileDigests = std::map<std::string, std::string>;

/// Of the case's point files. Collective.
FileDigests point_file_digests(const Case& input, const Communicator& communicator);

/// An entry "case KEY" for each such key. The point files are known by their digests, so they may move but not change.
CheckpointEntries case_identity(const Case& input, const FileDigests& digests);

/// Says which key differs from the checkpoint's, if one does.
std::optional<std::string> changed_key(const CheckpointEntries& stored, const Case& input, const FileDigests& digests);

}  // namespace lobatto
