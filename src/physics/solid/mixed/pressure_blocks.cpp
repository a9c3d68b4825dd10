#include "physics/solid/mixed/pressure_blocks.h"

#include <fmt/core.h>

#include <utility>

#include "kernels/laws/mixed_pressure.h"
#include "physics/solid/laws/strain_kinds.h"

namespace lobatto {
namespace {

/// The mean of (x_i - mean of x_i) (x_j - mean of x_j) over a reference cell.
double covariance_in(Shape shape, int i, int j) {
  const Quadrature rule = quadrature_with(shape, 3);
  double measure = 0, first = 0, second = 0, product = 0;
  for (std::size_t k = 0; k < rule.points.size(); ++k) {
    measure += rule.weights[k];
    first += rule.weights[k] * rule.points[k][i];
    second += rule.weights[k] * rule.points[k][j];
    product += rule.weights[k] * rule.points[k][i] * rule.points[k][j];
  }
  return (product - first * second / measure) / measure;
}

}  // namespace

void PressureBlocks::add(std::shared_ptr<const CellSet> cells, Rule rule, std::shared_ptr<StoredData> data) {
  Binding pressure = unknowns_->pressure_field(*cells, rule);
  cells_.push_back({std::move(cells), std::move(rule), stored(std::move(data)), std::move(pressure)});
}

SubOperator PressureBlocks::part_on(const Cells& cells, const char* name, const Binding& input,
                                    const Binding& output) const {
  return {fmt::format("{} on {}, degree {}", name, name_of(cells.cells->shape), unknowns_->all()->space().degree),
          cells.cells,
          cells.rule,
          {},
          {input, cells.data},
          {output}};
}

Form PressureBlocks::forces() const {
  Form form{unknowns_->all(), unknowns_->all(), {}};
  for (const Cells& cells : cells_) {
    SubOperator& part = form.parts.emplace_back(part_on(cells, "the force of the pressure unknown", cells.pressure,
                                                        active_field(*form.test, *cells.cells, cells.rule)));
    part.law = with_strains_of(*cells.cells->mesh, [](auto dim, auto has_hoop) {
      return handle_of(kernels::PressureForce<decltype(dim)::value, decltype(has_hoop)::value>{});
    });
  }
  return form;
}

Form PressureBlocks::volume_changes() const {
  Form form{unknowns_->all(), unknowns_->all(), {}};
  for (const Cells& cells : cells_) {
    SubOperator& part = form.parts.emplace_back(
        part_on(cells, "the change of volume", active_field(*form.test, *cells.cells, cells.rule), cells.pressure));
    part.law = with_strains_of(*cells.cells->mesh, [](auto dim, auto has_hoop) {
      return handle_of(kernels::VolumeChange<decltype(dim)::value, decltype(has_hoop)::value>{});
    });
  }
  return form;
}

template <bool is_scalar>
SubOperator PressureBlocks::mass_part(const Cells& cells, const Binding& pressure,
                                      const std::array<double, 3>& factors) const {
  SubOperator part = part_on(cells, "the compliance", pressure, pressure);
  with_strains_of(*cells.cells->mesh, [&](auto dimension, auto has_hoop) {
    constexpr int dim = decltype(dimension)::value, components = is_scalar ? 1 : dim;
    part.set_linear_law(
        kernels::PressureMass<dim, decltype(has_hoop)::value, components>{{}, {factors[0], factors[1], factors[2]}});
  });
  return part;
}

template <bool is_scalar>
SubOperator PressureBlocks::stabilising_part(const Cells& cells, const Binding& pressure, double factor) const {
  SubOperator part = part_on(cells, "the stabilisation of the pressure", pressure, pressure);
  with_strains_of(*cells.cells->mesh, [&](auto dimension, auto has_hoop) {
    constexpr int dim = decltype(dimension)::value, components = is_scalar ? 1 : dim;
    kernels::PressureStabilisation<dim, decltype(has_hoop)::value, components> law{};
    for (int k = 0; k < dim * dim; ++k)
      law.covariance[kernels::symmetric_index(dim, k / dim, k % dim)] =
          factor * covariance_in(cells.cells->shape, k / dim, k % dim);
    part.set_linear_law(law);
  });
  return part;
}

std::vector<SubOperator> PressureBlocks::stabilisation() const {
  std::vector<SubOperator> parts;
  if (!unknowns_->is_equal_order()) return parts;
  parts.reserve(cells_.size());
  for (const Cells& cells : cells_) parts.push_back(stabilising_part<false>(cells, cells.pressure, -1));
  return parts;
}

std::vector<SubOperator> PressureBlocks::parts() const {
  std::vector<SubOperator> parts = forces().parts;
  for (SubOperator& part : volume_changes().parts) parts.push_back(std::move(part));
  for (const Cells& cells : cells_) {
    SubOperator& part = parts.emplace_back(mass_part<false>(cells, cells.pressure, {-1, 0, 0}));
    // A solver estimates round-off from the diagonal. That of C may be 0, and the Schur complement's has the size of B.
    part.diagonal = mass_part<false>(cells, cells.pressure, {1, 0, 1}).diagonal;
  }
  for (SubOperator& part : stabilisation()) parts.emplace_back(std::move(part)).diagonal.reset();
  return parts;
}

Form PressureBlocks::mass(const std::array<double, 3>& factors) const {
  Form form{unknowns_->pressures(), unknowns_->pressures(), {}};
  for (const Cells& cells : cells_) {
    const Binding pressure = active_field(*form.test, *cells.cells, cells.rule);
    form.parts.push_back(mass_part<true>(cells, pressure, factors));
    if (unknowns_->is_equal_order()) form.parts.push_back(stabilising_part<true>(cells, pressure, factors[0]));
  }
  return form;
}

}  // namespace lobatto
