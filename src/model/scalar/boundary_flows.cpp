#include "model/scalar/boundary_flows.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "base/text.h"
#include "mesh/groups.h"
#include "model/interfaces/ties.h"
#include "model/sampling/own_side.h"
#include "model/scalar/tensor_coefficient.h"
#include "model/supports/reaction_splitter.h"
#include "model/supports/reported_groups.h"

namespace lobatto {
namespace {

EntityIndex index_fixed(const ScalarModel& model) {
  EntityIndex::Entries entries;
  for (int i = 0; i < std::ssize(model.fixed); ++i) entries.add(i, model.fixed[i].groups);
  return EntityIndex(std::move(entries));
}

/// Refuses the groups through which no flow can leave. The number of MPI messages does not grow with the number of
/// groups.
class FlowGroupCheck {
 public:
  FlowGroupCheck(const ScalarModel& model, const EntityIndex& fixed, const EntityIndex& loads)
      : mesh_(model.mesh),
        words_(model.words),
        fixed_(&fixed),
        loads_(&loads),
        contacts_(index_faces(model.contacts, *model.mesh)),
        ties_(model.ties.get()) {}

  /// Collective, and throws on every rank.
  void operator()(std::span<const NamedGroup> groups) const {
    const EntityIndex inner = inner_faces(groups);
    std::vector<int> findings;
    for (const NamedGroup& named : groups) findings.push_back(examine(*named.group, inner));
    mesh_->communicator.reduce(std::span(findings), MPI_BOR);
    for (std::size_t i = 0; i < groups.size(); ++i) judge(*groups[i].group, findings[i], groups[i].entry->place);
  }

 private:
  enum Finding { has_condition = 1, has_resistance = 2, has_bare_inner_face = 4, has_bare_tied_face = 8 };

  bool is_bare(int dimension, const Entity& member) const {
    return !fixed_->has(dimension, member) && !loads_->has(dimension, member);
  }

  /// The groups' inner faces that have no boundary condition.
  EntityIndex inner_faces(std::span<const NamedGroup> groups) const {
    const int dimension = mesh_->dimension - 1;
    std::vector<const Group*> suspects;
    for (const NamedGroup& named : groups)
      if (named.group->has_inner_faces) suspects.push_back(named.group);
    std::vector<Entity> bare = members_with_dimension(suspects, dimension);
    std::erase_if(bare, [&](const Entity& face) { return !is_bare(dimension, face); });
    EntityIndex::Entries inner;
    for (const Batch& batch : batches_from_all_sides(*mesh_, dimension, bare))
      for (const int cell : batch.cells)
        if (batch.sides > 1) inner.all.push_back({dimension, {batch.block, cell, batch.index}, 0});
    return EntityIndex(std::move(inner));
  }

  int examine(const Group& group, const EntityIndex& inner) const {
    int findings = 0;
    for (const Entity& member : group.members) {
      if ((findings & has_condition) == 0 && (fixed_->has(group, member) || loads_->has(group, member)))
        findings |= has_condition;
      if (contacts_.has(group, member)) findings |= has_resistance;
      if (inner.has(group, member)) findings |= has_bare_inner_face;
      if (ties_ != nullptr && group.dimension == mesh_->dimension - 1 && is_bare(group.dimension, member) &&
          std::ranges::binary_search(ties_->faces(), member))
        findings |= has_bare_tied_face;
    }
    return findings;
  }

  void judge(const Group& group, int findings, const Place& place) const {
    const auto refusal = [&](std::string_view cause, std::string_view remedy) {
      return input_error(
          place, fmt::format("no {} leaves through {}: {}", words_.flow, in_quotes(label_of(group)), cause), remedy);
    };
    if (held_dimension(group) != mesh_->dimension - 1 && (findings & has_condition) == 0)
      throw refusal(
          fmt::format("it holds {} whose {} is not fixed", kind_of_group(held_dimension(group)), words_.unknown),
          fmt::format("Name {} on the boundary, or a group that has a fixed {}.", kind_of_group(mesh_->dimension - 1),
                      words_.unknown));
    const std::string_view remedy = words_.for_inner_flow;
    if ((findings & has_resistance) != 0) throw refusal("it has faces with a resistance", remedy);
    if ((findings & has_bare_inner_face) != 0) throw refusal("it has inner faces with no boundary condition", remedy);
    if ((findings & has_bare_tied_face) != 0) throw refusal("it has tied faces, which are inside the body", remedy);
  }

