#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "io/vtk/xml_files.h"

namespace lobatto::vtk {

/// Compresses a piece's arrays block by block on the rank's threads, so that none need be held whole.
class PieceEncoder {
 public:
  /// Stores bytes at a position, which is at most that of the end so far. One thread calls it at a time.
  using Sink = std::function<void(std::uint64_t position, std::string_view bytes)>;
  /// Stores an array's tuples from `begin` up to `end`. Threads call it at once.
  using Source = std::function<void(std::int64_t begin, std::int64_t end, void* tuples)>;

  PieceEncoder(std::vector<ArrayInfo> arrays, Sink sink);

  /// Writes the next array.
  void append(std::int64_t tuples, const Source& source);

  void require_full() const;

  /// Where each array starts.
  const std::vector<std::uint64_t>& offsets() const { return offsets_; }

 private:
  void emit(std::string_view bytes);

  std::vector<ArrayInfo> arrays_;
  Sink sink_;
  std::vector<std::uint64_t> offsets_;
  std::uint64_t size_ = 0;
};

}  // namespace lobatto::vtk
