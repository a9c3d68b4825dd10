#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

struct CaseStage {
  std::string name;  ///< empty in a case file without `stages`
  Case input;

  /// Where its files go, in a run whose output folder is `output`.
  std::filesystem::path folder_in(const std::filesystem::path& output) const {
    return name.empty() ? output : output / name;
  }
};

/// A case file: the cases that are solved in turn on one mesh. Without the key `stages`, there is just one.
struct StagedCase {
  std::string file;
  std::string completed_text;  ///< YAML with every default filled in; it repeats the run from any folder
  std::vector<CaseStage> stages;

  bool has_stages() const { return !stages.front().name.empty(); }
  const MeshSource& mesh() const { return stages.front().input.mesh; }
};

StagedCase as_only_stage(Case input);

/// The same error, with a cause that begins by naming the stage, unless `name` is empty.
Error error_in_stage(const std::string& name, const Error& error);

/// Calls `work`, and names the stage in whatever that throws. It does not communicate.
template <class Work>
auto in_stage(const std::string& name, const Work& work) {
  if (name.empty()) return work();
  try {
    return work();
  } catch (const std::filesystem::filesystem_error&) {
    throw;  // the caller knows what this means for the user
  } catch (const std::exception&) {
    throw error_in_stage(name, current_error());
  }
}

}  // namespace lobatto
