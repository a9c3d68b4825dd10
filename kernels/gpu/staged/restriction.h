// From a vector to the columns of its cells, and back.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/oriented.h"

namespace lobatto::kernels::staged {

/// The cell nodes that one thread looks after.
struct NodeShare {
  int nodes[nodes_per_thread];    ///< in the vector; negative at a gap and past the end
  int indices[nodes_per_thread];  ///< in the first component's column; negative past the end
};

LOBATTO_HD NodeShare node_share(const Restriction& restriction) {
  NodeShare share;
  LOBATTO_UNROLL
  for (int k = 0; k < nodes_per_thread; ++k) {
    const int i = (block_index() * nodes_per_thread + k) * plain_threads + thread_index();
    const bool inside = i < restriction.count;
    const int cell = restriction.nodes.quotient(i);
    share.nodes[k] = inside ? restriction.field.nodes[i] : -1;
    if (inside && restriction.field.mask) {
      const int node = i - cell * restriction.nodes.value();
      const int word = cell * mask_words(restriction.nodes.value()) + node / mask_word_bits;
      share.nodes[k] = masked(share.nodes[k], node, restriction.field.mask[word]);
    }
    share.indices[k] = inside ? i + cell * (restriction.components - 1) * restriction.nodes.value() : -1;
  }
  return share;
}

template <class Real, Lookup lookup = Lookup::gaps>
LOBATTO_HD void gather_columns(const Restriction& restriction) {
  const NodeShare share = node_share(restriction);
  for (int component = 0; component < restriction.components; ++component) {
    const Real* vector = static_cast<const Real*>(restriction.field.data) + component;
    Real* columns = static_cast<Real*>(restriction.columns) + component * restriction.nodes.value();
    Real values[nodes_per_thread];
    LOBATTO_UNROLL
    for (int k = 0; k < nodes_per_thread; ++k)
      values[k] =
          gather_entry<lookup>(share.nodes[k], [&](Index node) { return vector[node * restriction.components]; });
    LOBATTO_UNROLL
    for (int k = 0; k < nodes_per_thread; ++k)
      if (share.indices[k] >= 0) columns[share.indices[k]] = values[k];
  }
}

template <class Real, Lookup lookup = Lookup::gaps>
LOBATTO_HD void scatter_columns(const Restriction& restriction) {
  const NodeShare share = node_share(restriction);
  for (int component = 0; component < restriction.components; ++component) {
    const Real* columns = static_cast<const Real*>(restriction.columns) + component * restriction.nodes.value();
    Real values[nodes_per_thread];
    LOBATTO_UNROLL
    for (int k = 0; k < nodes_per_thread; ++k) values[k] = share.indices[k] < 0 ? Real(0) : columns[share.indices[k]];
    LOBATTO_UNROLL
    for (int k = 0; k < nodes_per_thread; ++k)
      scatter_entry<lookup>(restriction.field, share.nodes[k], restriction.components, component, values[k]);
  }
}

}  // namespace lobatto::kernels::staged
