#include "problem/heat/heat_flow.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "base/text.h"
#include "mesh/groups.h"
#include "problem/heat/conductivity.h"
#include "problem/heat/face_loads.h"
#include "problem/heat/fields.h"
#include "problem/results/supports/apportion.h"
#include "problem/results/supports/asked_groups.h"

namespace lobatto {
namespace {

EntityIndex index_fixed(const HeatModel& model) {
  EntityIndex::Entries entries;
  for (int i = 0; i < std::ssize(model.fixed); ++i) entries.add(i, model.fixed[i].groups);
  return EntityIndex(std::move(entries));
}

/// Refuses the groups through which no heat can leave, with a number of messages that does not depend on theirs.
class FlowGroupCheck {
 public:
  FlowGroupCheck(const HeatModel& model, const EntityIndex& fixed, const EntityIndex& loads)
      : mesh_(model.mesh), fixed_(&fixed), loads_(&loads), contacts_(index_faces(model.contacts, *model.mesh)) {}

  /// Collective; so are its errors.
  void operator()(std::span<const NamedGroup> groups) const {
    const EntityIndex inner = inner_faces(groups);
    std::vector<int> findings;
    for (const NamedGroup& named : groups) findings.push_back(examine(*named.group, inner));
    mesh_->communicator.reduce(std::span(findings), MPI_BOR);
    for (std::size_t i = 0; i < groups.size(); ++i) judge(*groups[i].group, findings[i], groups[i].entry->place);
  }

 private:
  enum Finding { has_condition = 1, has_resistance = 2, has_bare_inner_face = 4 };

  bool is_bare(int dimension, const Entity& member) const {
    return !fixed_->has(dimension, member) && !loads_->has(dimension, member);
  }

  /// Of the groups' faces that have no condition.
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
      if (fixed_->has(group, member) || loads_->has(group, member)) findings |= has_condition;
      if (contacts_.has(group, member)) findings |= has_resistance;
      if (inner.has(group, member)) findings |= has_bare_inner_face;
    }
    return findings;
  }

  void judge(const Group& group, int findings, const Place& place) const {
    const auto refusal = [&](std::string_view cause, std::string_view remedy) {
      return input_error(place, fmt::format("no heat leaves through {}: {}", in_quotes(label_of(group)), cause),
                         remedy);
    };
    if (held_dimension(group) != mesh_->dimension - 1 && (findings & has_condition) == 0)
      throw refusal(fmt::format("it holds {} whose temperature is not fixed", kind_of_group(held_dimension(group))),
                    fmt::format("Name {} on the boundary, or a group that has a fixed temperature.",
                                kind_of_group(mesh_->dimension - 1)));
    constexpr std::string_view remedy =
        "For the heat that crosses them, report the integral of heat_flux over the group, or the heat_flow through the "
        "outer faces on one side of it.";
    if ((findings & has_resistance) != 0) throw refusal("it has faces with a resistance", remedy);
    if ((findings & has_bare_inner_face) != 0) throw refusal("it has inner faces with no boundary condition", remedy);
  }

  const Mesh* mesh_;
  const EntityIndex* fixed_;
  const EntityIndex* loads_;
  EntityIndex contacts_;
};

class HeatFlows {
 public:
  HeatFlows(std::span<const ReportEntry> entries, const HeatModel& model, int quadrature)
      : model_(&model),
        formulas_(heat_formulas(model, quadrature)),
        asked_(entries, *model.mesh),
        loads_(index_faces(model.loads, *model.mesh)),
        load_integrals_(*model.mesh, asked_.members(), loads_, quadrature) {
    EntityIndex fixed = index_fixed(model);
    FlowGroupCheck(model, fixed, loads_)(asked_.groups());
    std::vector<Hold> holds;
    for (const FixedTemperature& entry : model.fixed) holds.push_back({.value = &entry.value});
    pool_.emplace(std::move(holds), std::move(fixed), asked_.members(), quadrature);
  }

  std::vector<ReportValue> operator()(const HeatState& state) {
    std::vector<Resultant> totals(asked_.entries().size());
    load_integrals_.add_to(totals, state.solution, loss_through(*model_, loads_));
    const auto outflow_at = [&state](std::int32_t node) {
      const std::vector<std::int32_t>& nodes = state.fixed.nodes;
      return Point{state.outflow[std::lower_bound(nodes.begin(), nodes.end(), node) - nodes.begin()], 0, 0};
    };
    pool_->add_to(totals,
                  {state.solution, outflow_at, std::bind_front(&HeatFlows::estimate_outflow, this), formulas_.get()});
    sum_over_ranks(model_->mesh->communicator, totals);

    std::vector<ReportValue> values;
    for (std::size_t i = 0; i < totals.size(); ++i)
      values.push_back({asked_.entries()[i].name, {totals[i].force[0]}, false, {}});
    return values;
  }

 private:
  /// The heat that the computed flux takes out, less what the face's loads take. Returns the mean conductivity.
  double estimate_outflow(const FaceState& face, std::span<Point> densities) const {
    const CellState& cell = face.cell;
    const HeatMaterial& material = model_->materials[model_->material_of[cell.block][cell.cell]];
    loss_through(*model_, loads_)(face, densities);
    double across = 0;
    for (std::size_t point = 0; point < densities.size(); ++point) {
      const SymmetricMatrix k =
          conductivity_at(material.conductivity, {cell.positions[point], cell.time, cell.values[point]});
      densities[point][0] = dot(flux_of(k, cell.gradients[point]), face.normals[point]) - densities[point][0];
      across -= dot(flux_of(k, face.normals[point]), face.normals[point]);
    }
    return across / static_cast<double>(densities.size());
  }

  const HeatModel* model_;
  std::shared_ptr<const MaterialFormulas> formulas_;
  AskedGroups asked_;
  EntityIndex loads_;
  LoadIntegrals load_integrals_;
  std::optional<HoldPool> pool_;
};

}  // namespace

Reports bind_heat_flows(std::span<const ReportEntry> entries, const HeatModel& model,
                        const std::optional<HeatState>& state, int quadrature) {
  return [flows = std::make_shared<HeatFlows>(entries, model, quadrature), &state](const NodalValues&) {
    return (*flows)(state.value());
  };
}

}  // namespace lobatto
