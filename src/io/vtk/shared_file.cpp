#include "io/vtk/shared_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <exception>

#include "base/exchange.h"
#include "base/phase.h"

namespace lobatto::vtk {
namespace {

constexpr int piece_tag = 7601;
constexpr std::size_t piece_message_bytes = std::size_t{1} << 24;

/// As the root's environment has it.
int most_files(const Communicator& communicator) {
  constexpr const char* variable = "LOBATTO_OUTPUT_FILES";
  const char* given = std::getenv(variable);
  std::string text = given && *given != '\0' ? given : "64";
  communicator.broadcast(text);
  int files = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), files).ptr != text.data() + text.size() || files < 1)
    throw input_error({}, fmt::format("{} is '{}'", variable, text), "Set it to a whole number, 1 or more.");
  return files;
}

}  // namespace

void check_file_limit(const Communicator& communicator) { most_files(communicator); }

SharedFile::SharedFile(const std::filesystem::path& folder, const std::string& name, std::int64_t cells,
                       std::vector<ArrayInfo> arrays, const Communicator& communicator)
    : communicator_(communicator), cells_(cells), arrays_(std::move(arrays)) {
  const int team = (communicator.size() - 1) / most_files(communicator) + 1;
  writer_ = communicator.rank() / team * team;
  path_ = folder / fmt::format("{}_{:04}.vtu", name, communicator.rank() / team);
  Mail<std::int64_t> sizes;
  if (cells > 0) sizes[writer_] = {cells};
  for (const auto& [rank, size] : exchange_mail(communicator, std::move(sizes))) {
    senders_.push_back(rank);
    pieces_.push_back({0, size[0], std::vector<std::uint64_t>(arrays_.size())});
  }
}

SharedFile::~SharedFile() {
  if (!file_ || is_closed_) return;
  file_.reset();
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

void SharedFile::open(std::int64_t points) {
  points_ = points;
  if (!pieces_.empty()) {
    file_.emplace(path_);
    file_->append(piece_file_header(arrays_, pieces_));
    data_start_ = file_->size();
  }
  if (cells_ == 0) return;
  piece_.emplace(arrays_, [this](std::uint64_t position, std::string_view bytes) {
    if (file_) return file_->write_at(data_start_ + position, bytes);
    held_.replace(position, bytes.size(), bytes);
  });
}

/// Its number of points, its offsets, then its bytes, in bounded messages of which the last is short.
void SharedFile::send_piece() {
  const std::vector<std::uint64_t>& offsets = piece_->offsets();
  MPI_Ssend(&points_, 1, MPI_INT64_T, writer_, piece_tag, communicator_.handle());
  MPI_Send(offsets.data(), static_cast<int>(offsets.size()), MPI_UINT64_T, writer_, piece_tag, communicator_.handle());
  for (std::size_t done = 0; done <= held_.size(); done += piece_message_bytes) {
    const std::size_t bytes = std::min(piece_message_bytes, held_.size() - done);
    MPI_Send(held_.data() + done, static_cast<int>(bytes), MPI_BYTE, writer_, piece_tag, communicator_.handle());
    Phase::count_message(bytes);
  }
}

/// After a failure it still takes every message, so that no rank is left waiting.
void SharedFile::receive_pieces() {
  std::exception_ptr failure;
  std::string message;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    std::vector<std::uint64_t>& offsets = pieces_[i].offsets;
    if (senders_[i] == writer_) {
      pieces_[i].points = points_;
      offsets = piece_->offsets();
      continue;
    }
    MPI_Recv(&pieces_[i].points, 1, MPI_INT64_T, senders_[i], piece_tag, communicator_.handle(), MPI_STATUS_IGNORE);
    MPI_Recv(offsets.data(), static_cast<int>(offsets.size()), MPI_UINT64_T, senders_[i], piece_tag,
             communicator_.handle(), MPI_STATUS_IGNORE);
    for (std::uint64_t& offset : offsets) offset += file_->size() - data_start_;
    message.resize(piece_message_bytes);
    for (int bytes = piece_message_bytes; bytes == piece_message_bytes;) {
      MPI_Status status;
      MPI_Recv(message.data(), bytes, MPI_BYTE, senders_[i], piece_tag, communicator_.handle(), &status);
      MPI_Get_count(&status, MPI_BYTE, &bytes);
      try {
        if (!failure) file_->append(std::string_view(message).substr(0, bytes));
      } catch (const Error&) {
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

std::vector<std::string> SharedFile::close() {
  communicator_.together([&] {
    if (piece_) piece_->require_full();
  });
  communicator_.together([&] {
    if (piece_ && !file_) send_piece();
    if (!file_) return;
    receive_pieces();
    file_->append(piece_file_ending);
    file_->write_at(0, piece_file_header(arrays_, pieces_));
    file_->close();
  });
  is_closed_ = true;
  return distinct_texts(communicator_, std::vector<std::string>(file_ ? 1 : 0, path_.filename()));
}

}  // namespace lobatto::vtk
