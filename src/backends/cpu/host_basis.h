#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/contraction.h"
#include "basis/basis.h"

namespace lobatto {

/// A Basis applied to `lanes` interleaved cells, with sizes known only at run time. `derivative` is a direction, or -1
/// for the values.
template <class Real>
class HostBasis {
 public:
  HostBasis(const Basis& basis, int lanes, Contraction<Real> contract)
      : passes_(basis.tensor ? basis.dimension : 1), tensor_(basis.tensor), lanes_(lanes), contract_(contract) {
    const std::size_t entries = basis.values.size();
    add_table(basis, basis.values.data());
    for (std::size_t first = 0; first < basis.derivatives.size(); first += entries)
      add_table(basis, basis.derivatives.data() + first);
    for (auto& buffer : between_) buffer.resize(std::max(basis.cell_nodes(), basis.cell_points()) * lanes);
  }

  void evaluate(int derivative, const Real* at_nodes, Real* at_points) {
    sweep(forward_, derivative, at_nodes, at_points, false);
  }
  void add_transpose(int derivative, const Real* at_points, Real* at_nodes) {
    sweep(transposed_, derivative, at_points, at_nodes, true);
  }

 private:
  void add_table(const Basis& basis, const double* table) {
    const int count = basis.points * basis.nodes;
    forward_.push_back({basis.points, basis.nodes, std::vector<Real>(table, table + count)});
    LineMatrix<Real> transposed{basis.nodes, basis.points, std::vector<Real>(count)};
    for (int i = 0; i < count; ++i)
      transposed.entries[i % basis.nodes * basis.points + i / basis.nodes] = static_cast<Real>(table[i]);
    transposed_.push_back(std::move(transposed));
  }

  void sweep(const std::vector<LineMatrix<Real>>& tables, int derivative, const Real* in, Real* out, bool add) {
    int outer = 1;
    for (int pass = 1; pass < passes_; ++pass) outer *= tables[0].columns;
    int inner = lanes_;
    for (int pass = 0; pass < passes_; ++pass) {
      const LineMatrix<Real>& table = tables[tensor_ ? (derivative == pass ? 1 : 0) : 1 + derivative];
      const bool last = pass == passes_ - 1;
      Real* target = last ? out : between_[pass].data();
      contract_(table, outer, inner, in, target, add && last);
      in = target;
      outer /= table.columns;
      inner *= table.rows;
    }
  }

  int passes_;
  bool tensor_;
  int lanes_;
  Contraction<Real> contract_;
  std::vector<LineMatrix<Real>> forward_;  ///< values, then derivatives
  std::vector<LineMatrix<Real>> transposed_;
  std::vector<Real> between_[2];
};

}  // namespace lobatto
