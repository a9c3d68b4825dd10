// A checkpoint's values are rows that can be found again on any partition, because each begins with a key.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/communicator.h"

namespace lobatto {

/// Names a node or a cell in the same way however the mesh is partitioned.
struct RowKey {
  std::int64_t first = 0;
  std::int64_t second = 0;

  auto operator<=>(const RowKey&) const = default;
};

/// One rank's share of a table whose rows have a key and `width` values, laid out as in the file.
class KeyedRows {
 public:
  static constexpr std::size_t key_words = 2;

  explicit KeyedRows(int width, std::size_t count = 0) : width_(width), words_(count * row_words()) {}

  int width() const { return width_; }
  std::int64_t count() const { return static_cast<std::int64_t>(words_.size() / row_words()); }
  std::span<std::uint64_t> words() { return words_; }
  std::span<const std::uint64_t> words() const { return words_; }

  void reserve_more(std::size_t rows) { words_.reserve(words_.size() + rows * row_words()); }
  /// There must be `width` values.
  void add(const RowKey& key, std::span<const double> values);

  /// The sum of the hashes of all ranks' rows, which is the same however they are shared out. Collective.
  std::uint64_t checksum(const Communicator& communicator) const;

  /// [key][width], from whichever ranks have the rows. Returns nothing, on every rank, unless each key has exactly one
  /// row. It uses the rows up, to save memory. Collective.
  std::optional<std::vector<double>> look_up(std::span<const RowKey> keys, const Communicator& communicator) &&;

 private:
  std::size_t row_words() const { return key_words + width_; }

  int width_;
  std::vector<std::uint64_t> words_;
};

}  // namespace lobatto
