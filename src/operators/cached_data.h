#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "operators/cell_set.h"
#include "operators/stored_data.h"

namespace lobatto {

/// What the data of a set of cells are a function of, besides the mesh.
struct CellDataKey {
  std::string name;
  std::shared_ptr<const CellSet> cells;
  const std::vector<int>* rows = nullptr;  ///< [cell of the block], such as its material; it must outlive the data
  std::vector<double> numbers{};
};

/// As data_from_host. If the mesh has a SetUpCache, later runs copy the numbers on the device.
std::shared_ptr<StoredData> cached_data_from_host(Backend& backend, CellDataKey key,
                                                  std::function<std::vector<double>()> recipe);

}  // namespace lobatto
