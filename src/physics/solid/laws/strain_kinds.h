#pragma once

#include <type_traits>

#include "model/forms/patch.h"

namespace lobatto {

/// Calls work(dimension, has_hoop), with both as compile-time constants, for the strains of a solid on this mesh.
template <class Work>
auto with_strains_of(const Mesh& mesh, const Work& work) {
  if (mesh.is_axisymmetric) return work(kernels::Int<2>{}, std::true_type{});
  return with_dimension<2>(mesh.dimension, [&](auto dimension) { return work(dimension, std::false_type{}); });
}

}  // namespace lobatto
