#include "backends/fused/dense_mma.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/fused/source_text.h"

namespace lobatto {
namespace {

/// The matrix of one product of a warp, with an entry for each thread: which of the four numbers it multiplies, and
/// which of the tile's results it adds to. NVIDIA's thread t gets columns 2 (t % 4) and the next of a product, so its
/// columns are shuffled to make those results t % 4 and t % 4 + 4.
std::pair<int, int> entry_of_thread(MatrixCores cores, int thread) {
  if (cores == MatrixCores::amd) return {thread / 16, thread % 16};
  const int column = thread / 4;
  return {thread % 4, column / 2 + column % 2 * 4};
}

void append_pieces(const DenseField& field, const MmaBlock& block, std::vector<double>& tables) {
  for (int point = 0; point < field.spec.basis->points; point += field.is_output ? 4 : block.tile())
    for (int slot = 0; slot < field.type.slots(); ++slot)
      for (int node = 0; node < field.nodes(); node += field.is_output ? block.tile() : 4)
        for (int thread = 0; thread < block.warp_size(); ++thread) {
          const auto [number, result] = entry_of_thread(block.cores, thread);
          tables.push_back(field.is_output ? field.entry(slot, point + number, node + result)
                                           : field.entry(slot, point + result, node + number));
        }
}

/// Gives each field its place in shared memory. The inputs start at 0, and so do the outputs.
class SharedOffsets {
 public:
  explicit SharedOffsets(const MmaBlock& block) : block_(block) {}

  int take(const DenseField& field) {
    int& end = ends_[field.is_output ? 1 : 0];
    if (!field.has_matrix()) return end;
    const int cell_stride = field.nodes() * field.type.components | (block_.cores == MatrixCores::amd ? 1 : 0);
    return std::exchange(end, end + (field.is_output ? block_.shares : 1) * block_.cells * cell_stride);
  }
  int size() const { return std::max(ends_[0], ends_[1]); }

 private:
  MmaBlock block_;
  std::array<int, 2> ends_{};
};

/// What a thread holds of its cells, without addresses and temporaries.
int registers_for_numbers(const TermSpec& spec, const MmaBlock& block) {
  const int fours = block.tile() / 4;
  int numbers = 0;  // of each cell
  for (const DenseField& field : dense_fields(spec)) {
    numbers += field.type.width() * (field.has_matrix() && !field.is_output ? fours : 1);
    if (field.has_matrix() && field.is_output)
      numbers += field.type.components * fours * groups_of(field.nodes(), block.tile());
  }
  const int thread_cells = 16 * 4 / block.warp_size();
  return 2 * thread_cells * numbers;
}

}  // namespace

DenseSource dense_mma_source(const TermSpec& spec, const MmaBlock& block) {
  SharedOffsets offsets(block);
  int output_nodes = 0;
  std::string members = type_lists(spec, "Offsets", [&](const DenseField& field) {
    if (field.is_output && field.has_matrix()) output_nodes = std::max(output_nodes, field.nodes());
    return fmt::format("Int<{}>", offsets.take(field));
  });
  members += fmt::format("  static constexpr int cells = {}, shares = {}, output_nodes = {};\n", block.cells,
                         block.shares, output_nodes);
  members += fmt::format("  using Cores = {}MatrixCores;\n", block.cores == MatrixCores::amd ? "Amd" : "Nvidia");
  DenseSource source = dense_form(spec, members, [&](const DenseField& field, std::vector<double>& tables) {
    append_pieces(field, block, tables);
  });
  const std::string_view headers[] = {"kernels/fused/dense_mma.h"};
  source.text = source_preamble(spec, headers) + source.text + "using Kernel = DenseMmaKernel<Form>;\n";
  return source;
}

int mma_shared_bytes(const TermSpec& spec, const MmaBlock& block) {
  SharedOffsets offsets(block);
  for (const DenseField& field : dense_fields(spec)) offsets.take(field);
  return offsets.size() * bytes_of(Precision::fp64);
}

std::vector<bool> mma_merged_outputs(const TermSpec& spec) {
  std::vector<bool> merged;
  for (const DenseField& field : dense_fields(spec))
    if (field.is_output)
      merged.push_back(spec.has_slots && field.has_matrix() && field.type.components == 1 && !field.spec.is_oriented);
  return merged;
}

std::optional<MmaBlock> choose_mma_block(const TermSpec& spec, MatrixCores cores) {
  int most_nodes = 0;
  int most_components = 0;
  bool has_point_data = false;
  for (const DenseField& field : dense_fields(spec)) {
    most_nodes = std::max(most_nodes, field.nodes());
    if (field.has_matrix()) most_components = std::max(most_components, field.type.components);
    has_point_data |= field.type.kind == FieldKind::point_data;
  }
  const MmaBlock one_warp{cores};
  const int registers = registers_for_numbers(spec, one_warp);
  if (most_nodes < 10 || registers > 224) return std::nullopt;  // the products would be mostly padding, or would spill
  if (cores == MatrixCores::amd) return one_warp;               // its barriers cost nothing

  if (!has_point_data || most_components > 1) return MmaBlock{cores, 32, 1, registers <= 100 ? 96 : 255};
  // Point data set the pace. Warps that share cells read them in one go, before the caches lose what was prefetched.
  const int tiles = groups_of(spec.rule.size(), 8);
  const int shares = groups_of(tiles, groups_of(tiles, 6));
  return MmaBlock{cores, shares == 1 ? 32 : 16, shares, registers <= 88 ? 128 : registers <= 120 ? 168 : 255};
}

}  // namespace lobatto
