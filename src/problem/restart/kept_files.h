#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace lobatto {

/// The files of a series that a checkpoint needs, such as its frames. They are hard links in the checkpoint's folder,
/// or else copies, so they outlive a run that is killed and one that publishes its results. For one rank.
class KeptFiles {
 public:
  KeptFiles(std::filesystem::path staging, std::filesystem::path folder)
      : staging_(std::move(staging)), folder_(std::move(folder)) {}

  /// Keeps what has been staged since the last call, and returns the list of all that is kept.
  std::string keep();

  /// Stages the files of such a list again. Throws an Error if one is missing or short.
  void bring_back(const std::string& list);

  /// Removes the kept files that the list of the last call does not name.
  void remove_others() const;

 private:
  std::filesystem::path staging_;
  std::filesystem::path folder_;
  std::map<std::string, std::uintmax_t> sizes_;
};

}  // namespace lobatto
