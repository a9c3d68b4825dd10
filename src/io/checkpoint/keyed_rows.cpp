#include "io/checkpoint/keyed_rows.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/exchange.h"
#include "io/checkpoint/checkpoint_file.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

RowKey key_in(const std::uint64_t* row) {
  return {static_cast<std::int64_t>(row[0]), static_cast<std::int64_t>(row[1])};
}

}  // namespace

void KeyedRows::add(const RowKey& key, std::span<const double> values) {
  words_.push_back(key.first);
  words_.push_back(key.second);
  for (const double value : values) words_.push_back(std::bit_cast<std::uint64_t>(value));
}

std::uint64_t KeyedRows::checksum(const Communicator& communicator) const {
  std::uint64_t sum = 0;
  for (std::size_t first = 0; first < words_.size(); first += row_words())
    sum += stable_hash(bytes_of(words().subspan(first, row_words())));
  if (communicator.size() > 1) MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, communicator.handle());
  return sum;
}

// Rows and questions meet on the rank that their key hashes to.
std::optional<std::vector<double>> KeyedRows::look_up(std::span<const RowKey> keys,
                                                      const Communicator& communicator) && {
  using Word = std::uint64_t;
  const auto home_of = [&](const RowKey& key) { return home_rank(key.first, communicator); };
  Mail<Word> mail;
  for (const Word* row = words_.data(); row != words_.data() + words_.size(); row += row_words()) {
    std::vector<Word>& parcel = mail[home_of(key_in(row))];
    parcel.insert(parcel.end(), row, row + row_words());
  }
  words_ = std::vector<Word>();
  const std::vector<Word> rows = deliver(communicator, std::exchange(mail, {}));
  std::vector<std::pair<RowKey, const Word*>> index;
  index.reserve(rows.size() / row_words());
  for (std::size_t first = 0; first < rows.size(); first += row_words())
    index.emplace_back(key_in(&rows[first]), rows.data() + first + key_words);
  std::sort(index.begin(), index.end());

  Mail<RowKey> questions;
  for (const RowKey& key : keys) questions[home_of(key)].push_back(key);
  bool is_whole = true;
  for (const auto& [rank, asked] : exchange_mail(communicator, std::move(questions))) {
    std::vector<Word>& answers = mail[rank];
    for (const RowKey& key : asked) {
      const auto found = std::partition_point(index.begin(), index.end(), [&](auto& one) { return one.first < key; });
      const auto has_key = [&](auto row) { return row != index.end() && row->first == key; };
      is_whole = is_whole && has_key(found) && !has_key(found + 1);
      if (is_whole) answers.insert(answers.end(), found->second, found->second + width_);
    }
  }
  if (!communicator.all(is_whole)) return std::nullopt;

  mail = exchange_mail(communicator, std::move(mail));
  std::vector<double> values(keys.size() * width_);
  for (std::size_t row = keys.size(); row-- > 0;) {
    std::vector<Word>& answers = mail[home_of(keys[row])];
    for (int k = width_; k-- > 0; answers.pop_back()) values[row * width_ + k] = std::bit_cast<double>(answers.back());
  }
  return values;
}

}  // namespace lobatto
