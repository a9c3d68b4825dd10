// Entries of an oriented restriction. An edge element's unknown is an integral along a segment, and a cell may see that
// segment reversed. The unknowns on a tetrahedron's face come in pairs, on two sides of a small triangle, and a cell
// may use the third side, which is their difference. Two bits of an entry say so, and the rest is the node.
#pragma once

#include "kernels/term_arguments.h"

namespace lobatto::kernels {

inline constexpr int flip_bit = 1 << 30;        ///< the cell's number has the other sign
inline constexpr int difference_bit = 1 << 29;  ///< it is that of the next node less that of this one
inline constexpr int most_oriented_nodes = difference_bit;

/// What a kernel must expect among a restriction's entries.
enum class Lookup {
  plain,
  gaps,
  masked,   ///< gaps that FieldArgument::mask gives
  flips,    ///< but no gaps
  oriented  ///< gaps, flips and differences
};

constexpr bool may_be_gap(Lookup lookup) { return lookup != Lookup::plain && lookup != Lookup::flips; }

constexpr int node_of(int entry) { return entry & (most_oriented_nodes - 1); }
constexpr bool is_flipped(int entry) { return (entry & flip_bit) != 0; }
constexpr bool is_difference(int entry) { return (entry & difference_bit) != 0; }

/// For an entry that is no gap.
template <Lookup lookup>
constexpr int node_in(int entry) {
  return lookup < Lookup::flips ? entry : node_of(entry);
}

template <class T>
LOBATTO_HD T with_sign_of(int entry, T value) {
#ifdef LOBATTO_GPU
  return is_flipped(entry) ? -value : value;
#else
  static constexpr T signs[] = {1, -1};  // a CPU could not predict the branch
  return signs[entry / flip_bit] * value;
#endif
}

/// The cell's number, from load(node).
template <Lookup lookup, class Load>
LOBATTO_HD auto gather_entry(int entry, const Load& load) -> decltype(load(0)) {
  if (may_be_gap(lookup) && entry < 0) return 0;
  const auto value = load(node_in<lookup>(entry));
  if constexpr (lookup < Lookup::flips) {
    return value;
  } else if constexpr (lookup == Lookup::flips) {
    return with_sign_of(entry, value);
  } else {
    const auto next = load(node_of(entry) + (is_difference(entry) ? 1 : 0));
    return with_sign_of(entry, is_difference(entry) ? next - value : value);
  }
}

/// The transpose: calls add(node, share) for each node that has a share of the cell's number.
template <Lookup lookup, class T, class Add>
LOBATTO_HD void share_out(int entry, T value, const Add& add) {
  if (may_be_gap(lookup) && entry < 0) return;
  if constexpr (lookup >= Lookup::flips) value = with_sign_of(entry, value);
  if (lookup == Lookup::oriented && is_difference(entry)) {
    add(node_of(entry) + 1, value);
    value = -value;
  }
  add(node_in<lookup>(entry), value);
}

/// Writes a cell's number to one component of a nodal output.
template <Lookup lookup, class T>
LOBATTO_HD void scatter_entry(const FieldArgument& field, int entry, int components, int component, T value) {
  share_out<lookup>(entry, value,
                    [&](int node, T share) LOBATTO_INLINE { scatter(field, node, components, component, share); });
}

}  // namespace lobatto::kernels
