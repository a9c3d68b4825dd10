// Separate from elasticity.cpp, because these instantiations are slow to compile.
#include "kernels/laws/anisotropic_elasticity.h"
#include "physics/solid/laws/elasticity.h"
#include "physics/solid/laws/strain_kinds.h"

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

void set_anisotropic_law(SubOperator& part, GeometryClass geometry) {
  if (geometry == GeometryClass::affine) return part.set_linear_law(kernels::AffineAnisotropicElasticity{});
  with_strains_of(*part.cells->mesh, [&](auto dim, auto has_hoop) {
    part.set_linear_law(kernels::StoredAnisotropicElasticity<decltype(dim)::value, decltype(has_hoop)::value>{});
  });
}

}  // namespace lobatto
