#pragma once

#include "kernels/line.h"
#include "kernels/oriented.h"

namespace lobatto::kernels {

/// A field's nodes in a team's tensor cells, dealt to its threads in columns along z, a component at a time.
///
/// A GPU's thread would wait for each entry of the restriction in turn, since the compiler moves no load past a
/// scatter. So it reads those of all its columns when this is made, which should be a stage before a scatter.
template <class Team, int px, int py, int pz, int components, Lookup lookup>
class NodeColumns {
 public:
  using Column = Line<typename Team::Number, pz>;

  LOBATTO_HD NodeColumns(const Team& team, const FieldArgument& field) : team_(team), field_(field) {
    if constexpr (holds_entries)
      for_each([&](int round, int cell, int /*component*/, int x, int y)
                   LOBATTO_INLINE { entries_[round] = entries_of(cell, x, y); });
  }

  /// body(cell, component, x, y, the column's numbers)
  template <class Body>
  LOBATTO_HD void gather(const Body& body) const {
    if constexpr (holds_entries) {
      Column columns[rounds];
      for_each([&](int round, int cell, int component, int x, int y)
                   LOBATTO_INLINE { columns[round] = gather_column(round, cell, component, x, y); });
      for_each([&](int round, int cell, int component, int x, int y)
                   LOBATTO_INLINE { body(cell, component, x, y, columns[round]); });
    } else {
      for_each([&](int round, int cell, int component, int x, int y)
                   LOBATTO_INLINE { body(cell, component, x, y, gather_column(round, cell, component, x, y)); });
    }
  }

  /// Scatters column_of(cell, component, x, y).
  template <class ColumnOf>
  LOBATTO_HD void scatter(const ColumnOf& column_of) const {
    for_each([&]([[maybe_unused]] int round, int cell, int component, int x, int y) LOBATTO_INLINE {
      if constexpr (Team::is_gpu) {
        const Line<int, pz> entries = holds_entries ? entries_[round] : entries_of(cell, x, y);
        const Column column = column_of(cell, component, x, y);
        LOBATTO_UNROLL
        for (int z = 0; z < pz; ++z) scatter_entry<lookup>(field_, entries[z], components, component, column[z]);
      } else {
        const Column column = column_of(cell, component, x, y);
        LOBATTO_UNROLL
        for (int z = 0; z < pz; ++z)
          team_.template scatter<nodes, components, lookup>(field_, cell, (z * py + y) * px + x, component, column[z]);
      }
    });
  }

 private:
  static constexpr int nodes = px * py * pz;
  static constexpr int rounds = Team::rounds_for(px * py * components);
  static constexpr int most_entries = 32;  ///< they take a register each
  static constexpr bool holds_entries = Team::is_gpu && rounds * pz <= most_entries;

  /// body(round, cell, component, x, y); the round is 0 unless the entries are held.
  template <class Body>
  LOBATTO_HD void for_each(const Body& body) const {
    const auto visit = [&](int round, int cell, int across, int y)
                           LOBATTO_INLINE { body(round, cell, across % components, across / components, y); };
    if constexpr (holds_entries) {
      team_.template for_each_in_rounds<px * components, py>(visit);
    } else {
      team_.template for_each<px * components, py>([&](int cell, int across, int y)
                                                       LOBATTO_INLINE { visit(0, cell, across, y); });
    }
  }

  LOBATTO_HD Line<int, pz> entries_of(int cell, int x, int y) const {
    Line<int, pz> entries;
    LOBATTO_UNROLL
    for (int z = 0; z < pz; ++z) entries[z] = team_.template entry<nodes, lookup>(field_, cell, (z * py + y) * px + x);
    return entries;
  }

  LOBATTO_HD Column gather_column([[maybe_unused]] int round, int cell, int component, int x, int y) const {
    Column column;
    LOBATTO_UNROLL
    for (int z = 0; z < pz; ++z) {
      if constexpr (holds_entries) {
        column[z] = team_.template value_of<components, lookup>(field_, entries_[round][z], component);
      } else {
        column[z] = team_.template gather<nodes, components, lookup>(field_, cell, (z * py + y) * px + x, component);
      }
    }
    return column;
  }

  const Team& team_;
  const FieldArgument& field_;
  Line<int, pz> entries_[holds_entries ? rounds : 1];
};

}  // namespace lobatto::kernels
