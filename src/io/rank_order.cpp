#include "io/rank_order.h"

#include <optional>
#include <string>

#include "base/election.h"
#include "base/phase.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

constexpr int turn_tag = 7602;
constexpr int appended_bytes_tag = 7603;
constexpr std::size_t append_message_bytes = std::size_t{1} << 20;

/// Keeps the first failure and skips all work after it. The messages must go on, or some rank would be left waiting.
class Attempts {
 public:
  explicit Attempts(const Communicator& communicator) : communicator_(communicator) {}

  void attempt(const std::function<void()>& work) {
    try {
      if (!has_failed_) work();
    } catch (const std::exception&) {
      has_failed_ = true;
      failure_.note(communicator_.rank(), current_error);
    }
  }
  void raise() const { failure_.raise(communicator_); }

 private:
  Communicator communicator_;
  FirstError failure_;
  bool has_failed_ = false;
};

/// A synchronous send returns only once rank 0 has begun to receive, so the next rank cannot overtake it.
void send_to_root(std::string_view bytes, const Communicator& communicator) {
  for (std::size_t done = 0; done < bytes.size(); done += append_message_bytes) {
    const std::string_view message = bytes.substr(done, append_message_bytes);
    MPI_Ssend(message.data(), static_cast<int>(message.size()), MPI_BYTE, 0, appended_bytes_tag, communicator.handle());
    Phase::count_message(message.size());
  }
}

/// The last rank's turn ends with an empty message to rank 0.
void end_turn(const Communicator& communicator) {
  const int next = (communicator.rank() + 1) % communicator.size();
  MPI_Send(nullptr, 0, MPI_BYTE, next, next == 0 ? appended_bytes_tag : turn_tag, communicator.handle());
}

void receive_from_others(const Communicator& communicator, const AppendBytes& append) {
  for (std::string message;; append(message)) {
    MPI_Status status;
    int bytes = 0;
    MPI_Probe(MPI_ANY_SOURCE, appended_bytes_tag, communicator.handle(), &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    message.resize(bytes);
    MPI_Recv(message.data(), bytes, MPI_BYTE, status.MPI_SOURCE, appended_bytes_tag, communicator.handle(),
             MPI_STATUS_IGNORE);
    if (bytes == 0) return;
  }
}

}  // namespace

std::int64_t append_in_rank_order(const std::filesystem::path& file, const Communicator& communicator,
                                  const std::function<void(const AppendBytes&)>& produce) {
  Attempts attempts(communicator);
  std::int64_t size = 0;
  if (communicator.is_root()) {
    std::optional<OutputFile> output;
    attempts.attempt([&] {
      output.emplace(file, OutputFile::Mode::extend);
      produce([&](std::string_view bytes) { output->append(bytes); });
    });
    if (communicator.size() > 1) {
      end_turn(communicator);
      receive_from_others(communicator,
                          [&](std::string_view bytes) { attempts.attempt([&] { output->append(bytes); }); });
    }
    attempts.attempt([&] {
      size = static_cast<std::int64_t>(output->size());
      output->close();
    });
  } else {
    MPI_Recv(nullptr, 0, MPI_BYTE, communicator.rank() - 1, turn_tag, communicator.handle(), MPI_STATUS_IGNORE);
    attempts.attempt([&] { produce([&](std::string_view bytes) { send_to_root(bytes, communicator); }); });
    end_turn(communicator);
  }
  attempts.raise();
  return communicator.max(size);
}

}  // namespace lobatto
