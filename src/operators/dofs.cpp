#include "operators/dofs.h"

#include <limits>
#include <utility>

#include "base/error.h"
#include "space/set_up_cache.h"

namespace lobatto {
namespace {

int checked_components(const Space& space, int components) {
  if (space.mesh->communicator.any(Index{space.count} * components > std::numeric_limits<int>::max()))
    throw resource_error("a rank has more than 2^31 unknowns", "Use more ranks.");
  return components;
}

std::shared_ptr<const Restriction> cached_restriction(Device& device, const CellSet& cells,
                                                      const std::shared_ptr<const Space>& space) {
  if (!SetUpCache::keeps_everything(*space->mesh)) return make_restriction(device, cells, *space);
  const Space* address = space.get();
  const CacheKey key("restriction", address, cells.block, cells.shape, cells.cells, cells.faces);
  // The entry holds the space, so that no other gets its address.
  const auto make = [&] { return std::pair{make_restriction(device, cells, *space), space}; };
  return cached(*space->mesh, key, SetUpCache::Making::alone, make)->first;
}

}  // namespace

Dofs::Dofs(Backend& backend, std::shared_ptr<const Space> space, int components, std::vector<int> fixed)
    : backend_(&backend),
      space_(std::move(space)),
      components_(checked_components(*space_, components)),
      fixed_(std::move(fixed)),
      fixed_on_device_(backend.device(), fixed_),
      halo_(backend.device(), *space_, components) {}

Dofs::Dofs(Backend& backend, const std::shared_ptr<const Space>& space, std::vector<int> fixed, SlantedNodes slanted,
           double smoothing_effort)
    : Dofs(backend, space, space->mesh->dimension) {
  constrain(std::move(fixed), std::move(slanted));
  are_displacements_ = true;
  smoothing_effort_ = smoothing_effort;
}

void Dofs::constrain(std::vector<int> fixed, SlantedNodes slanted) {
  fixed_ = std::move(fixed);
  fixed_on_device_ = Array<int>(device(), fixed_);
  slanted_ = std::move(slanted);
  slanted_nodes_ = Array<int>(device(), slanted_.nodes);
  projectors_ = Array<double>(device(), slanted_.projectors);
}

std::shared_ptr<const Restriction> Dofs::restriction_to(const CellSet& cells) const {
  if (!cells.is_whole_block()) return cached_restriction(device(), cells, space_);
  auto restriction = block_restrictions_[cells.block].lock();
  if (!restriction) block_restrictions_[cells.block] = restriction = cached_restriction(device(), cells, space_);
  return restriction;
}

}  // namespace lobatto
