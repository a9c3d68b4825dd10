#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "io/output_file.h"
#include "io/vtk/piece_encoder.h"

namespace lobatto::vtk {

/// A .vtu file with a piece from each of some consecutive ranks, so that the number of files is bounded whatever that
/// of the ranks: by LOBATTO_OUTPUT_FILES, or else 64. The first of them writes it, since network file systems garble
/// pages that two hosts write at once. The others hold their compressed pieces until it asks.
class SharedFile {
 public:
  /// The files are NAME_NUMBER.vtu. A rank has no piece if it has no cells. Collective.
  SharedFile(const std::filesystem::path& folder, const std::string& name, std::int64_t cells,
             std::vector<ArrayInfo> arrays, const Communicator& communicator);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  /// Removes a file that was not closed.
  ~SharedFile();

  /// Every rank must call this first. Like piece(), it does not communicate, so any thread may.
  void open(std::int64_t points);

  /// For a rank that has cells.
  PieceEncoder& piece() { return *piece_; }

  /// Returns the names of all the files, which are those that have cells. Collective, and throws on every rank.
  std::vector<std::string> close();

 private:
  void send_piece();
  void receive_pieces();

  Communicator communicator_;
  int writer_ = 0;
  std::filesystem::path path_;
  std::int64_t points_ = 0, cells_;
  bool is_closed_ = false;
  std::vector<ArrayInfo> arrays_;
  std::vector<PieceInfo> pieces_;  ///< on the writer
  std::vector<int> senders_;       ///< [piece]
  std::optional<OutputFile> file_;
  std::uint64_t data_start_ = 0;
  std::string held_;
  std::optional<PieceEncoder> piece_;
};

/// Refuses a LOBATTO_OUTPUT_FILES that is no count, before any work is lost. Collective.
void check_file_limit(const Communicator& communicator);

}  // namespace lobatto::vtk
