#include "io/vtk/piece_decoder.h"

#include <fmt/core.h>
#include <lz4.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <system_error>
#include <utility>

namespace lobatto::vtk {
namespace {

constexpr std::string_view write_again = "Run the earlier case again, or copy its whole output folder again.";

MappedFile mapped(const std::filesystem::path& path) {
  try {
    return MappedFile(path);
  } catch (const std::system_error& failure) {
    throw input_error({path.string()}, fmt::format("this field file cannot be read: {}", failure.code().message()),
                      write_again);
  }
}

}  // namespace

StoredFile::StoredFile(std::filesystem::path path) : path_(std::move(path)), file_(mapped(path_)) {}

void StoredFile::require(bool holds) const {
  if (!holds)
    throw input_error({path_.string()}, "this field file is damaged, or is not as lobatto wrote it", write_again);
}

std::uint64_t StoredFile::number_at(std::uint64_t position) const {
  std::uint64_t number = 0;
  require(position <= text().size() && text().size() - position >= sizeof number);
  std::memcpy(&number, text().data() + position, sizeof number);
  return number;
}

void StoredFile::decode(std::uint64_t position, std::uint64_t skipped, std::span<std::byte> out) const {
  if (out.empty()) return;
  const std::uint64_t blocks = number_at(position), block_bytes = number_at(position + 8);
  require(block_bytes > 0 && block_bytes <= 1 << 24 && blocks <= text().size());
  const std::uint64_t end = skipped + out.size(), first_block = skipped / block_bytes;
  const std::uint64_t end_block = (end - 1) / block_bytes + 1;
  require(end_block <= blocks);
  std::vector<std::uint64_t> starts{position + 8 * (3 + blocks)};
  for (std::uint64_t block = 0; block < end_block; ++block) {
    const std::uint64_t bytes = number_at(position + 8 * (3 + block));
    require(bytes <= 2 * block_bytes + 16 && starts.back() + bytes <= text().size());
    starts.push_back(starts.back() + bytes);
  }
  for_each_index(static_cast<std::int64_t>(end_block - first_block), 1, [&](std::int64_t index) {
    const std::uint64_t block = first_block + index, start = block * block_bytes;
    const auto plain = std::make_unique_for_overwrite<char[]>(block_bytes);
    const int size =
        LZ4_decompress_safe(text().data() + starts[block], plain.get(),
                            static_cast<int>(starts[block + 1] - starts[block]), static_cast<int>(block_bytes));
    const std::uint64_t from = std::max(start, skipped), to = std::min(start + block_bytes, end);
    require(size >= 0 && start + size >= to);
    std::memcpy(&out[from - skipped], &plain[from - start], to - from);
  });
}

}  // namespace lobatto::vtk
