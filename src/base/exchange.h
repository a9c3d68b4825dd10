#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/communicator.h"

// Sparse exchanges, in which a rank knows whom it writes to but not who writes to it. Nothing here has an entry for
// each rank. All but home_rank() are collective, and carry plain values.
namespace lobatto {

/// Items by the rank that they go to, or came from.
template <class T>
using Mail = std::map<int, std::vector<T>>;

struct Parcel {
  int rank = 0;
  std::span<const std::byte> bytes;
};

/// Where so many more bytes from a rank are to go: always whole items.
using ParcelRoom = std::function<std::byte*(int rank, std::size_t bytes)>;

/// Sends by nonblocking consensus (Hoefler, Siebert and Lumsdaine, PPoPP 2010). If some rank has more than `fan_out`
/// parcels, they are relayed in log(ranks) / log(fan_out) steps, each of fewer than `fan_out` messages a rank.
void exchange_parcels(const Communicator& communicator, std::span<const Parcel> parcels, std::size_t item_bytes,
                      const ParcelRoom& room, int fan_out = 32);

/// What the ranks, this one included, sent here. Empty lists are left out.
template <class T>
Mail<T> exchange_mail(const Communicator& communicator, Mail<T> outgoing) {
  static_assert(std::is_trivially_copyable_v<T>);
  Mail<T> incoming;
  std::vector<Parcel> parcels;
  for (auto& [rank, items] : outgoing) {
    if (items.empty()) continue;
    if (rank == communicator.rank()) {
      incoming[rank] = std::move(items);
    } else {
      parcels.push_back({rank, std::as_bytes(std::span(items))});
    }
  }
  exchange_parcels(communicator, parcels, sizeof(T), [&](int rank, std::size_t bytes) {
    std::vector<T>& items = incoming[rank];
    items.resize(items.size() + bytes / sizeof(T));
    return reinterpret_cast<std::byte*>(items.data() + items.size()) - bytes;
  });
  return incoming;
}

/// As exchange_mail, in one list by ascending sender.
template <class T>
std::vector<T> deliver(const Communicator& communicator, Mail<T> outgoing) {
  Mail<T> incoming = exchange_mail(communicator, std::move(outgoing));
  if (incoming.size() == 1) return std::move(incoming.begin()->second);
  std::size_t count = 0;
  for (const auto& entry : incoming) count += entry.second.size();
  std::vector<T> all;
  all.reserve(count);
  for (; !incoming.empty(); incoming.erase(incoming.begin()))
    all.insert(all.end(), incoming.begin()->second.begin(), incoming.begin()->second.end());
  return all;
}

/// reply(question) for each of `questions`, in their order, as the rank rank_of(question) gives it. `reply` must not
/// throw.
template <class Question, class RankOf, class Reply>
auto ask_ranks(const Communicator& communicator, const std::vector<Question>& questions, const RankOf& rank_of,
               const Reply& reply) {
  using Response = std::decay_t<std::invoke_result_t<Reply, const Question&>>;
  Mail<Question> asked;
  for (const Question& question : questions) asked[rank_of(question)].push_back(question);
  Mail<Response> replies;
  for (const auto& [rank, list] : exchange_mail(communicator, std::move(asked))) {
    std::vector<Response>& out = replies[rank];
    out.reserve(list.size());
    for (const Question& question : list) out.push_back(reply(question));
  }
  replies = exchange_mail(communicator, std::move(replies));
  if (replies.size() == 1) return std::move(replies.begin()->second);
  std::vector<Response> answers(questions.size());
  for (std::size_t i = questions.size(); i-- > 0;) {
    std::vector<Response>& list = replies[rank_of(questions[i])];
    answers[i] = list.back();
    list.pop_back();
  }
  return answers;
}

/// A rank for a key, such that any set of keys, strided ones too, is spread evenly.
inline int home_rank(std::int64_t key, const Communicator& communicator) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return static_cast<int>((static_cast<std::uint64_t>(key) * golden_ratio >> 32) * communicator.size() >> 32);
}

/// The texts that any rank has, each once, in the order of the ranks, on every rank. They are merged up a tree.
std::vector<std::string> distinct_texts(const Communicator& communicator, const std::vector<std::string>& texts);

/// The same for numbers; ascending.
std::vector<std::int64_t> distinct_numbers(const Communicator& communicator, const std::vector<std::int64_t>& numbers);

}  // namespace lobatto
