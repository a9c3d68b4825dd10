#include "physics/heat/laws/laws.h"

#include <stdexcept>

#include "kernels/laws/conductivity_transitions.h"
#include "kernels/laws/heat.h"
#include "kernels/laws/mass.h"

namespace lobatto {
namespace {

/// Cells have 1 to 3 dimensions, and faces 0 to 2.
template <template <int> class Law, bool on_faces>
SubOperator in_its_dimension(const std::string& name, const Patch& patch, const Rule& rule, double scale) {
  return with_dimension<1>(patch.dimension() + on_faces, [&](auto dimension) {
    return patch.evaluating<Law<decltype(dimension)::value - on_faces>>(name, rule, scale);
  });
}

}  // namespace

SubOperator heat_law_part(HeatLawKind kind, const std::string& name, const Patch& patch, const Rule& rule,
                          double scale) {
  using namespace kernels;
  switch (kind) {
    case HeatLawKind::cell_balance: return in_its_dimension<CellBalance, false>(name, patch, rule, scale);
    case HeatLawKind::cell_storage: return in_its_dimension<CellStorage, false>(name, patch, rule, scale);
    case HeatLawKind::cell_factors: return in_its_dimension<CellFactors, false>(name, patch, rule, scale);
    case HeatLawKind::capacity_factor: return in_its_dimension<CapacityFactor, false>(name, patch, rule, scale);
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

LawHandle feedback_law(const CellSet& cells) {
  if (cells.is_faces()) return handle_of(kernels::Feedback<1, 0>{});
  return with_dimension<1>(dimension_of(cells.shape), [](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    return handle_of(kernels::Feedback<kernels::StoredTransport<dim>::Factors::width, kernels::symmetric_size(dim)>{});
  });
}

void set_flux_slopes_law(SubOperator& part) {
  with_dimension<1>(part.rule.dimension, [&](auto dimension) {
    part.set_linear_law(kernels::StoredFluxSlopes<decltype(dimension)::value>{});
  });
}

void set_transport_law(SubOperator& part) {
  with_dimension<1>(part.rule.dimension, [&](auto dimension) {
    part.set_linear_law(kernels::StoredTransport<decltype(dimension)::value>{});
  });
}

void set_mass_law(SubOperator& part) { part.set_linear_law(kernels::StoredMass<1>{}); }

LawHandle contact_law() { return handle_of(kernels::StoredContact{}); }

}  // namespace lobatto