  const Mesh* mesh_;
  ScalarWords words_;
  const EntityIndex* fixed_;
  const EntityIndex* loads_;
  EntityIndex contacts_;
  const Ties* ties_;
};

class Outflows {
 public:
  Outflows(std::span<const ReportEntry> entries, const ScalarModel& model, MaterialTensors tensors, int quadrature,
           FaceLosses losses)
      : model_(&model),
        tensors_(std::move(tensors)),
        formulas_(model.material_of, tensors_, quadrature),
        reported_(entries, *model.mesh),
        losses_(std::move(losses)),
        load_integrals_(*model.mesh, reported_.members(), losses_.faces, quadrature, losses_.varies_in_space) {
    EntityIndex fixed = index_fixed(model);
    FlowGroupCheck(model, fixed, losses_.faces)(reported_.groups());
    std::vector<Constraint> constraints;
    for (const FixedValue& entry : model.fixed)
      constraints.push_back({.value = entry.is_given ? &entry.value : nullptr});
    splitter_.emplace(std::move(constraints), std::move(fixed), reported_.members(), quadrature);
  }

  std::vector<ReportValue> operator()(const Solution& solution) {
    NodalValues loaded = solution.nodal();
    loaded.time = solution.load_time;
    std::vector<Resultant> totals(reported_.entries().size());
    load_integrals_.add_to(totals, loaded, losses_.density);
    const auto outflow_at = [&](std::int32_t node) { return Point{-solution.reactions.vector_at(node, 1)[0], 0, 0}; };
    splitter_->add_to(totals, {.solution = loaded,
                               .total_at = outflow_at,
                               .estimate = std::bind_front(&Outflows::estimate_outflow, this),
                               .formulas = &formulas_});
    sum_over_ranks(model_->mesh->communicator, totals);

    std::vector<ReportValue> values;
    for (std::size_t i = 0; i < totals.size(); ++i)
      values.push_back(
          {.name = reported_.entries()[i].name, .values = {totals[i].force[0]}, .is_list = false, .at = {}});
    return values;
  }

 private:
  /// Fills in the outflow per area by the computed flux, less what the face's loads take. Returns the mean of n . K n.
  double estimate_outflow(const FaceState& face, std::span<Point> densities) const {
    const CellState& cell = face.cell;
    const std::vector<Expression>& tensor = tensors_[model_->material_of[cell.block][cell.cell]];
    std::fill(densities.begin(), densities.end(), Point{});
    if (losses_.density) losses_.density(losses_.faces.find(model_->mesh->dimension - 1, face.face), face, densities);
    double across = 0;
    for (std::size_t point = 0; point < densities.size(); ++point) {
      const SymmetricMatrix k = tensor_at(tensor, {cell.positions[point], cell.time, cell.values[point]});
      densities[point][0] = dot(flux_of(k, cell.gradients[point]), face.normals[point]) - densities[point][0];
      across -= dot(flux_of(k, face.normals[point]), face.normals[point]);
    }
    return across / static_cast<double>(densities.size());
  }

  const ScalarModel* model_;
  MaterialTensors tensors_;
  MaterialFormulas formulas_;
  ReportedGroups reported_;
  FaceLosses losses_;
  LoadIntegrals load_integrals_;
  std::optional<ReactionSplitter> splitter_;
};

}  // namespace

Reports bind_outflows(std::span<const ReportEntry> entries, const ScalarModel& model, MaterialTensors tensors,
                      int quadrature, FaceLosses losses) {
  const auto flows = std::make_shared<Outflows>(entries, model, std::move(tensors), quadrature, std::move(losses));
  return [flows](const Solution& solution) { return (*flows)(solution); };
}

}  // namespace lobatto
