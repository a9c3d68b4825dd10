#pragma once

#include <set>
#include <string>

#include "run/read_case.h"

namespace lobatto {

/// Validates each stage of a document that has `stages`. `written` names the parameters of the file itself, as opposed
/// to those of `--set`. It does not communicate.
StagedCase read_stages(Value root, const CaseSource& source, const std::set<std::string>& written);

}  // namespace lobatto
