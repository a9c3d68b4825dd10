#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "model/case/staged_case.h"

namespace lobatto {

/// A case file before it is parsed.
struct CaseSource {
  std::string file;
  std::filesystem::path folder;  ///< absolute; the paths in the case start here
  std::string text;
};

/// Reads the file on rank 0. Collective, and throws on every rank.
CaseSource read_case_source(const std::filesystem::path& file, const Communicator& communicator);

/// A case file that has been parsed and has had its overrides, but has not been validated.
struct CaseDocument {
  Value root;
  std::set<std::string> written;  ///< the parameters that the file itself defines
};

/// Applies the `--set a.b=VALUE` overrides. It does not communicate, like the next.
CaseDocument parse_case(const CaseSource& source, std::vector<std::string> overrides);

/// Validates every stage. It refuses `sweep`, which is for CaseSweep.
StagedCase complete_staged_case(CaseDocument document, const CaseSource& source);

/// Those two in turn. Collective, and throws on every rank.
StagedCase interpret_case(const CaseSource& source, const std::vector<std::string>& overrides,
                          const Communicator& communicator);

/// The same for a file.
StagedCase read_staged_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                            const Communicator& communicator);

/// The same for a caller that takes just one case, so `stages` is refused.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
               const Communicator& communicator);

/// Validates the document of one case. That of a stage follows the `earlier` stages, and has the top level's `mesh`,
/// which is validated already. It does not communicate.
Case complete_case(Value root, const CaseSource& source, std::span<const CaseStage> earlier = {},
                   const Value* mesh = nullptr);

}  // namespace lobatto
