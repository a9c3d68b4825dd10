#include "physics/heat/laws/laws.h"

#include <stdexcept>

#include "kernels/laws/affine_heat.h"
#include "kernels/laws/conductivity_transitions.h"
#include "kernels/laws/heat.h"
#include "kernels/laws/mass.h"
#include "kernels/laws/nodal_melting.h"
#include "model/forms/diffusion.h"

namespace lobatto {
namespace {

/// Cells have 1 to 3 dimensions, and faces 0 to 2.
template <template <int> class Law, bool on_faces>
SubOperator in_its_dimension(const std::string& name, const Patch& patch, const Rule& rule, double scale) {
  return with_dimension<1>(patch.dimension() + on_faces, [&](auto dimension) {
    return patch.evaluating<Law<decltype(dimension)::value - on_faces>>(name, rule, scale);
  });
}

template <template <int> class Law, template <int> class AffineLaw>
SubOperator on_cells(const std::string& name, const Patch& patch, const Rule& rule, double scale) {
  return patch.is_affine() ? in_its_dimension<AffineLaw, false>(name, patch, rule, scale)
                           : in_its_dimension<Law, false>(name, patch, rule, scale);
}

template <bool has_drift>
void set_scaled_diffusion_law(SubOperator& part, const Patch& patch) {
  part.inputs.insert(part.inputs.begin() + 1, patch.metrics());
  with_dimension<1>(part.rule.dimension, [&](auto dimension) {
    part.set_linear_law(kernels::ScaledDiffusion<decltype(dimension)::value, has_drift>{});
  });
}

}  // namespace

SubOperator heat_law_part(HeatLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                          double scale) {
  using namespace kernels;
  switch (kind) {
    case HeatLawKind::cell_balance: return on_cells<CellBalance, AffineBalance>(name, patch, rule, scale);
    case HeatLawKind::cell_storage: return on_cells<CellStorage, AffineStorage>(name, patch, rule, scale);
    case HeatLawKind::cell_factors: return on_cells<CellFactors, AffineFactors>(name, patch, rule, scale);
    case HeatLawKind::capacity_factor: return in_its_dimension<CapacityFactor, false>(name, patch, rule, scale);
    case HeatLawKind::latent_load: return in_its_dimension<LatentLoad, false>(name, patch, rule, scale);
    case HeatLawKind::face_balance: return in_its_dimension<FaceBalance, true>(name, patch, rule, scale);
    case HeatLawKind::face_factor: return in_its_dimension<FaceFactor, true>(name, patch, rule, scale);
    case HeatLawKind::contact_balance: return in_its_dimension<ContactBalance, true>(name, patch, rule, scale);
  }
  throw std::logic_error("there is no such heat law");
}

SubOperator transition_part(TransitionLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                            int points, double scale) {
  return with_dimension<1>(patch.dimension(), [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    kernels::TransitionLaw<dim> law{{{patch.table(), scale}}, {}, points};
    const std::vector<Point>& vertices = reference_cell(patch.cells()->shape).vertices;
    for (std::size_t i = 0; i < std::size(law.vertices); ++i)
      std::copy_n(vertices[i % vertices.size()].begin(), dim, law.vertices[i]);
    return patch.bind(name, rule,
                      kind == TransitionLawKind::balance ? handle_of(kernels::TransitionBalance<dim>{law})
                                                         : handle_of(kernels::TransitionFactors<dim>{law}));
  });
}

LawHandle feedback_law(const Patch& patch) {
  using namespace kernels;
  if (patch.cells()->is_faces()) return handle_of(Feedback<1, 0>{});
  return with_dimension<1>(patch.dimension(), [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    return patch.is_affine() ? handle_of(Feedback<ScaledDiffusion<dim, true>::Factors::width, 1>{})
                             : handle_of(Feedback<StoredTransport<dim>::Factors::width, symmetric_size(dim)>{});
  });
}

void set_flux_slopes_law(SubOperator& part) {
  with_dimension<1>(part.rule.dimension, [&](auto dimension) {
    part.set_linear_law(kernels::StoredFluxSlopes<decltype(dimension)::value>{});
  });
}

void set_transport_law(SubOperator& part, const Patch& patch) {
  if (patch.is_affine()) return set_scaled_diffusion_law<true>(part, patch);
  with_dimension<1>(part.rule.dimension, [&](auto dimension) {
    part.set_linear_law(kernels::StoredTransport<decltype(dimension)::value>{});
  });
}

void set_conduction_law(SubOperator& part, const Patch& patch) {
  patch.is_affine() ? set_scaled_diffusion_law<false>(part, patch)
                    : set_diffusion_law(part, GeometryClass::general, 1, true);
}

void set_mass_law(SubOperator& part) { part.set_linear_law(kernels::StoredMass<1>{}); }

LawHandle contact_law() { return handle_of(kernels::StoredContact{}); }

}  // namespace lobatto
