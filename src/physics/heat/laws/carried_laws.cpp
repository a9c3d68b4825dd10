#include "physics/heat/laws/carried_laws.h"

#include "kernels/laws/carried_heat.h"

namespace lobatto {
namespace {

int simplex_directions_of(Shape shape) {
  if (shape == Shape::tetrahedron) return 3;
  return shape == Shape::triangle || shape == Shape::prism ? 2 : 0;
}

}  // namespace

SubOperator carried_law_part(CarriedLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                             int degree, double scale) {
  using namespace kernels;
  const auto shared = [&]<int dim>(Int<dim>) {
    return CarriedLaw<dim>{{{{patch.table(), scale}}}, degree, simplex_directions_of(patch.cells()->shape)};
  };
  return patch.bind(name, rule, with_dimension<1>(patch.cells()->mesh->dimension, [&]<int dim>(Int<dim> cells) {
                      if (kind == CarriedLawKind::balance) return handle_of(CarriedBalance<dim>{shared(cells)});
                      if (kind == CarriedLawKind::storage) return handle_of(CarriedStorage<dim>{shared(cells)});
                      if (kind == CarriedLawKind::factors) return handle_of(CarriedFactors<dim>{shared(cells)});
                      return handle_of(LatentOutflow<dim - 1>{shared(Int<dim - 1>{})});
                    }));
}

void set_coupling_law(SubOperator& part) {
  with_dimension<0>(part.rule.dimension, [&]<int dim>(kernels::Int<dim>) {
    part.law = handle_of(kernels::StoredCoupling<dim>{});
    part.diagonal = part.block_diagonal = handle_of(kernels::DiagonalOf<kernels::StoredCoupling<dim, true>, false>{});
  });
}

LawHandle upwind_conduction_law(int dimension) {
  return with_dimension<1>(
      dimension, []<int dim>(kernels::Int<dim>) { return handle_of(kernels::StoredUpwindConduction<dim>{}); });
}

}  // namespace lobatto
