#include "model/forms/cell_groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/large_vector.h"

namespace lobatto {
namespace {

/// append(cell, data) adds the same count of numbers for each cell.
template <class Append>
std::vector<double> data_of_cells(const CellSet& set, const Append& append) {
  if (set.cells.empty()) return {};
  std::vector<double> first;
  append(set.cells[0], first);
  std::vector<double> all = unfilled_vector<double>(first.size() * set.size());
  for_each_range(set.size(), 512, [&](std::int64_t begin, std::int64_t end) {
    std::vector<double> some;
    some.reserve(first.size() * (end - begin));
    for (std::int64_t member = begin; member < end; ++member) append(set.cells[member], some);
    std::copy(some.begin(), some.end(), &all[first.size() * begin]);
  });
  return all;
}

}  // namespace

SubOperator CellGroup::part(std::string_view name, int degree, const Rule& rule, const Binding& u) const {
  std::string title = fmt::format("{} on {} {}, degree {}", name, name_of(geometry), name_of(cells->shape), degree);
  return {std::move(title), cells, rule, {}, {u, stored(cell_data), Binding{}}, {u}};
}

std::vector<CellGroup> group_cells(Backend& backend, const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                   const std::vector<bool>& must_store,
                                   const std::shared_ptr<const DeviceExpressions>& expressions,
                                   const AppendCellData& append) {
  std::vector<CellGroup> groups;
  for (ClassOfCells& each : sort_cells(mesh, material_of, must_store)) {
    const std::vector<int>* rows = &material_of[each.cells.block];
    CellGroup& group = groups.emplace_back(CellGroup{each.geometry, nullptr, nullptr, std::nullopt});
    if (each.geometry == GeometryClass::general) {
      group.cells = group.patch.emplace(backend, std::move(each.cells), expressions, rows).cells();
      continue;
    }
    group.cells = std::make_shared<const CellSet>(std::move(each.cells));
    group.cell_data = data_from_host(backend, [set = group.cells, geometry = each.geometry, rows, append] {
      return data_of_cells(*set, [&](int cell, std::vector<double>& data) {
        append(set->cell_block(), cell, geometry, (*rows)[cell], data);
      });
    });
  }
  return groups;
}

}  // namespace lobatto
