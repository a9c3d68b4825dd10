#include "estimate/data/survey.h"

#include <algorithm>
#include <map>

#include "base/large_vector.h"
#include "estimate/data/sampling.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/batch_loops.h"

namespace lobatto {
namespace {

// The work of one survey: so many entities are examined, with so many halvings in all.
constexpr double most_examined = 160, halvings_in_all = 2500;

/// An entity needs the first to find a layer of a thousandth of its width, and gains little beyond the second.
constexpr double fewest_halvings = 24, most_halvings = 400;

double diagonal_length(const BoundingBox& box) { return length_of(difference(box.upper, box.lower)); }

}  // namespace

Point ExaminedEntity::centre() const { return plus_scaled(box.lower, 0.5, difference(box.upper, box.lower)); }

double ExaminedEntity::size() const { return diagonal_length(box); }

double Survey::unseen() const {
  const double beyond = std::max(found_range.high - seen_range.high, seen_range.low - found_range.low);
  return beyond > 0 ? beyond / found_range.width() : 0;
}

/// One for each kind of entity, made when it is first needed.
class Surveyor::Integrators {
 public:
  explicit Integrators(const Surveyor& surveyor) : surveyor_(&surveyor) {}

  EntityIntegrator& operator()(const Entity& entity) {
    const Mesh& mesh = *surveyor_->mesh_;
    const Shape shape = sub_entity(mesh, surveyor_->dimension_, entity).shape;
    const std::pair kind(shape, mesh.blocks[entity.block].order);
    if (const auto found = all_.find(kind); found != all_.end()) return found->second;
    const Evidence& evidence = surveyor_->equation_->evidence();
    const FormulaRole role = surveyor_->formula_->role;
    const int count = evidence.input.quadrature.value;
    const bool is_nodal =
        (role == FormulaRole::fixed_value && !evidence.solution.edges) || role == FormulaRole::initial_value;
    Quadrature rule = is_nodal ? nodal_rule(shape, evidence.solution.space->degree) : quadrature_with(shape, count);
    return all_.try_emplace(kind, shape, kind.second, std::move(rule), count, mesh.is_axisymmetric).first->second;
  }

 private:
  const Surveyor* surveyor_;
  std::map<std::pair<Shape, int>, EntityIntegrator> all_;
};

Surveyor::Surveyor(const DataFormula& formula, const Equation& equation)
    : formula_(&formula),
      equation_(&equation),
      mesh_(&equation.evidence().mesh),
      dimension_(mesh_->dimension - (formula.faces.empty() ? 0 : 1)) {
  std::vector<const Group*> groups;
  for (const auto& [name, place] : formula.faces)
    for (const Group* group : matching_groups(*mesh_, name, dimension_, dimension_)) groups.push_back(group);
  if (formula.faces.empty())
    entities_ = cells_of_material(equation.evidence().observables.materials, formula.material);
  else if (dimension_ > 0)
    entities_ = members_of(groups);
  boxes_ = boxes_of(*mesh_, dimension_, entities_);
}

/// Neighbours are close in the list, so a run of it has a small box, and most runs are ruled out as a whole.
void Surveyor::find_rough(const SpatialFormula& formula, std::size_t begin, std::size_t end,
                          std::vector<RoughEntity>& rough) const {
  BoundingBox all = boxes_[begin];
  Point widest{};
  for (const BoundingBox& box : std::span(boxes_).subspan(begin, end - begin)) {
    enlarge(all, box.lower, box.upper);
    for (int axis = 0; axis < 3; ++axis) widest[axis] = std::max(widest[axis], box.upper[axis] - box.lower[axis]);
  }
  double widths_across = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis)
    if (widest[axis] > 0) widths_across = std::min(widths_across, (all.upper[axis] - all.lower[axis]) / widest[axis]);
  const BoxEnclosure enclosure = formula.over(all);
  if (!enclosure.is_rough((equation_->evidence().input.quadrature.value - 1) * widths_across)) return;
  if (end - begin == 1) {
    const double measure = rough_measures({&all, 1}, dimension_).front();
    rough.push_back({entities_[begin], all, std::min(enclosure.range.width(), 1e150) * measure, enclosure.has_jump});
    return;
  }
  const std::size_t step = (end - begin + 7) / 8;
  for (; begin < end; begin += step) find_rough(formula, begin, std::min(begin + step, end), rough);
}

