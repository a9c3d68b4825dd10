#include "model/scalar/tie_resistances.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "model/forms/mass.h"
#include "model/interfaces/ties.h"
#include "model/sampling/evaluation_point.h"
#include "model/sampling/mapped_points.h"
#include "model/scalar/steepness.h"
#include "operators/hanging_links.h"

namespace lobatto {
namespace {

/// The factor, at most 1, that brings a tie's conductance down to that of the cells behind its slave faces.
double softening_of(const ResistiveTie& tie, const ScalarModel& model, int degree, const CellMetrics& metrics,
                    double scale) {
  const Mesh& mesh = *model.mesh;
  std::array<double, 2> sums{};  // of the cells, and of the tie
  for (const Batch& batch : batches_of(mesh, mesh.dimension - 1, tie.faces)) {
    MappedRule rule(batch, 2);
    const double steepness = 4 * steepness_on(batch.cell_block().shape) * degree * degree / mesh.dimension;
    for (const int cell : batch.cells) {
      const CellMetric metric = metrics(batch.block, cell);
      sums[0] += (metric.tensor[0][0] + metric.tensor[1][1] + metric.tensor[2][2]) * steepness;
      const std::span<const double> weights = rule.weights(cell);
      const std::span<const Point> positions = rule.positions(cell);
      for (std::size_t point = 0; point < weights.size(); ++point)
        sums[1] += scale * weights[point] / tie.resistance(positions[point], 0, model.typical_temperature);
    }
  }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  return sums[1] > sums[0] ? sums[0] / sums[1] : 1;
}

/// P - I, where P takes this share off the jump at each slave that is free.
LinkMatrix closing_of(const LinkMatrix& jump, double share, const Dofs& dofs) {
  std::vector<LinkTerm> terms;
  std::set<std::int64_t> slaves;
  for (const LinkTerm& term : jump.terms()) {
    if (std::ranges::binary_search(dofs.fixed(), term.slave - dofs.space().first_global)) continue;
    terms.push_back({term.slave, term.master, share * term.entry(0, 0)});
    if (slaves.insert(term.slave).second) terms.push_back({term.slave, term.slave, -share});
  }
  return {dofs.device(), dofs.shared_space(), 1, std::move(terms)};
}

class WithClosedJumps final : public Preconditioner {
 public:
  WithClosedJumps(std::unique_ptr<Preconditioner> inner, LinkMatrix closing, std::shared_ptr<Dofs> dofs)
      : inner_(std::move(inner)), closing_(std::move(closing)), dofs_(std::move(dofs)) {}

  void prepare() override {
    inner_->prepare();
    closed_ = dofs_->zeros<double>();
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override {
    closed_.copy_from(r);
    closing_.add_transposed_product(1, closed_);
    dofs_->zero_fixed(closed_);
    inner_->apply(closed_, size, z);
    closing_.add_product(1, z);
  }

 private:
  std::unique_ptr<Preconditioner> inner_;
  LinkMatrix closing_;
  std::shared_ptr<Dofs> dofs_;
  Array<double> closed_;
};

}  // namespace

std::vector<std::shared_ptr<const LinkMatrix>> tie_unknowns(const ScalarModel& model, Dofs& dofs) {
  link_hanging_nodes(dofs, model.ties ? model.ties->terms(dofs) : std::vector<LinkTerm>());
  if (!model.ties) return {};
  std::vector<std::shared_ptr<const LinkMatrix>> jumps;
  for (const ResistiveTie& tie : model.ties->resistive())
    jumps.push_back(
        std::make_shared<const LinkMatrix>(dofs.device(), dofs.shared_space(), 1, tie.jump_terms(dofs.space())));
  return jumps;
}

TieResistances::TieResistances(const ScalarSpaces& spaces) : spaces_(&spaces) {
  const ScalarModel& model = spaces.scalar_model();
  if (!model.ties) return;
  for (const ResistiveTie& tie : model.ties->resistive()) {
    const Expression conductance =
        Expression::parse("1 / T", {}, tie.resistance.place(), tie.resistance.key()).with_temperature(tie.resistance);
    const auto table = std::make_shared<DeviceExpressions>(spaces.backend().device(),
                                                           std::vector<std::vector<Expression>>{{conductance}}, 1);
    std::vector<Patch>& patches = patches_.emplace_back();
    for (const CellSet& faces : face_sets(*model.mesh, tie.faces)) patches.emplace_back(spaces.backend(), faces, table);
  }
}

void TieResistances::add_to(Form& form, int points, double scale, std::span<const double> factors) const {
  for (std::size_t tie = 0; tie < patches_.size(); ++tie)
    for (const Patch& faces : patches_[tie]) {
      form.parts.push_back(mass_part("a tie", faces, *form.test, gauss_rule(faces.cells()->shape, points),
                                     factors.empty() ? scale : scale * factors[tie]));
      form.parts.back().jump = spaces_->level_of(*form.test).jumps[tie];
    }
}

SoftTies::SoftTies(const ScalarSpaces& spaces, const ScalarSpaces::Level& fine, const CellMetrics& metrics,
                   double scale)
    : fine_(&fine), terms_(spaces), scale_(scale) {
  const ScalarModel& model = spaces.scalar_model();
  if (!model.ties) return;
  for (const ResistiveTie& tie : model.ties->resistive())
    factors_.push_back(softening_of(tie, model, fine.dofs->space().degree, metrics, scale));
}

std::unique_ptr<Preconditioner> SoftTies::adapt(std::unique_ptr<Preconditioner> inner) const {
  for (std::size_t tie = 0; tie < factors_.size(); ++tie)
    if (factors_[tie] < 1)
      inner = std::make_unique<WithClosedJumps>(
          std::move(inner), closing_of(*fine_->jumps[tie], 1 - std::sqrt(factors_[tie]), *fine_->dofs), fine_->dofs);
  return inner;
}

void check_tie_resistances(const ScalarModel& model, int points) {
  if (!model.ties) return;
  const Mesh& mesh = *model.mesh;
  for (const ResistiveTie& tie : model.ties->resistive())
    mesh.communicator.together([&] {
      for_each_point(batches_of(mesh, mesh.dimension - 1, tie.faces), points,
                     [&](const Point& at) { check_positive(tie.resistance, mesh, {at}); });
    });
}

}  // namespace lobatto
