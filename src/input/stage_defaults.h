// How a stage takes the keys of the top level as its defaults. The documents here are not validated yet.
#pragma once

#include <optional>
#include <string_view>

#include "input/schema.h"

namespace lobatto {

/// Whether a key, in lower case, is about the whole case file, so that no stage may have it.
bool is_only_for_top_level(std::string_view key);

/// The study that an entry of `stages` names, or takes from the top level.
Study study_of_stage(const Value& root, const Value& stage, const Schema& schema);

/// A member of the top level as a stage takes it: without the keys, fields and entries that are for other stages of
/// `root` and not for this one. Nothing is left if the whole member is. What no stage knows stays, and so is refused.
std::optional<Value> default_for_stage(const Value& root, const Value& member, const Study& study);

}  // namespace lobatto
