#include "model/scalar/contact.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "kernels/laws/contact.h"
#include "kernels/loops/contact.h"
#include "model/sampling/mapped_points.h"
#include "model/scalar/steepness.h"
#include "operators/bound_term.h"

namespace lobatto {
namespace {

/// Gives all sides of each node, on all ranks, the largest or least of their values.
void unite_sides(const SplitSpace& split, std::vector<double>& values, Combine how) {
  combine_shared(split.space, std::span(values), how);
  for (std::size_t i = 0; i + 1 < split.first_sides.size(); ++i) {
    const auto sides =
        std::span(split.sides).subspan(split.first_sides[i], split.first_sides[i + 1] - split.first_sides[i]);
    double united = values[sides.front()];
    for (const int side : sides)
      united = how == Combine::max ? std::max(united, values[side]) : std::min(united, values[side]);
    for (const int side : sides) values[side] = united;
  }
}

}  // namespace

SubOperator contact_part(const ScalarSpaces& spaces, const Patch& faces, const Dofs& dofs, int points, double scale,
                         std::shared_ptr<StoredData> face_factors) {
  const Rule rule = gauss_rule(faces.cells()->shape, points);
  const std::string name = term_name("contact", faces, dofs);
  if (!face_factors)
    face_factors =
        data_from_host(dofs.backend(), [count = faces.cells()->size()] { return std::vector<double>(count, 1); });
  SubOperator factors = with_dimension<1>(faces.dimension() + 1, [&](auto dimension) {
    return faces.evaluating<kernels::ContactFactors<decltype(dimension)::value - 1>>("the factors of " + name, rule,
                                                                                     scale);
  });
  factors.inputs.push_back(stored(std::move(face_factors)));
  const Binding data = stored(data_from_term(dofs.backend(), std::move(factors)));
  const Binding here = active_field(dofs, *faces.cells(), rule);
  const Binding across = spaces.field_across(dofs, *faces.cells(), rule);
  return {name, faces.cells(), rule, handle_of(kernels::StoredContact{}), {here, across, data}, {here, across}};
}

class SoftContacts::Adapted final : public Preconditioner {
 public:
  Adapted(SoftContacts& contacts, std::unique_ptr<Preconditioner> inner)
      : contacts_(&contacts), inner_(std::move(inner)) {}

