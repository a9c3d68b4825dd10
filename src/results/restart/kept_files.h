#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace lobatto {

/// The files of a series that a checkpoint needs: its frames, and its tables of samples. They are hard links in the
/// checkpoint's folder, or else copies, so they survive both a killed run and the publishing of results. A list of them
/// has one line for each file, with its size and name. Use it on one rank only.
class KeptFiles {
 public:
  KeptFiles(std::filesystem::path staging, std::filesystem::path folder)
      : staging_(std::move(staging)), folder_(std::move(folder)) {}

  /// Keeps these staged files, which never change, and returns their list.
  std::string keep_frames(std::span<const std::string> names);

  /// Keeps these staged files, which grow, at their present size, and returns their list.
  std::string keep_tables(std::span<const std::string> names);

  /// Stages the files of a list again, and returns the names of the frames' files. Throws an Error if one is missing or
  /// short.
  std::vector<std::string> bring_back(const std::string& list);

  /// The kept files in the folder that this object has neither kept nor brought back.
  std::vector<std::filesystem::path> others() const;

 private:
  std::filesystem::path kept_path(const std::string& name) const;
  void keep_whole(const std::string& name) const;

  std::filesystem::path staging_;
  std::filesystem::path folder_;
  std::map<std::string, std::uintmax_t> sizes_;
  bool has_kept_tables_ = false;
};

}  // namespace lobatto
