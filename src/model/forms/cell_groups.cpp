#include "model/forms/cell_groups.h"

#include <fmt/core.h>

#include <utility>

#include "operators/cached_data.h"

namespace lobatto {

SubOperator CellGroup::part(std::string_view name, int degree, const Rule& rule, const Binding& u) const {
  std::string title = fmt::format("{} on {} {}, degree {}", name, name_of(geometry), name_of(cells->shape), degree);
  return {std::move(title), cells, rule, {}, {u, stored(cell_data), Binding{}}, {u}};
}

std::vector<CellGroup> group_cells(Backend& backend, const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                   const std::vector<bool>& must_store,
                                   const std::shared_ptr<const DeviceExpressions>& expressions,
                                   const AppendCellData& append, const std::vector<double>& constants) {
  return group_cells(backend, sort_cells(mesh, material_of, must_store), material_of, expressions, append, constants);
}

std::vector<CellGroup> group_cells(Backend& backend, std::vector<ClassOfCells> sets,
                                   const std::vector<std::vector<int>>& material_of,
                                   const std::shared_ptr<const DeviceExpressions>& expressions,
                                   const AppendCellData& append, const std::vector<double>& constants) {
  std::vector<CellGroup> groups;
  for (ClassOfCells& each : sets) {
    const std::vector<int>* rows = &material_of[each.cells.block];
    CellGroup& group = groups.emplace_back(CellGroup{each.geometry, nullptr, nullptr, std::nullopt});
    if (each.geometry == GeometryClass::general) {
      group.cells = group.patch.emplace(backend, std::move(each.cells), expressions, rows).cells();
      continue;
    }
    group.cells = std::make_shared<const CellSet>(std::move(each.cells));
    const auto recipe = [set = group.cells, geometry = each.geometry, rows, append] {
      return data_of_cells(*set, [&](int cell, std::vector<double>& data) {
        append(set->cell_block(), cell, geometry, (*rows)[cell], data);
      });
    };
    group.cell_data = constants.empty()
                          ? data_from_host(backend, recipe)
                          : cached_data_from_host(
                                backend, {std::string(name_of(each.geometry)), group.cells, rows, constants}, recipe);
  }
  return groups;
}

}  // namespace lobatto
