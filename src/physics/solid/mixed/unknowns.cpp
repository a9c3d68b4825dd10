#include "physics/solid/mixed/unknowns.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/exchange.h"
#include "operators/hanging_links.h"
#include "physics/solid/restraints.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

std::shared_ptr<const MaterialSpace> pressure_space(const SolidModel& model, std::span<const MixedMaterial> materials,
                                                    int displacement_degree) {
  const auto has_pressure = [&](int material) { return materials[material].has_pressure(); };
  return std::make_shared<const MaterialSpace>(split_by_material(
      *shared_space(*model.mesh, std::max(1, displacement_degree - 1)), model.material_of, has_pressure));
}

std::shared_ptr<const Space> with_node_for_gaps(Space space) {
  for (std::vector<std::int32_t>& nodes : space.cell_nodes) std::ranges::replace(nodes, -1, space.count);
  ++space.count;
  return std::make_shared<const Space>(std::move(space));
}

/// The terms by which hanging pressures follow their masters, in the numbers of the joined space. Collective.
std::vector<LinkTerm> links_of_pressures(const Space& pressures, const JoinedNodes& places, const Space& all) {
  if (!all.mesh->hanging) return {};
  const HangingNodes hanging(pressures);
  const auto number_of = [&](std::int32_t node) { return node < 0 ? -1 : all.global_number(places.of_second(node)); };
  const std::vector<std::int64_t> masters = ask_ranks(
      all.mesh->communicator, hanging.masters(), [](const HangingNodes::Master& master) { return master.rank; },
      [&](const HangingNodes::Master& master) { return number_of(master.node); });
  std::vector<LinkTerm> links;
  for (const HangingNodes::Term& term : hanging.terms())
    links.push_back({number_of(term.node), masters[term.master], term.weight});
  return links;
}

}  // namespace

MixedUnknowns::MixedUnknowns(const SolidModel& model, std::vector<MixedMaterial> materials,
                             std::shared_ptr<Dofs> displacements)
    : model_(&model),
      materials_(std::move(materials)),
      dimension_(model.dimension()),
      split_(pressure_space(model, materials_, displacements->space().degree)),
      displacements_(std::move(displacements)),
      pressures_(std::make_shared<Dofs>(displacements_->backend(), std::shared_ptr<const Space>(split_, &split_->space),
                                        /*components=*/1)),
      places_(joined_nodes(displacements_->space(), split_->space)),
      all_(make_all(model)),
      sampled_(with_node_for_gaps(split_->space)) {
  std::vector<int> entries(split_->space.count);
  for (int node = 0; node < split_->space.count; ++node) entries[node] = static_cast<int>(entry_of(node));
  entries_ = Array<int>(all_->device(), entries);
  link_hanging_nodes(*pressures_);
}

std::shared_ptr<Dofs> MixedUnknowns::make_all(const SolidModel& model) const {
  const auto space = std::make_shared<const Space>(joined(displacements_->space(), split_->space));
  std::vector<Restraint> restraints = restrain_nodes(model, *space);
  const auto of_supports = std::ssize(restraints);
  for (int node = 0; node < split_->space.count; ++node)
    for (int axis = 1; axis < dimension_; ++axis) {
      Point direction{};
      direction[axis] = 1;
      restraints.push_back({.node = places_.of_second(node), .direction = direction, .dual = direction});
    }
  std::ranges::inplace_merge(restraints, restraints.begin() + of_supports, {}, &Restraint::node);
  return restrained_dofs(model, restraints, space, displacements_->backend(),
                         links_of_pressures(split_->space, places_, *space));
}

Binding MixedUnknowns::pressure_field(const CellSet& cells, const Rule& rule) const {
  const Element& element = lagrange_element(cells.shape, split_->space.degree);
  std::vector<std::int32_t> nodes = member_nodes(cells, split_->space);
  for (std::int32_t& node : nodes) node = places_.of_second(node);
  return {std::make_shared<const Restriction>(Restriction{Array<int>(all_->device(), nodes), element.size()}),
          make_basis(element, rule)};
}

