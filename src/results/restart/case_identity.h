// The part of a case that a restart compares: every key that its study uses, unless the key's rule is free_to_change().
#pragma once

#include <map>
#include <optional>
#include <string>

#include "io/checkpoint/checkpoint_file.h"
#include "model/case/case.h"

namespace lobatto {

/// The digests of files by path, as rank 0 sees them. A file that cannot be read twice, such as a pipe, has none.
using FileDigests = std::map<std::string, std::string>;

/// The digests of the case's point files, and of what it reads in the folders of earlier runs. Collective.
FileDigests point_file_digests(const Case& input, const Communicator& communicator);

/// An entry "case KEY" for each compared key. Point files are identified by their digests, so they may move but not
/// change.
CheckpointEntries case_identity(const Case& input, const FileDigests& digests);

/// The completed case as YAML, without the keys `mesh` and `checkpoint`, and with digests in place of its point files.
std::string portable_text(const Case& input, const FileDigests& digests);

/// Says which key differs from the checkpoint's, if one does.
std::optional<std::string> changed_key(const CheckpointEntries& stored, const Case& input, const FileDigests& digests);

}  // namespace lobatto
