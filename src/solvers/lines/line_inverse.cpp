#include "solvers/lines/line_inverse.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/threads.h"
#include "kernels/loops/links.h"
#include "operators/displacements.h"
#include "operators/linked_form.h"
#include "solvers/lines/node_lines.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {
namespace {

using kernels::line_lanes;

/// The arrays of kernels::LinePlaces and the groups, on the host.
struct LineLayout {
  std::vector<kernels::LineGroup> groups;
  std::vector<int> first_row;  ///< [line]
  std::vector<int> row_of_node, node_of_row;
  std::vector<unsigned char> reach;
  int rows = 0;
  Index entries = 0;
};

/// Nodes of one cell are at most its degree apart on a line.
LineLayout lay_out(const lines::NodeLines& all, const Space& space, int components) {
  std::vector<int> order(all.count());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return all.length(a) > all.length(b); });
  LineLayout layout;
  layout.first_row.resize(all.count());
  for (int first = 0; first < all.count(); first += line_lanes) {
    const int length = all.length(order[first]);
    const kernels::LineGroup& group = layout.groups.emplace_back(kernels::LineGroup{
        layout.entries, layout.rows, length * components, std::min(length, space.degree + 1) * components - 1});
    for (int i = first; i < std::min(first + line_lanes, all.count()); ++i)
      layout.first_row[order[i]] = layout.rows + i - first;
    layout.rows += group.length * line_lanes;
    layout.entries += Index{group.length} * group.band * line_lanes;
  }

  layout.row_of_node.resize(space.count);
  layout.reach.resize(space.count);
  layout.node_of_row.assign(layout.rows / components, -1);
  for_each_index(all.count(), 1024, [&](Index line) {
    const int lane = layout.first_row[line] % line_lanes;
    for (int k = 0; k < all.length(static_cast<int>(line)); ++k) {
      const int node = all.nodes[all.offsets[line] + k];
      if (node < 0) continue;
      layout.row_of_node[node] = layout.first_row[line] + k * components * line_lanes;
      layout.node_of_row[(layout.row_of_node[node] - lane) / components + lane] = node;
      layout.reach[node] = static_cast<unsigned char>(std::min(k, space.degree));
    }
  });
  return layout;
}

HaloPlan shared_rows(const lines::NodeLines& all, const LineLayout& layout, int components) {
  HaloPlan plan;
  plan.ranks = all.shared.ranks;
  for (std::size_t i = 0; i < plan.ranks.size(); ++i) {
    for (int k = all.shared.offsets[i]; k < all.shared.offsets[i + 1]; ++k) {
      const int line = all.shared.nodes[k];
      for (int r = 0; r < all.length(line) * components; ++r)
        plan.nodes.push_back(layout.first_row[line] + r * line_lanes);
    }
    plan.offsets.push_back(static_cast<int>(plan.nodes.size()));
  }
  return plan;
}

}  // namespace

template <class Real>
LineInverse<Real>::LineInverse(const Form& form, std::shared_ptr<const lines::ThinCells> thin)
    : dofs_(form.test), thin_(std::move(thin)), assembler_(std::in_place, form, Usage::repeated) {
  if (is_linked(form)) linked_diagonal_.emplace(form, Diagonal::Kind::point_blocks);
}

template <class Real>
void LineInverse<Real>::prepare() {
  Device& device = dofs_->device();
  const int components = dofs_->components(), width = (dofs_->space().degree + 1) * components;
  dofs_->backend().prepare();
  const lines::NodeLines all = lines::find_lines(dofs_->space(), *thin_);
  const LineLayout layout = lay_out(all, dofs_->space(), components);
  row_space_.mesh = dofs_->space().mesh;
  row_space_.halo = shared_rows(all, layout, components);
  halo_.emplace(device, row_space_, 1);
  groups_ = Array<kernels::LineGroup>(device, layout.groups);
  row_of_node_ = Array<int>(device, layout.row_of_node);
  rows_ = Array<Real>::zeros(device, layout.rows);

  const Array<int> node_of_row(device, layout.node_of_row);
  const Array<unsigned char> reach(device, layout.reach);
  Array<double> bands = assemble_bands({row_of_node_.data(), node_of_row.data(), reach.data(), components}, width);
  lower_ = Array<Real>(device, layout.entries);
  inverse_pivots_ = Array<Real>(device, layout.rows);
  const kernels::FactoriseLines<Real> factorise{{},    groups_.data(), bands.data(),
                                                width, lower_.data(),  inverse_pivots_.data()};
  const double sound = device.sum(groups_.size() * line_lanes, factorise)[0];
  if (dofs_->communicator().any(sound < static_cast<double>(all.nodes.size() * components))) throw BadDiagonal();
}

