#include "physics/solid/path/load_path.h"

#include <utility>

#include "physics/solid/path/motion.h"

namespace lobatto {

std::unique_ptr<LoadPathProblem> make_load_path(const SolidCase& input, const SolidModel& model, PathRecipe recipe,
                                                Backend& backend) {
  if (input.analysis == Analysis::transient) return std::make_unique<Motion>(input, model, std::move(recipe), backend);
  return std::make_unique<StaticPath>(input, model, std::move(recipe), backend);
}

}  // namespace lobatto
