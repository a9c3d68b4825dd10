#include "space/shared_spaces.h"

#include "space/set_up_cache.h"

namespace lobatto {

std::shared_ptr<const SplitSpace> shared_split_space(const Mesh& mesh, int degree, std::span<const Entity> seams,
                                                     Periods periods) {
  const bool is_split = mesh.communicator.any(!seams.empty());
  return cached(mesh, CacheKey("space", degree, is_split, periods, seams), SetUpCache::Making::together,
                [&] { return make_split_space(mesh, degree, seams, periods); });
}

std::shared_ptr<const Space> shared_space(const Mesh& mesh, int degree) {
  const std::shared_ptr<const SplitSpace> whole = shared_split_space(mesh, degree, {});
  return {whole, &whole->space};
}

}  // namespace lobatto