void MixedUnknowns::get_displacements(const Array<double>& all, Array<double>& displacements) const {
  const Index owned = displacements_->owned_size(), others = displacements_->size() - owned;
  all.device().copy(displacements.data(), all.data(), owned * sizeof(double));
  if (others > 0)
    all.device().copy(displacements.data() + owned, all.data() + all_->owned_size(), others * sizeof(double));
}

void MixedUnknowns::set_displacements(const Array<double>& displacements, Array<double>& all) const {
  const Index owned = displacements_->owned_size(), others = displacements_->size() - owned;
  all.device().copy(all.data(), displacements.data(), owned * sizeof(double));
  if (others > 0)
    all.device().copy(all.data() + all_->owned_size(), displacements.data() + owned, others * sizeof(double));
}

void MixedUnknowns::get_pressures(const Array<double>& all, Array<double>& pressures) const {
  all.device().for_each(entries_.size(), kernels::Gather<double>{{}, pressures.data(), all.data(), entries_.data()});
}

void MixedUnknowns::add_pressures(const Array<double>& pressures, Array<double>& all) const {
  all.device().for_each(entries_.size(), kernels::AddAt{{}, all.data(), entries_.data(), pressures.data()});
}

void MixedUnknowns::zero_pressures(Array<double>& all) const {
  all.device().for_each(entries_.size(), kernels::ZeroAt<double>{{}, all.data(), entries_.data()});
}

std::vector<double> MixedUnknowns::displacements_in(std::span<const double> all) const {
  const Index owned = displacements_->owned_size();
  std::vector<double> values(displacements_->size());
  std::copy_n(all.begin(), owned, values.begin());
  std::copy_n(all.begin() + all_->owned_size(), displacements_->size() - owned, values.begin() + owned);
  return values;
}

Solution MixedUnknowns::taken_apart(Solution solution) const {
  Solution pressure{.space = sampled_};
  for (int node = 0; node < split_->space.count; ++node)
    pressure.values.push_back(unit_of(node) * solution.values[entry_of(node)]);
  pressure.values.push_back(std::numeric_limits<double>::quiet_NaN());
  solution.attached[internal_variables] = std::make_shared<const Solution>(std::move(pressure));

  solution.space = displacements_->shared_space();
  solution.values = displacements_in(solution.values);
  if (!solution.remainders.empty()) solution.remainders = displacements_in(solution.remainders);
  for (int& entry : solution.reactions.entries)
    if (entry >= displacements_->owned_size()) entry -= places_.second_owned * dimension_;
  return solution;
}

std::vector<State::CellValues> MixedUnknowns::cell_pressures(std::span<const double> all) const {
  const Space& space = split_->space;
  std::vector<State::CellValues> parts;
  for (int block = 0; block < std::ssize(space.cell_nodes); ++block) {
    State::CellValues& part = parts.emplace_back(State::CellValues{
        .block = block, .width = lagrange_element(space.mesh->blocks[block].shape, space.degree).size()});
    for (std::size_t index = 0; index < space.cell_nodes[block].size(); ++index) {
      const int node = space.cell_nodes[block][index];
      if (node < 0) continue;
      if (index % part.width == 0) part.cells.push_back(static_cast<int>(index / part.width));
      part.values.push_back(unit_of(node) * all[entry_of(node)]);
    }
  }
  return parts;
}

std::vector<double> MixedUnknowns::put_together(std::span<const double> displacements,
                                                std::span<const State::CellValues> pressures) const {
  const Space& space = split_->space;
  std::vector<double> nodal(space.count, std::numeric_limits<double>::lowest());
  for (const State::CellValues& part : pressures)
    for (std::size_t i = 0; i < part.values.size(); ++i)
      nodal[space.cell_nodes[part.block][Index{part.cells[i / part.width]} * part.width + i % part.width]] =
          part.values[i];
  combine_shared(space, std::span(nodal), Combine::max);  // a rank may have a node, but none of its cells

  std::vector<double> all(all_->size());
  const Index owned = displacements_->owned_size();
  std::copy_n(displacements.begin(), owned, all.begin());
  std::copy(displacements.begin() + owned, displacements.end(), all.begin() + all_->owned_size());
  for (int node = 0; node < space.count; ++node) all[entry_of(node)] = nodal[node] / unit_of(node);
  return all;
}

}  // namespace lobatto
