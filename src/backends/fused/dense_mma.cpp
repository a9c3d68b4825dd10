#include "backends/fused/dense_mma.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "backends/fused/source_text.h"

namespace lobatto {
namespace {

/// The right factor of one product of a warp. Thread t is given row t % 4 of column t / 4, and gets columns 2 (t % 4)
/// and the next of the result; so the columns are shuffled to make those numbers t % 4 and t % 4 + 4.
void append_piece(const DenseField& field, int slot, int first_point, int first_node, std::vector<double>& tables) {
  for (int column = 0; column < 8; ++column)
    for (int row = 0; row < 4; ++row) {
      const int shuffled = column / 2 + column % 2 * 4;
      tables.push_back(field.is_output ? field.entry(slot, first_point + row, first_node + shuffled)
                                       : field.entry(slot, first_point + shuffled, first_node + row));
    }
}

void append_pieces(const DenseField& field, std::vector<double>& tables) {
  for (int point = 0; point < field.spec.basis->points; point += field.is_output ? 4 : 8)
    for (int slot = 0; slot < field.type.slots(); ++slot)
      for (int node = 0; node < field.nodes(); node += field.is_output ? 8 : 4)
        append_piece(field, slot, point, node, tables);
}

/// Gives each field its place in shared memory. The inputs start at 0, and so do the outputs.
class SharedOffsets {
 public:
  explicit SharedOffsets(const MmaBlock& block) : block_(block) {}

  int take(const DenseField& field) {
    int& end = ends_[field.is_output ? 1 : 0];
    const int arrays = field.has_matrix() ? field.type.components * (field.is_output ? block_.shares : 1) : 0;
    return std::exchange(end, end + arrays * block_.cells * field.nodes());
  }
  int size() const { return std::max(ends_[0], ends_[1]); }

 private:
  MmaBlock block_;
  std::array<int, 2> ends_{};
};

/// What a thread holds of its cells, without addresses and temporaries.
int registers_for_numbers(const TermSpec& spec) {
  int numbers = 0;  // of each of its two cells
  for (const DenseField& field : dense_fields(spec)) {
    numbers += field.type.width() * (field.has_matrix() && !field.is_output ? 2 : 1);
    if (field.has_matrix() && field.is_output) numbers += field.type.components * 2 * groups_of(field.nodes(), 8);
  }
  return 4 * numbers;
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
  DenseSource source = dense_form(spec, members, append_pieces);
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

std::optional<MmaBlock> choose_mma_block(const TermSpec& spec) {
  int most_nodes = 0;
  int most_components = 0;
  bool has_point_data = false;
  for (const DenseField& field : dense_fields(spec)) {
    most_nodes = std::max(most_nodes, field.nodes());
    if (field.has_matrix()) most_components = std::max(most_components, field.type.components);
    has_point_data |= field.type.kind == FieldKind::point_data;
  }
  const int registers = registers_for_numbers(spec);
  if (most_nodes < 10 || registers > 224) return std::nullopt;  // the products would be mostly padding, or would spill

  if (!has_point_data || most_components > 1) return MmaBlock{32, 1, registers <= 100 ? 96 : 255};
  // Point data set the pace. Warps that share cells read them in one go, before the caches lose what was prefetched.
  const int tiles = groups_of(spec.rule.size(), 8);
  const int shares = groups_of(tiles, groups_of(tiles, 6));
  return MmaBlock{shares == 1 ? 32 : 16, shares, registers <= 88 ? 128 : registers <= 120 ? 168 : 255};
}

}  // namespace lobatto
