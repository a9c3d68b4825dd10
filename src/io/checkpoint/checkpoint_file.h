// One file that all ranks write, and that any number of ranks can read. docs/checkpoints.md has its layout.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/communicator.h"
#include "base/error.h"

namespace lobatto {

/// Names a node in the same way however the mesh is partitioned.
struct NodeKey {
  std::int64_t first = 0;
  std::int64_t second = 0;

  auto operator<=>(const NodeKey&) const = default;
};

/// Any bytes by name.
using CheckpointEntries = std::map<std::string, std::string>;

/// The same on every machine and in every version.
std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0);

/// Status 2, with the remedy.
Error damaged_checkpoint(const std::filesystem::path& file, std::string_view fault);
Error checkpoint_of_another_format(const std::filesystem::path& file, std::uint64_t found, std::uint64_t known);

/// Whether it begins as one of any format does.
bool is_checkpoint_file(const std::filesystem::path& file);

/// The name under which the file is written.
std::filesystem::path draft_of_checkpoint_file(const std::filesystem::path& file);

/// Writes rank 0's entries, and each rank's nodes with `width` values each. The file replaces any other of that name in
/// one step, once it is whole and on the disk. Collective, and throws on every rank.
void write_checkpoint_file(const std::filesystem::path& file, const Communicator& communicator,
                           const CheckpointEntries& entries, std::span<const NodeKey> nodes, int width,
                           std::span<const double> values);

/// Everything is collective, and throws on every rank.
class CheckpointFile {
 public:
  /// Reads and checks all but the nodes.
  CheckpointFile(std::filesystem::path file, const Communicator& communicator);

  const std::filesystem::path& path() const { return file_; }
  const CheckpointEntries& entries() const { return entries_; }
  /// Throws an Error if it is missing.
  const std::string& entry(const std::string& name) const;
  int width() const { return width_; }

  /// [node][width], for any nodes. Each rank reads and checks a slice of the file.
  std::vector<double> values_of(std::span<const NodeKey> nodes) const;

 private:
  std::vector<std::uint64_t> read_slice() const;

  std::filesystem::path file_;
  Communicator communicator_;
  CheckpointEntries entries_;
  int width_ = 0;
  std::uint64_t nodes_ = 0;
  std::uint64_t nodes_start_ = 0;
  std::uint64_t nodes_checksum_ = 0;
};

}  // namespace lobatto