  void prepare() override {
    const std::vector<double> weights = contacts_->soften();
    inner_->prepare();
    if (weights.empty()) return;
    const ScalarSpaces::Level& fine = *contacts_->fine_;
    weights_ = Array<double>(fine.dofs->device(), weights);
    first_sides_ = Array<int>(fine.dofs->device(), fine.split->first_sides);
    sides_ = Array<int>(fine.dofs->device(), fine.split->sides);
    closed_ = fine.dofs->zeros<double>();
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override {
    if (weights_.size() == 0) return inner_->apply(r, size, z);
    closed_.copy_from(r);
    close_jumps(closed_);
    inner_->apply(closed_, size, z);
    close_jumps(z);
  }

 private:
  void close_jumps(Array<double>& x) const {
    x.device().for_each(weights_.size() / 2,
                        kernels::CloseJumps{x.data(), first_sides_.data(), sides_.data(), weights_.data()});
  }

  SoftContacts* contacts_;
  std::unique_ptr<Preconditioner> inner_;
  Array<double> weights_, closed_;
  Array<int> first_sides_, sides_;
};

SoftContacts::SoftContacts(const ScalarSpaces& spaces, const ScalarSpaces::Level& fine, CellMetrics metrics,
                           double scale)
    : spaces_(&spaces),
      fine_(&fine),
      metrics_(std::move(metrics)),
      scale_(scale),
      ties_(spaces, fine, metrics_, scale) {
  const ScalarModel& model = spaces.scalar_model();
  for (const Contact& contact : model.contacts) {
    const auto table = std::make_shared<DeviceExpressions>(
        spaces.backend().device(), std::vector<std::vector<Expression>>{{contact.resistance}}, 1);
    table->set_variable(kernels::variable_temperature, model.typical_temperature);
    for (const CellSet& faces : face_sets(*model.mesh, contact.faces))
      joints_.push_back(
          {&contact, table, Patch(spaces.backend(), faces, table), std::make_shared<std::vector<double>>()});
  }
}

void SoftContacts::set_time(double time) {
  time_ = time;
  for (const Joint& joint : joints_) joint.table->set_variable(kernels::variable_time, time);
}

void SoftContacts::add_parts(Form& form, int points) const {
  ties_.add_parts(form, points);
  for (const Joint& joint : joints_)
    form.parts.push_back(contact_part(
        *spaces_, joint.faces, *form.test, points, scale_,
        data_from_host(spaces_->backend(), [face_factors = joint.face_factors] { return *face_factors; })));
}

std::unique_ptr<Preconditioner> SoftContacts::adapt(std::unique_ptr<Preconditioner> inner) {
  inner = ties_.adapt(std::move(inner));
  if (joints_.empty()) return inner;
  return std::make_unique<Adapted>(*this, std::move(inner));
}

std::vector<double> SoftContacts::stiffness_at_nodes() const {
  const Space& space = fine_->split->space;
  const std::vector<bool> is_split = fine_->split->split_nodes();
  std::vector<double> stiffness(space.count);
  for (int block = 0; block < std::ssize(space.cell_nodes); ++block) {
    const Shape shape = space.mesh->blocks[block].shape;
    const std::size_t size = lagrange_element(shape, space.degree).size();
    const double weight = steepness_on(shape);
    for (int cell = 0; cell < space.mesh->blocks[block].count; ++cell) {
      const auto nodes = std::span(space.cell_nodes[block]).subspan(cell * size, size);
      if (std::none_of(nodes.begin(), nodes.end(), [&](int node) { return is_split[node]; })) continue;
      const CellMetric metric = metrics_(block, cell);
      const double trace =
          metric.tensor[0][0] + metric.tensor[1][1] + metric.tensor[2][2] + metric.reaction / std::pow(space.degree, 4);
      for (const int node : nodes)
        if (is_split[node]) stiffness[node] = std::max(stiffness[node], weight * trace);
    }
  }
  unite_sides(*fine_->split, stiffness, Combine::max);
  return stiffness;
}

void SoftContacts::find_factors(const Joint& joint, const std::vector<double>& stiffness,
                                std::vector<double>& at_nodes) const {
  const Space& space = fine_->split->space;
  const CellSet& faces = *joint.faces.cells();
  // At a face's node, the diagonal of the conduction matrix over that of the face's mass matrix is about `steepness`
  // times the trace of the metric.
  const double steepness = 2.0 * space.degree * space.degree / space.mesh->dimension;
  std::map<int, MappedRule> rules;
  joint.face_factors->clear();
  for (int member = 0; member < faces.size(); ++member) {
    const EntityKind kind{space.mesh, faces.block, space.mesh->dimension - 1, faces.faces[member]};
    const int cell = faces.cells[member];
    MappedRule& rule = rules.try_emplace(kind.index, kind, 2).first->second;
    const std::span<const double> weights = rule.weights(cell);
    const std::span<const Point> positions = rule.positions(cell);
    double conductance = 0;
    for (std::size_t point = 0; point < weights.size(); ++point)
      conductance += scale_ * weights[point] /
                     joint.contact->resistance(positions[point], time_, spaces_->scalar_model().typical_temperature);

    const ClosureNodes nodes(kind, space);
    double least = std::numeric_limits<double>::infinity();
    for (int node = 0; node < nodes.size(); ++node)
      if (stiffness[nodes(cell, node)] > 0) least = std::min(least, stiffness[nodes(cell, node)]);
    const double factor =
        joint.face_factors->emplace_back(conductance > steepness * least ? steepness * least / conductance : 1);
    for (int node = 0; node < nodes.size(); ++node)
      at_nodes[nodes(cell, node)] = std::min(at_nodes[nodes(cell, node)], factor);
  }
}

std::vector<double> SoftContacts::soften() {
  const SplitSpace& split = *fine_->split;
  const std::vector<double> stiffness = stiffness_at_nodes();
  std::vector<double> node_factors(split.space.count, 1);
  for (const Joint& joint : joints_) find_factors(joint, stiffness, node_factors);
  unite_sides(split, node_factors, Combine::min);
  if (std::all_of(split.sides.begin(), split.sides.end(), [&](int side) { return node_factors[side] == 1; })) return {};

  const std::vector<int>& fixed = fine_->dofs->fixed();
  std::vector<double> weights;
  for (std::size_t i = 0; i + 1 < split.first_sides.size(); ++i) {
    const auto first = split.sides.begin() + split.first_sides[i];
    const auto last = split.sides.begin() + split.first_sides[i + 1];
    const bool is_fixed =
        std::any_of(first, last, [&](int side) { return std::binary_search(fixed.begin(), fixed.end(), side); });
    const double keep = std::sqrt(node_factors[*first]);
    weights.insert(weights.end(), {keep, is_fixed ? 0 : (1 - keep) / static_cast<double>(last - first)});
  }
  return weights;
}

}  // namespace lobatto