/// With no halvings, it finds only what the solve has seen.
void Surveyor::examine(const SpatialFormula& formula, int halvings, std::vector<ExaminedEntity>& entities) const {
  for_each_range_with(
      std::ssize(entities), halvings > 0 ? 2 : 64, [&] { return Integrators(*this); },
      [&](Integrators& integrators, std::int64_t /*range*/, std::int64_t begin, std::int64_t end) {
        for (ExaminedEntity& one : std::span(entities).subspan(begin, end - begin)) {
          const std::vector<Point> nodes = entity_coordinates(*mesh_, dimension_, one.entity);
          one.seen = integrators(one.entity).as_solved(formula, nodes);
          if (halvings > 0) one.found = integrators(one.entity).resolved(formula, nodes, halvings);
        }
      });
  std::erase_if(entities, [&](const ExaminedEntity& one) {
    return !(one.seen.measure > 0) || (halvings > 0 && !(one.found.measure > 0));
  });
}

void Surveyor::add_totals(const SpatialFormula& formula, std::span<const RoughEntity> rough, Survey& survey) const {
  const Communicator& communicator = mesh_->communicator;
  std::vector<ExaminedEntity> smooth;
  for (const auto [index, weight] :
       draw_sample(boxes_, rough_measures(boxes_, dimension_), most_examined, communicator))
    if (!std::ranges::binary_search(rough, entities_[index], {}, &RoughEntity::entity))
      smooth.push_back({{entities_[index]}, weight});
  examine(formula, 0, smooth);
  Interval seen{HUGE_VAL, -HUGE_VAL}, found = seen;
  for (const std::vector<ExaminedEntity>* list : {&smooth, &survey.examined})
    for (const ExaminedEntity& one : *list) {
      survey.seen_magnitude += one.weight * one.seen.magnitude;
      seen = hull(seen, one.seen.range);
      found = hull(found, one.found.range);
    }
  survey.seen_magnitude = communicator.sum(survey.seen_magnitude);
  std::array ends{-seen.low, seen.high, -found.low, found.high};
  communicator.reduce(std::span<double>(ends), MPI_MAX);
  survey.seen_range = {-ends[0], ends[1]};
  survey.found_range = hull(survey.seen_range, {-ends[2], ends[3]});
}

Survey Surveyor::at(double time, double effort) const {
  constexpr std::int64_t run = 1 << 12;
  const Communicator& communicator = mesh_->communicator;
  const SpatialFormula formula{formula_->expression, time, equation_->temperature()};
  const std::int64_t count = std::ssize(entities_);
  const std::vector<RoughEntity> rough =
      collected<RoughEntity>(range_count(count, run), 1, [&](std::int64_t i, std::vector<RoughEntity>& list) {
        find_rough(formula, i * run, std::min(count, (i + 1) * run), list);
      });
  Survey survey{
      .dimension = dimension_, .examined = {}, .passed_over = {}, .is_empty = communicator.all(rough.empty())};
  if (survey.is_empty) return survey;

  std::vector<BoundingBox> boxes;
  std::vector<double> doubts;
  for (const RoughEntity& one : rough) {
    boxes.push_back(one.box);
    doubts.push_back(one.doubt);
  }
  const std::vector<Drawn> sample = draw_sample(boxes, doubts, effort * most_examined, communicator);
  auto next = sample.begin();
  for (int i = 0; i < std::ssize(rough); ++i) {
    if (next != sample.end() && next->index == i)
      survey.examined.push_back({rough[i], next++->weight});
    else
      survey.passed_over.push_back(rough[i]);
  }
  const double drawn = communicator.sum(static_cast<double>(sample.size()));
  examine(formula, static_cast<int>(std::clamp(effort * halvings_in_all / drawn, fewest_halvings, most_halvings)),
          survey.examined);
  add_totals(formula, rough, survey);
  return survey;
}

}  // namespace lobatto
