#include "base/exchange.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "base/phase.h"

namespace lobatto {
namespace {

constexpr int first_exchange_tag = 7400;  // and one more for each step of a relay

/// No rank may start another with the same tag until all have left this one.
void exchange_by_consensus(const Communicator& communicator, std::span<const Parcel> parcels, std::size_t item_bytes,
                           int tag, const ParcelRoom& room) {
  const std::size_t piece = (std::size_t{1} << 30) / item_bytes * item_bytes;  // MPI counts are ints
  std::vector<MPI_Request> sends;
  for (const Parcel& parcel : parcels) {
    for (std::size_t done = 0; done < parcel.bytes.size(); done += piece) {
      const std::size_t bytes = std::min(piece, parcel.bytes.size() - done);
      MPI_Issend(&parcel.bytes[done], static_cast<int>(bytes), MPI_BYTE, parcel.rank, tag, communicator.handle(),
                 &sends.emplace_back());
      Phase::count_message(bytes);
    }
  }
  MPI_Request all_received = MPI_REQUEST_NULL;
  for (int sent = 0, finished = 0; finished == 0;) {
    int waiting = 0, bytes = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, communicator.handle(), &waiting, &status);
    if (waiting != 0) {
      MPI_Get_count(&status, MPI_BYTE, &bytes);
      std::byte* place = room(status.MPI_SOURCE, bytes);
      MPI_Recv(place, bytes, MPI_BYTE, status.MPI_SOURCE, tag, communicator.handle(), MPI_STATUS_IGNORE);
    } else if (sent != 0) {
      MPI_Test(&all_received, &finished, MPI_STATUS_IGNORE);
    } else {
      MPI_Testall(static_cast<int>(sends.size()), sends.data(), &sent, MPI_STATUSES_IGNORE);
      if (sent != 0) MPI_Ibarrier(communicator.handle(), &all_received);
    }
  }
}

/// What precedes a parcel's bytes in a bundle.
struct Envelope {
  int from = 0;
  int to = 0;
  std::size_t bytes = 0;
};

void add_to_bundle(std::vector<std::byte>& bundle, const Envelope& envelope, const std::byte* bytes) {
  const auto heading = std::as_bytes(std::span(&envelope, 1));
  bundle.insert(bundle.end(), heading.begin(), heading.end());
  bundle.insert(bundle.end(), bytes, bytes + envelope.bytes);
}

/// Empties the bundles.
void open_bundles(Mail<std::byte>& bundles, const std::function<void(const Envelope&, const std::byte*)>& visit) {
  for (; !bundles.empty(); bundles.erase(bundles.begin())) {
    const std::vector<std::byte>& bundle = bundles.begin()->second;
    Envelope envelope;
    for (std::size_t at = 0; at < bundle.size(); at += sizeof envelope + envelope.bytes) {
      std::memcpy(&envelope, &bundle[at], sizeof envelope);
      visit(envelope, bundle.data() + at + sizeof envelope);
    }
  }
}

/// Each step covers one digit, in base `fan_out`, of the distance that a parcel has left to go round the ring of ranks.
void relay(const Communicator& communicator, std::span<const Parcel> parcels, const ParcelRoom& room, int fan_out) {
  const int here = communicator.rank(), ranks = communicator.size();
  Mail<std::byte> held;
  for (const Parcel& parcel : parcels)
    add_to_bundle(held[here], {here, parcel.rank, parcel.bytes.size()}, parcel.bytes.data());
  int tag = first_exchange_tag;
  for (std::int64_t unit = 1; unit < ranks; unit *= fan_out) {
    Mail<std::byte> leaving;
    open_bundles(held, [&](const Envelope& envelope, const std::byte* bytes) {
      const std::int64_t hop = (envelope.to - here + ranks) % ranks / unit % fan_out * unit;
      add_to_bundle(leaving[static_cast<int>((here + hop) % ranks)], envelope, bytes);
    });
    held.insert(leaving.extract(here));
    std::vector<Parcel> bundles;
    for (const auto& [rank, bundle] : leaving) bundles.push_back({rank, bundle});
    exchange_by_consensus(communicator, bundles, 1, tag++, [&](int rank, std::size_t bytes) {
      std::vector<std::byte>& bundle = held[rank];
      bundle.resize(bundle.size() + bytes);
      return &bundle[bundle.size() - bytes];
    });
  }
  open_bundles(held, [&](const Envelope& envelope, const std::byte* bytes) {
    if (envelope.bytes > 0) std::memcpy(room(envelope.from, envelope.bytes), bytes, envelope.bytes);
  });
}

/// Texts, each once, as one string in which each follows its length.
class TextSet {
 public:
  void add(const std::string& text) {
    if (!seen_.insert(text).second) return;
    const std::size_t length = text.size();
    packed_.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
  }
  std::string& packed() { return packed_; }

  static std::vector<std::string> unpack(const std::string& packed) {
    std::vector<std::string> texts;
    for (std::size_t at = 0, length = 0; at < packed.size(); at += sizeof length + length) {
      std::memcpy(&length, &packed[at], sizeof length);
      texts.push_back(packed.substr(at + sizeof length, length));
    }
    return texts;
  }

 private:
  std::set<std::string> seen_;
  std::string packed_;
};

}  // namespace

void exchange_parcels(const Communicator& communicator, std::span<const Parcel> parcels, std::size_t item_bytes,
                      const ParcelRoom& room, int fan_out) {
  const int most = communicator.max(static_cast<int>(parcels.size()));  // this also ends the exchange before
  if (most > fan_out) return relay(communicator, parcels, room, fan_out);
  if (most > 0) exchange_by_consensus(communicator, parcels, item_bytes, first_exchange_tag, room);
}

std::vector<std::string> distinct_texts(const Communicator& communicator, const std::vector<std::string>& texts) {
  constexpr int tag = first_exchange_tag - 1;
  const int rank = communicator.rank();
  TextSet set;
  for (const std::string& text : texts) set.add(text);
  int step = 1;
  for (; (rank & step) == 0 && step < communicator.size(); step *= 2) {
    if (rank + step >= communicator.size()) continue;
    MPI_Status status;
    int bytes = 0;
    MPI_Probe(rank + step, tag, communicator.handle(), &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    std::string packed(bytes, '\0');
    MPI_Recv(packed.data(), bytes, MPI_BYTE, rank + step, tag, communicator.handle(), MPI_STATUS_IGNORE);
    for (const std::string& text : TextSet::unpack(packed)) set.add(text);
  }
  std::string& packed = set.packed();
  if (rank > 0) {
    MPI_Send(packed.data(), static_cast<int>(packed.size()), MPI_BYTE, rank - step, tag, communicator.handle());
    Phase::count_message(packed.size());
  }
  communicator.broadcast(packed);
  return TextSet::unpack(packed);
}

std::vector<std::int64_t> distinct_numbers(const Communicator& communicator, const std::vector<std::int64_t>& numbers) {
  std::vector<std::string> texts(numbers.size());
  std::transform(numbers.begin(), numbers.end(), texts.begin(), [](std::int64_t n) { return std::to_string(n); });
  std::vector<std::int64_t> all;
  for (const std::string& text : distinct_texts(communicator, texts)) all.push_back(std::stoll(text));
  std::sort(all.begin(), all.end());
  return all;
}

}  // namespace lobatto
