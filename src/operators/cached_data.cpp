#include "operators/cached_data.h"

#include <span>
#include <utility>

#include "space/set_up_cache.h"

namespace lobatto {

std::shared_ptr<StoredData> cached_data_from_host(Backend& backend, CellDataKey key,
                                                  std::function<std::vector<double>()> recipe) {
  if (!SetUpCache::keeps_everything(*key.cells->mesh)) return data_from_host(backend, std::move(recipe));
  Device& device = backend.device();
  return std::make_shared<StoredData>(backend, [&device, key = std::move(key), recipe = std::move(recipe)] {
    const CellSet& set = *key.cells;
    const auto rows = key.rows ? std::span<const int>(*key.rows) : std::span<const int>();
    const auto kept =
        cached(*set.mesh, CacheKey(key.name, set.block, set.shape, set.cells, set.faces, rows, key.numbers),
               SetUpCache::Making::alone, [&] { return Array<double>(device, recipe()); });
    Array<double> copy(device, kept->size());
    copy.copy_from(*kept);
    return copy;
  });
}

}  // namespace lobatto
