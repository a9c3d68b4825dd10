#include "io/checkpoint/parallel_write.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "base/exchange.h"
#include "io/checkpoint/encoding.h"
#include "io/checkpoint/mpi_file.h"
#include "io/output_file.h"
#include "io/rank_order.h"

namespace lobatto {
namespace {

/// Cuts a file into equal ranges, each of which one rank writes. MPI's collective writes do the same, but on NFS they
/// cut anywhere and rely on locks, which a mount may only pretend to have.
class FileDomains {
 public:
  /// An NFS client writes back whole pages. This is a multiple of every page size, and of Lustre's default stripe.
  static constexpr std::int64_t alignment = std::int64_t{1} << 22;

  FileDomains(std::int64_t file_bytes, int ranks)
      : file_bytes_(file_bytes),
        ranks_(ranks),
        bytes_((file_bytes / ranks / alignment + 1) * alignment),
        count_((file_bytes + bytes_ - 1) / bytes_) {}

  std::int64_t count() const { return count_; }
  /// The writers are spread over the ranks, and so over the nodes.
  int writer_at(std::int64_t position) const { return static_cast<int>(position / bytes_ * ranks_ / count_); }
  std::int64_t end_of_domain_at(std::int64_t position) const { return (position / bytes_ + 1) * bytes_; }
  /// A rank writes up to where the next begins, which may be nothing.
  std::int64_t start_of(int rank) const {
    return std::min(file_bytes_, (rank * count_ + ranks_ - 1) / ranks_ * bytes_);
  }

 private:
  std::int64_t file_bytes_, ranks_, bytes_, count_;
};

/// Sends this rank's `bytes`, which belong at `position`, to their writers, and puts what it is sent into `domain`.
void send_to_writers(std::string_view bytes, std::int64_t position, const FileDomains& domains,
                     const Communicator& communicator, std::span<std::byte> domain) {
  const std::int64_t start = domains.start_of(communicator.rank());
  Mail<std::int64_t> positions;
  std::vector<Parcel> parcels;
  while (!bytes.empty()) {
    const int writer = domains.writer_at(position);
    const std::string_view part = bytes.substr(0, domains.end_of_domain_at(position) - position);
    if (writer == communicator.rank()) {
      std::memcpy(&domain[position - start], part.data(), part.size());
    } else {
      positions[writer] = {position};
      parcels.push_back({writer, std::as_bytes(std::span(part))});
    }
    position += std::ssize(part);
    bytes.remove_prefix(part.size());
  }
  positions = exchange_mail(communicator, std::move(positions));
  exchange_parcels(communicator, parcels, 1, [&](int sender, std::size_t count) {
    std::int64_t& next = positions.at(sender).front();
    return &domain[std::exchange(next, next + static_cast<std::int64_t>(count)) - start];
  });
}

void write_on_root(const std::filesystem::path& file, const Communicator& communicator,
                   std::span<const std::string_view> sections) {
  for (const std::string_view section : sections)
    append_in_rank_order(file, communicator, [&](const AppendBytes& append) { append(section); });
  on_root(communicator, [&] { flush_to_disk(file); });
}

}  // namespace

Writers write_in_parallel(const std::filesystem::path& file, const Communicator& communicator,
                          std::span<const std::string_view> sections) {
  std::int64_t file_bytes = 0;
  std::vector<std::int64_t> positions;
  for (const std::string_view section : sections) {
    positions.push_back(file_bytes + communicator.offset(std::ssize(section)));
    file_bytes += communicator.sum<std::int64_t>(std::ssize(section));
  }
  const FileDomains domains(file_bytes, communicator.size());
  on_root(communicator, [&] { write_file(file, {}); });
  if (domains.count() <= 1 || lacks_locks_for_mpi_io(file, communicator)) {
    write_on_root(file, communicator, sections);
    return domains.count() <= 1 ? Writers::root : Writers::root_without_locks;
  }

  const std::int64_t start = domains.start_of(communicator.rank());
  std::vector<std::byte> domain;
  communicator.together([&] { domain.resize(domains.start_of(communicator.rank() + 1) - start); });
  for (std::size_t i = 0; i < sections.size(); ++i)
    send_to_writers(sections[i], positions[i], domains, communicator, domain);
  if (write_with_mpi_io(file, communicator, start, domain)) return Writers::several;
  write_on_root(file, communicator, sections);
  return Writers::root_without_mpi_io;
}

}  // namespace lobatto
