#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/communicator.h"
#include "io/folder/folder_claim.h"
#include "io/folder/layout.h"

namespace lobatto {

/// Where a run's results go. They are written into staging(), and the folder itself stays as it was until publish().
/// A list in the folder names the files that runs have put there: no other file is ever removed or overwritten.
/// Everything but the accessors and the destructor is collective, and throws on every rank.
class OutputFolder {
 public:
  /// Creates and locks the folder, and checks that every rank can write to it. Rank 0 calls `check` once it has the
  /// lock; if that throws, the folder stays as it was.
  OutputFolder(std::filesystem::path path, const Communicator& communicator, const std::function<void()>& check = {});
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& staging() const { return staging_; }

  /// Stages rank 0's text.
  void stage(std::string_view name, std::string_view text) const;

  /// Stages the completed case as case.yaml. Where that would displace the run's `input`, or another file of the
  /// user's, the name is case.completed.yaml, case.completed2.yaml and so on.
  void stage_case(const std::filesystem::path& input, std::string_view text);

  /// What becomes of the results that the folder has.
  enum class Earlier {
    replace,       ///< they are removed, and so are those in earlier-results/
    keep,          ///< they move to earlier-results/ with a notice, unless that has the last good ones already
    keep_quietly,  ///< the same without the notice, for a run that may yet succeed
    update         ///< they are this run's own, and are removed; earlier-results/ stays
  };

  /// Puts the staged files in the place of the folder's results, all at once. It ends the staging.
  void publish(Earlier earlier);

  /// Begins another staging after publish(), with the same completed case.
  void stage_again() const;

 private:
  void prepare_staging(const std::function<void()>& check);
  void discard_staging() const noexcept;
  void stage_earlier_results(const layout::Names& kept) const;

  std::filesystem::path path_;
  std::filesystem::path staging_;
  Communicator communicator_;
  std::optional<FolderClaim> claim_;  // on rank 0, like the rest
  bool has_staging_ = false;
  std::string case_name_, case_text_;
  std::string edited_case_;  // an earlier result that is this run's input, and so has become the user's
};

/// The files and folders there that a run may replace, rename or remove, whatever its own results are called.
std::vector<std::filesystem::path> files_at_risk(const std::filesystem::path& folder);

}  // namespace lobatto
