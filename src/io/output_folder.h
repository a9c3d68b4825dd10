#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/communicator.h"
#include "io/folder_claim.h"

namespace lobatto {

/// Where a run's results go. They are written into staging(), and the folder itself stays as it was until publish().
/// A list in the folder names the files that runs have put there: no other file is ever removed or overwritten.
/// Everything but the accessors and the destructor is collective; so are its errors.
class OutputFolder {
 public:
  /// Its presence says that the other results are whole and of the same run.
  static constexpr std::string_view summary_name = "summary.json";
  /// The folder within, for results that publish(Earlier::keep) has displaced.
  static constexpr std::string_view kept_name = "earlier-results";

  /// Creates and locks the folder, and checks that every rank can write to it.
  OutputFolder(std::filesystem::path path, const Communicator& communicator);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& staging() const { return staging_; }

  /// Stages rank 0's text.
  void stage(std::string_view name, std::string_view text) const;

  /// Stages the completed case as case.yaml. Where that would displace the run's `input`, or another file of the
  /// user's, the name is case.completed.yaml.
  void stage_case(const std::filesystem::path& input, std::string_view text);

  enum class Earlier { replace, keep };

  /// Moves the staged files into the folder, the summary last.
  void publish(Earlier earlier);

 private:
  void prepare_staging();
  void discard_staging() const noexcept;
  bool is_users(const std::string& name) const;
  void move_staged_files();

  std::filesystem::path path_;
  std::filesystem::path staging_;
  Communicator communicator_;
  std::optional<FolderClaim> claim_;  // on rank 0, like the next
  std::set<std::string> earlier_;     // the results that are in the folder now
};

}  // namespace lobatto
