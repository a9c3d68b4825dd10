#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "model/forms/cell_classes.h"
#include "model/forms/patch.h"

namespace lobatto {

/// Cells of one shape and class of geometry, with the data that an operator's parts share at all degrees.
struct CellGroup {
  GeometryClass geometry;
  std::shared_ptr<const CellSet> cells;
  std::shared_ptr<StoredData> cell_data;
  std::optional<Patch> patch;  ///< for the general class, which has no cell data

  /// A sub-operator whose inputs are the field `u` and the cell data, and whose output is `u`. The caller sets its law.
  SubOperator part(std::string_view name, int degree, const Rule& rule, const Binding& u) const;
};

using AppendCellData = std::function<void(const CellBlock& block, int cell, GeometryClass geometry, int material,
                                          std::vector<double>& data)>;

/// Makes a group for each set of sort_cells(). `expressions` has a row for each material. `append` is kept, and called
/// on any thread whenever the cell data are computed. The mesh and `material_of` must outlive the groups. If
/// `append` depends on nothing but some `constants`, which no other law's do, a sweep shares the data. Collective.
std::vector<CellGroup> group_cells(Backend& backend, const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                   const std::vector<bool>& must_store,
                                   const std::shared_ptr<const DeviceExpressions>& expressions,
                                   const AppendCellData& append, const std::vector<double>& constants = {});

/// The same for sets of the caller's own.
std::vector<CellGroup> group_cells(Backend& backend, std::vector<ClassOfCells> sets,
                                   const std::vector<std::vector<int>>& material_of,
                                   const std::shared_ptr<const DeviceExpressions>& expressions,
                                   const AppendCellData& append, const std::vector<double>& constants = {});

}  // namespace lobatto
