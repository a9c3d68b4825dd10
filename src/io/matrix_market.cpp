#include "io/matrix_market.h"

#include <fmt/core.h>

#include <iterator>
#include <string>

#include "io/output_file.h"
#include "io/take_turns.h"

namespace lobatto {
namespace {

void append_rows(const std::filesystem::path& file, const SparseRows& matrix) {
  constexpr std::size_t batch_bytes = std::size_t{1} << 20;
  OutputFile output(file, OutputFile::Mode::extend);
  std::string text;
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    for (std::int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
      fmt::format_to(std::back_inserter(text), "{} {} {}\n", matrix.first_row + row + 1, matrix.columns[entry] + 1,
                     matrix.values[entry]);
    if (text.size() < batch_bytes) continue;
    output.append(text);
    text.clear();
  }
  output.append(text);
  output.close();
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
  take_turns(communicator, matrix.rows() > 0, [&] { append_rows(file, matrix); });
}

}  // namespace lobatto
