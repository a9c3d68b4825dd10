// Separate from elasticity.cpp, because these instantiations are slow to compile.
#include "kernels/laws/elasticity.h"
#include "physics/solid/laws/elasticity.h"

namespace lobatto {

void set_elasticity_law(SubOperator& part, GeometryClass geometry) {
  if (geometry == GeometryClass::trilinear) return part.set_linear_law(kernels::TrilinearElasticity{});
  if (part.cells->mesh->is_axisymmetric) return part.set_linear_law(kernels::StoredElasticity<2, true>{});
  with_dimension<2>(part.rule.dimension, [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    geometry == GeometryClass::affine ? part.set_linear_law(kernels::AffineElasticity<dim>{})
                                      : part.set_linear_law(kernels::StoredElasticity<dim>{});
  });
}

}  // namespace lobatto
