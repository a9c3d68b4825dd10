// Separate from diffusion.cpp, because these instantiations are slow to compile.
#include <stdexcept>

#include "kernels/laws/diffusion.h"
#include "model/forms/diffusion.h"

namespace lobatto {
namespace {

template <int dim, int components, bool has_reaction>
void set_law(SubOperator& part, GeometryClass geometry) {
  if (geometry == GeometryClass::general) {
    part.set_linear_law(kernels::StoredDiffusion<dim, components, has_reaction>{});
  } else if (geometry == GeometryClass::affine) {
    part.set_linear_law(kernels::AffineDiffusion<dim, components, has_reaction>{});
  } else if constexpr (dim == 3) {
    part.set_linear_law(kernels::TrilinearDiffusion<components, has_reaction>{});
  }
}

}  // namespace

void set_diffusion_law(SubOperator& part, GeometryClass geometry, int components, bool has_reaction) {
  if (components == 3 && part.rule.dimension == 3 && !has_reaction) return set_law<3, 3, false>(part, geometry);
  if (components != 1) throw std::logic_error("there is no such diffusion law");
  with_dimension<1>(part.rule.dimension, [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    has_reaction ? set_law<dim, 1, true>(part, geometry) : set_law<dim, 1, false>(part, geometry);
  });
}

}  // namespace lobatto
