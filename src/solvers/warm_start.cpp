#include "solvers/warm_start.h"

#include "space/set_up_cache.h"

namespace lobatto {

std::shared_ptr<WarmStart> warm_start_for(std::string_view role, const Dofs& dofs, const SolverSettings& settings) {
  const Space* space = &dofs.space();
  if (!SetUpCache::keeps_everything(*space->mesh) || settings.deterministic) return nullptr;
  const int components = dofs.components();
  const CacheKey key("warm start", role, space, components, dofs.fixed(), dofs.slanted().nodes,
                     dofs.slanted().projectors, settings.krylov, settings.preconditioner, settings.smoother,
                     settings.mixed_precision);
  return cached(*space->mesh, key, SetUpCache::Making::together, [&] { return WarmStart{dofs.shared_space()}; });
}

}  // namespace lobatto
