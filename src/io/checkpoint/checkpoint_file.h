// One file that all ranks write, and that any number of ranks can read. docs/checkpoints.md has its layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/communicator.h"
#include "base/error.h"
#include "io/checkpoint/keyed_rows.h"
#include "io/checkpoint/parallel_write.h"

namespace lobatto {

/// Any bytes by name.
using CheckpointEntries = std::map<std::string, std::string>;

/// The same on every machine and in every version.
std::uint64_t stable_hash(std::string_view bytes, std::uint64_t seed = 0);

/// Status 2, with the remedy.
Error damaged_checkpoint(const std::filesystem::path& file, std::string_view fault);
Error checkpoint_of_another_format(const std::filesystem::path& file, std::uint64_t found, std::uint64_t newest);

/// Whether it begins as one of any format does.
bool is_checkpoint_file(const std::filesystem::path& file);

/// The unfinished files that killed runs have left beside `file`.
std::vector<std::filesystem::path> drafts_of_checkpoint_file(const std::filesystem::path& file);

/// Writes rank 0's entries, and each rank's rows of the nodes and of the named tables. All ranks give the same names
/// and widths. The file replaces any other of that name in one step, once it is whole and on the disk. Collective, and
/// throws on every rank.
Writers write_checkpoint_file(const std::filesystem::path& file, const Communicator& communicator,
                              CheckpointEntries entries, const KeyedRows& nodes,
                              const std::map<std::string, KeyedRows>& tables);

/// Everything is collective, and throws on every rank.
class CheckpointFile {
 public:
  /// Reads and checks all but the rows.
  CheckpointFile(std::filesystem::path file, const Communicator& communicator);

  const std::filesystem::path& path() const { return file_; }
  const CheckpointEntries& entries() const { return entries_; }
  /// Throws an Error if it is missing.
  const std::string& entry(const std::string& name) const;
  /// The values at each node.
  int width() const { return static_cast<int>(nodes_.width); }
  /// The values in each row of a table, if there is such a table.
  std::optional<int> width(const std::string& table) const;

  /// [node][width], for any nodes. Each rank reads and checks a slice of the file.
  std::vector<double> values_of(std::span<const RowKey> nodes) const;
  /// The same for a table, which must exist.
  std::vector<double> values_of(const std::string& table, std::span<const RowKey> keys) const;

 private:
  struct Table {
    std::uint64_t rows = 0;
    std::uint64_t width = 0;
    std::uint64_t checksum = 0;
    std::uint64_t start = 0;
  };

  void place_tables(std::uint64_t start, std::uint64_t file_bytes);
  std::vector<double> look_up(const Table& table, std::span<const RowKey> keys, std::string_view what) const;

  std::filesystem::path file_;
  Communicator communicator_;
  CheckpointEntries entries_;
  Table nodes_;
  std::map<std::string, Table> tables_;
};

}  // namespace lobatto
