#include "io/matrix_market.h"

#include <fmt/core.h>

#include <iterator>
#include <string>

#include "io/output_file.h"
#include "io/rank_order.h"

namespace lobatto {
namespace {

void append_rows(const SparseRows& matrix, const AppendBytes& append) {
  constexpr std::size_t batch_bytes = std::size_t{1} << 20;
  std::string text;
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    for (std::int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
      fmt::format_to(std::back_inserter(text), "{} {} {}\n", matrix.first_row + row + 1, matrix.columns[entry] + 1,
                     matrix.values[entry]);
    if (text.size() < batch_bytes) continue;
    append(text);
    text.clear();
  }
  append(text);
}

}  // namespace

void write_matrix_market(const std::filesystem::path& file, const SparseRows& matrix,
                         const Communicator& communicator) {
  const std::int64_t entries = communicator.sum(matrix.offsets.back());
  communicator.together([&] {
    if (!communicator.is_root()) return;
    write_file(file, fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", matrix.global_rows,
                                 matrix.global_columns, entries));
  });
  append_in_rank_order(file, communicator, [&](const AppendBytes& append) { append_rows(matrix, append); });
}

}  // namespace lobatto
