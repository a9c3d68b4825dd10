#include "operators/assembly.h"

#include <algorithm>
#include <utility>

#include "operators/displacements.h"

namespace lobatto {
namespace {

/// One active output's coupling to one active input.
struct Coupling {
  Incidence rows;
  int test_nodes;
  std::vector<int> columns;
  int trial_nodes;
  bool is_oriented;      ///< the table of columns
  std::size_t next = 0;  ///< of rows.nodes
};

std::vector<Coupling> couplings_of(const Form& form) {
  std::vector<Coupling> couplings;
  for (const SubOperator& part : form.parts)
    for (const Binding& output : part.outputs)
      for (const Binding& input : part.inputs)
        if (output.is_active() && input.is_active())
          couplings.push_back({incidence_of(*output.restriction), output.restriction->cell_nodes,
                               input.restriction->nodes.download(), input.restriction->cell_nodes,
                               input.restriction->is_oriented});
  return couplings;
}

NodePattern pattern_of(const Form& form) {
  std::vector<Coupling> couplings = couplings_of(form);
  NodePattern pattern;
  std::vector<int> last_row(form.trial->space().count, -1);
  for (int row = 0; row < form.test->space().count; ++row) {
    const auto add = [&](int column, int /*sign*/) {
      if (std::exchange(last_row[column], row) != row) pattern.columns.push_back(column);
    };
    for (Coupling& coupling : couplings) {
      const Incidence& rows = coupling.rows;
      if (coupling.next == rows.nodes.size() || rows.nodes[coupling.next] != row) continue;
      for (int k = rows.offsets[coupling.next]; k < rows.offsets[coupling.next + 1]; ++k) {
        const int* columns = &coupling.columns[Index{rows.indices[k] / coupling.test_nodes} * coupling.trial_nodes];
        for (int j = 0; j < coupling.trial_nodes; ++j) for_each_node(columns[j], coupling.is_oriented, add);
      }
      ++coupling.next;
    }
    std::sort(pattern.columns.begin() + pattern.offsets.back(), pattern.columns.end());
    pattern.offsets.push_back(std::ssize(pattern.columns));
  }
  return pattern;
}

}  // namespace

Assembler::Assembler(const Form& form, Usage usage)
    : trial_(form.trial), test_(form.test), local_(form, usage), pattern_(pattern_of(form)) {}

SparseRows Assembler::assemble(double factor) {
  std::vector<double> values = local_.assemble(pattern_).download();
  const bool is_solid = trial_ == test_ && test_->are_displacements();
  if (is_solid) project_slanted_blocks(pattern_, *test_, values);
  SparseRows matrix = distribute_rows(pattern_, values, factor, *trial_, *test_);
  if (is_solid) {
    matrix.block_size = test_->components();
    matrix.rigid_modes = rigid_modes(*test_);
    matrix.smoothing_effort = test_->smoothing_effort();
  }
  return matrix;
}

}  // namespace lobatto
