#include "operators/dofs.h"

#include <limits>
#include <utility>

#include "base/error.h"

namespace lobatto {
namespace {

int checked_components(const Space& space, int components) {
  if (space.mesh->communicator.any(Index{space.count} * components > std::numeric_limits<int>::max()))
    throw resource_error("a rank has more than 2^31 unknowns", "Use more ranks.");
  return components;
}

}  // namespace

Dofs::Dofs(Backend& backend, std::shared_ptr<const Space> space, int components, std::vector<int> fixed)
    : backend_(&backend),
      space_(std::move(space)),
      components_(checked_components(*space_, components)),
      fixed_(std::move(fixed)),
      fixed_on_device_(backend.device(), fixed_),
      halo_(backend.device(), *space_, components) {}

}  // namespace lobatto
