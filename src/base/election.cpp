#include "base/election.h"

#include <algorithm>
#include <limits>

#include "base/exchange.h"

namespace lobatto {

int rank_with_least(const Communicator& communicator, bool takes_part, std::span<const double> key) {
  for (const double entry : key) {
    const double least = communicator.min(takes_part ? entry : std::numeric_limits<double>::infinity());
    takes_part = takes_part && entry == least;
  }
  const int rank = communicator.min(takes_part ? communicator.rank() : communicator.size());
  return rank == communicator.size() ? -1 : rank;
}

void FirstError::keep(std::int64_t key, const Error& error) {
  if (error_ && key == key_ && std::string_view(error.what()) >= error_->what()) return;
  key_ = key;
  error_.emplace(error);
}

void FirstError::raise(const Communicator& communicator) const {
  if (!communicator.any(error_.has_value())) return;
  const std::int64_t least = communicator.min(error_ ? key_ : std::numeric_limits<std::int64_t>::max());
  const bool has_least = error_ && key_ == least;
  const std::vector<std::string> texts =
      distinct_texts(communicator, has_least ? std::vector<std::string>{error_->what()} : std::vector<std::string>());
  communicator.together([&] {
    if (has_least && error_->what() == *std::min_element(texts.begin(), texts.end())) throw Error(*error_);
  });
}

}  // namespace lobatto
