#include "io/vtk/piece_encoder.h"

#include <lz4.h>
#include <oneapi/tbb/parallel_pipeline.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <utility>

#include "base/threads.h"
#include "io/output_file.h"

namespace lobatto::vtk {
namespace {

constexpr std::int64_t most_block_bytes = 1 << 18;  // stays in a core's cache

/// Room for one block on its way through the pipeline.
class BlockBuffer {
 public:
  void* plain() {
    if (!plain_) plain_ = std::make_unique_for_overwrite<char[]>(most_block_bytes + room);
    return plain_.get();
  }

  void compress(std::int64_t bytes) {
    char* out = plain_.get() + most_block_bytes;
    compressed_ = {out, static_cast<std::size_t>(
                            LZ4_compress_fast(plain_.get(), out, static_cast<int>(bytes), room, acceleration))};
  }

  std::string_view compressed() const { return compressed_; }

 private:
  static constexpr int acceleration = 4;  // the files are hardly larger than with 1
  static constexpr int room = LZ4_COMPRESSBOUND(most_block_bytes);

  std::unique_ptr<char[]> plain_;
  std::string_view compressed_;
};

}  // namespace

PieceEncoder::PieceEncoder(std::vector<ArrayInfo> arrays, Sink sink)
    : arrays_(std::move(arrays)), sink_(std::move(sink)) {}

void PieceEncoder::emit(std::string_view bytes) {
  sink_(size_, bytes);
  size_ += bytes.size();
}

void PieceEncoder::append(std::int64_t tuples, const Source& source) {
  const ArrayInfo& array = arrays_.at(offsets_.size());
  const std::int64_t width = bytes_of_tuple(array), per_block = most_block_bytes / width;
  const std::int64_t blocks = range_count(tuples, per_block);
  // The count of blocks, the full size, the last one's size, then each one's on disk.
  std::vector<std::uint64_t> table(3 + blocks);
  std::ranges::copy(std::array{blocks, per_block * width, tuples % per_block * width}, table.begin());
  offsets_.push_back(size_);
  emit(bytes_of<std::uint64_t>(table));

  // Blocks leave in order, so those that are under way have different buffers.
  std::vector<BlockBuffer> buffers(2 * thread_count() - 1);
  std::int64_t next = 0;
  const auto choose = [&](tbb::flow_control& control) {
    if (next == blocks) control.stop();
    return next < blocks ? next++ : next;
  };
  const auto compress = [&](std::int64_t block) {
    BlockBuffer& buffer = buffers[block % buffers.size()];
    const std::int64_t begin = block * per_block, end = std::min(tuples, begin + per_block);
    source(begin, end, buffer.plain());
    buffer.compress((end - begin) * width);
    return block;
  };
  const auto store = [&](std::int64_t block) {
    const std::string_view bytes = buffers[block % buffers.size()].compressed();
    emit(bytes);
    table[3 + block] = bytes.size();
  };
  using enum tbb::filter_mode;
  tbb::parallel_pipeline(buffers.size(), tbb::make_filter<void, std::int64_t>(serial_in_order, choose) &
                                             tbb::make_filter<std::int64_t, std::int64_t>(parallel, compress) &
                                             tbb::make_filter<std::int64_t, void>(serial_in_order, store));
  sink_(offsets_.back(), bytes_of<std::uint64_t>(table));
}

void PieceEncoder::require_full() const {
  if (offsets_.size() < arrays_.size()) throw std::logic_error("a VTK piece lacks an array");
}

}  // namespace lobatto::vtk
