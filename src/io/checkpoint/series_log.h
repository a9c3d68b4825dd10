#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "io/checkpoint/checkpoint_file.h"

namespace lobatto {

/// The entries of a checkpoint that grow with the steps, such as the history. Each checkpoint appends only what is new
/// in them, and holds a mark of where the log ended then. docs/checkpoints.md has the layout. For one rank.
class SeriesLog {
 public:
  explicit SeriesLog(std::filesystem::path file) : file_(std::move(file)) {}

  /// Returns the mark of the new end, once that is on the disk.
  std::string append(const CheckpointEntries& additions);

  /// Each entry's additions up to a mark, joined. The next append goes on from there. Throws an Error if the log is
  /// damaged.
  CheckpointEntries read_to(std::string_view mark);

 private:
  struct Mark {
    std::uint64_t format = 1;
    std::uint64_t bytes = 0;
    std::uint64_t checksum = 0;  ///< of the last record, seeded with that of the record before
  };

  std::filesystem::path file_;
  Mark end_;
};

}  // namespace lobatto