template <class Real>
Array<double> LineInverse<Real>::assemble_bands(const kernels::LinePlaces& places, int width) {
  Device& device = dofs_->device();
  const int nodes = dofs_->space().count;
  BlockMatrix blocks = build_rows(device, {nodes, nodes, 0, 0}, kernels::LinePattern{{}, places});
  assembler_->assemble(blocks);
  if (linked_diagonal_) {
    const Array<double> diagonal = linked_diagonal_->assemble();
    for_each_row(device, nodes,
                 kernels::SetDiagonalBlocks{{}, blocks.writable(), diagonal.data(), dofs_->space().owned_count});
  }
  project_blocks(held_nodes(*dofs_), blocks);
  auto bands = Array<double>::zeros(device, rows_.size() * width);
  for_each_row(device, nodes, kernels::BlocksToBands{{}, places, blocks.view(), bands.data(), width});
  Halo sums(device, row_space_, width);
  sums.begin(bands.data());
  sums.finish(bands.data());
  return bands;
}

template <class Real>
void LineInverse<Real>::solve(const Real* b, const Real* product) {
  Device& device = dofs_->device();
  if (!halo_->is_empty()) rows_.zero();  // the rows of other ranks' nodes come from their owners
  device.for_each(dofs_->space().owned_count,
                  kernels::OntoLines<Real>{{}, rows_.data(), row_of_node_.data(), dofs_->components(), b, product});
  halo_->begin(rows_.data());
  halo_->finish(rows_.data());
  if (!device.is_host())
    return device.for_each(
        groups_.size() * line_lanes,
        kernels::SolveLines<Real, 1>{{}, groups_.data(), lower_.data(), inverse_pivots_.data(), rows_.data()});
  const kernels::SolveLines<Real, line_lanes> solve_group{
      {}, groups_.data(), lower_.data(), inverse_pivots_.data(), rows_.data()};
  for (Index group = 0; group < groups_.size(); ++group) solve_group(group);
}

template <class Real>
void LineInverse<Real>::step_from_lines(const Step& how, const Real* x, Array<Real>& previous) const {
  dofs_->device().for_each(dofs_->space().count, kernels::StepFromLines<Real>{{},
                                                                              previous.data(),
                                                                              x,
                                                                              rows_.data(),
                                                                              row_of_node_.data(),
                                                                              dofs_->components(),
                                                                              how.momentum,
                                                                              how.length,
                                                                              how.reads_previous});
  dofs_->zero_fixed(previous);
}

template <class Real>
void LineInverse<Real>::apply(double factor, const Array<Real>& b, Array<Real>& x) {
  solve(b.data(), nullptr);
  step_from_lines({0, static_cast<Real>(factor), false}, nullptr, x);
}

template <class Real>
void LineInverse<Real>::step(const Step& how, const Array<Real>& b, const Array<Real>& product, const Array<Real>& x,
                             Array<Real>& previous) {
  solve(b.data(), product.data());
  step_from_lines(how, x.data(), previous);
}

template <class Real>
Array<Real> LineInverse<Real>::noise() const {
  Array<Real> vector = dofs_->noise<Real>();
  dofs_->device().for_each(dofs_->space().count,
                           kernels::WeighByPivots<Real>{
                               {}, vector.data(), inverse_pivots_.data(), row_of_node_.data(), dofs_->components()});
  return vector;
}

template class LineInverse<double>;
template class LineInverse<float>;

}  // namespace lobatto
