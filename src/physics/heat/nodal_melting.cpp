#include "physics/heat/nodal_melting.h"

#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "kernels/laws/nodal_melting.h"
#include "operators/bound_term.h"
#include "physics/heat/laws/laws.h"
#include "physics/heat/material_table.h"

namespace lobatto {
namespace {

/// Functions that sum to 1, and whose integrals are positive. Where the element's own are not so, these are their
/// squares, scaled at each point.
std::shared_ptr<const Basis> lumping_basis(const Element& element, const Rule& rule) {
  Basis basis = *make_basis(element, rule);
  if (!basis.tensor && element.degree() > 1)
    for (auto row = basis.values.begin(); row != basis.values.end(); row += basis.nodes) {
      const double sum = std::inner_product(row, row + basis.nodes, row, 0.0);
      for (int node = 0; node < basis.nodes; ++node) row[node] *= row[node] / sum;
    }
  return std::make_shared<const Basis>(std::move(basis));
}

/// Exactly the identity, so that a node which has been stopped at an end of the melting range is seen there.
std::shared_ptr<const Basis> identity_basis(const Element& element) {
  Basis basis = *make_basis(element, nodal_rule(element));
  for (double& value : basis.values) value = std::round(value);
  return std::make_shared<const Basis>(std::move(basis));
}

/// [cell][node]: what a part with no active input adds to each cell's own nodes.
std::shared_ptr<StoredData> cell_vectors_from(Backend& backend, SubOperator part) {
  const Index size = part.outputs[0].restriction->nodes.size();
  const auto recipe = [&backend, size, unprepared = BoundTerm<double>(backend, std::move(part), Usage::once)] {
    BoundTerm<double> bound = unprepared;  // this copy lets go of its inputs afterwards
    bound.prepare();
    auto vectors = Array<double>::zeros(backend.device(), size);
    bound.term().apply(bound.arguments(nullptr, vectors.data(), 0));
    return vectors;
  };
  return std::make_shared<StoredData>(backend, recipe);
}

}  // namespace

NodalMeltingTerms::NodalMeltingTerms(const HeatSpaces& spaces, double scale)
    : model_(&spaces.model()),
      scale_(scale),
      table_(material_table(*model_, spaces.backend().device(), HeatTerms::nodal_melting)) {
  const Mesh& mesh = *model_->mesh;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = model_->material_of[block];
    CellSet melting = select_cells(mesh, block, [&](int cell) {
      return model_->materials[materials[cell]].latent_storage == HeatMaterial::Storage::at_nodes;
    });
    if (mesh.communicator.any(melting.size() > 0))
      cells_.emplace_back(spaces.backend(), std::move(melting), table_, &materials);
  }
}

void NodalMeltingTerms::set_stage_time(const StageTime& stage_time) {
  table_->set_constant(kernels::cell_shift, stage_time.shift);
}

void NodalMeltingTerms::add_to(HeatBalance& balance, int points, const std::shared_ptr<StoredData>& start) const {
  const Dofs& dofs = *balance.residual.test;
  Backend& backend = dofs.backend();
  for (const Patch& patch : cells_) {
    const std::shared_ptr<const CellSet>& cells = patch.cells();
    const Element& element = lagrange_element(cells->shape, dofs.space().degree);
    const std::string name = term_name("melting", patch, dofs);
    const auto own_nodes = discontinuous_restriction(backend.device(), cells->size(), element.size());
    SubOperator shares = heat_law_part(HeatLawKind::latent_load, "the shares of " + name, patch,
                                       gauss_rule(cells->shape, points), scale_);
    shares.outputs = {{own_nodes, lumping_basis(element, shares.rule)}};
    const auto rows = data_from_host(backend, [cells, &materials = model_->material_of[cells->block]] {
      std::vector<double> numbers;
      numbers.reserve(cells->size());
      for (const int cell : cells->cells) numbers.push_back(materials[cell]);
      return numbers;
    });

    const Binding u{dofs.restriction_to(*cells), identity_basis(element)};
    const kernels::NodalMelting law{patch.table()};
    SubOperator part{name,
                     cells,
                     nodal_rule(element),
                     handle_of(kernels::NodalMeltingBalance{law}),
                     {{own_nodes, u.basis, cell_vectors_from(backend, std::move(shares))},
                      stored(rows),
                      {u.restriction, u.basis, start}},
                     {}};
    part.law_memory = table_;
    set_mass_law(balance.add(part, {u}));
    balance.melting.push_back(balance.jacobian.back());

    part.law = handle_of(law);
    part.inputs.push_back(u);
    part.outputs = {u};
    balance.storage.parts.push_back(std::move(part));
  }
}

}  // namespace lobatto
