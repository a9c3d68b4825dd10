// Contact by the dual mortar method, with the multipliers condensed. With the other forces r, the equations are
// r - Bᵀ λ(S r, B u) = 0: B gives the motions of the contact points, S their residuals, and λ is Coulomb's law as a
// projection. They hold exactly, for any material, and a semismooth Newton method solves them.
#include "physics/solid/contact/forces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/case/no_answer.h"
#include "operators/links.h"
#include "physics/solid/contact/active_set.h"
#include "physics/solid/contact/small_sliding.h"
#include "physics/solid/contact/tractions.h"

namespace lobatto {
namespace {

/// The law's stiffness, over that of the nodes. It does not change the solution. A higher one makes the springs of the
/// preconditioner more like contact; but between bodies, a smoother is then slow to move both sides together.
constexpr double stiffness_on_shapes = 8, stiffness_between_bodies = 2;

/// A step from which a part escapes is cut back so many times, which finds the load at which it does.
constexpr int most_escapes = 8;

std::string history_name(int pair) { return fmt::format("contact force {}", pair + 1); }

class ContactForces final : public InternalForces {
 public:
  ContactForces(const SolidCase& input, const SolidModel& model, const DiscreteSolid& solid,
                std::vector<ContactPair> pairs, bool is_finite_strain)
      : input_(&input),
        model_(&model),
        solid_(&solid),
        is_finite_strain_(is_finite_strain),
        pairs_(std::move(pairs)),
        points_(pairs_, solid.dofs, solid.points),
        tractions_(points_) {
    for (auto* blocks : {&by_motion_, &by_residual_, &springs_, &frozen_springs_})
      *blocks = std::make_shared<PointBlocks>(solid.dofs->device(), points_.all().size());
  }

  Traits traits() const override { return {.is_smooth = false}; }
  void set_level(const LoadLevel& level) override { level_ = level; }
  void forces(const Array<double>& /*u*/, Array<double>& r) override { r.zero(); }
  std::vector<SubOperator> jacobian() override { return {}; }
  std::vector<SubOperator> approximation(const std::shared_ptr<Dofs>& /*level*/, int /*points*/) override { return {}; }

  void couple(Form& form, FormRole role) override {
    if (role == FormRole::jacobian) {
      form.coupling = contact_jacobian(points_.motions(), by_motion_, points_.residuals(), by_residual_);
      return;
    }
    const auto motions = points_.motions(form.test);
    if (role == FormRole::approximation && !measured_ && !active_set_ &&
        form.test->space().degree == points_.dofs().space().degree)
      measured_.emplace(Measured{Diagonal(form), motions});
    form.coupling = contact_springs(motions, role == FormRole::stability ? springs_ : frozen_springs_);
  }

  void adjust(LinearSystem& system) override { system.symmetric = false; }

  // Each iterate finds more of the points that touch, and a shorter step would not. A thin strip peels off by about
  // its thickness in each.
  void adjust(NewtonSettings& settings) const override { settings.max_iterations = is_finite_strain_ ? 50 : 200; }

  void begin_attempt(const Array<double>& u, const Array<double>& shift) override {
    active_set_->begin(level_, u, shift);
    is_first_iterate_ = true;
  }

  void complete(const Array<double>& u, Array<double>& r, bool is_attempting) override {
    if (is_attempting) return active_set_->resolve(u, r);
    if (!active_set_) start(u, r);
    points_.subtract_forces(active_set_->accepted_forces(), r);
  }

  bool linearize(const Array<double>& /*u*/) override {
    if (!active_set_) return false;
    if (const std::optional<Escape> escape = active_set_->step()) give_up(*escape);
    store_slopes();
    return true;
  }

  bool outdates_preconditioner() override {
    // A checkpoint does not hold the preconditioner's springs.
    const bool must_repeat = std::exchange(is_first_iterate_, false) && input_->solver.deterministic;
    std::array<double, 3> counts{};  // the points that have changed, those that touch, and the pins that have changed
    for (std::size_t i = 0; i < frozen_.size(); ++i) {
      const PointState& state = active_set_->states()[i];
      counts[0] += state.touch != frozen_[i].touch ? 1 : 0;
      counts[1] += state.touch != Touch::open ? 1 : 0;
      counts[2] += state.pinned != frozen_[i].pinned ? 1 : 0;
    }
    model_->mesh->communicator.reduce(std::span<double>(counts), MPI_SUM);
    return must_repeat || counts[0] > 0.1 * counts[1] || counts[2] > 0;
  }

  void freeze() override {
    if (!active_set_) return;
    frozen_.assign(active_set_->states().begin(), active_set_->states().end());
    frozen_springs_->assign({springs_->on_host().begin(), springs_->on_host().end()});
  }

  std::optional<StepFault> examine(const Array<double>& u) override {
    require_small_sliding(points_, active_set_->states(), deformation(u),
                          fmt::format("at {}, ", describe_level(level_)));
    return std::nullopt;
  }

  void accept(const Array<double>& u) override {
    active_set_->accept(level_);
    deformation_ = deformation(u);
    reached_ = level_;
    if (level_.factor >= escaped_at_.factor && level_.time >= escaped_at_.time) escapes_ = 0;
  }

  void declare(State& state) const override {
    for (int pair = 0; pair < std::ssize(pairs_); ++pair) state.arrays.push_back({history_name(pair)});
  }

  void save(State& state) const override {
    for (int pair = 0; pair < std::ssize(pairs_); ++pair)
      state.array(history_name(pair)) = flattened(
          points_.at_nodes(pair, active_set_->accepted_forces(), solid_->displacements->space()), model_->dimension());
  }

  void restore(State& state) override {
    std::vector<Point> forces(points_.all().size());
    const int n = model_->dimension();
    for (std::size_t i = 0; i < forces.size(); ++i)
      std::copy_n(&state.array(history_name(points_.all()[i].pair))[Index{points_.all()[i].node} * n], n,
                  forces[i].begin());
    const Array<double> u = solid_->restored(state, "displacement");
    active_set_->restore(reached_ = level_, u, std::move(forces));
    deformation_ = deformation(u);
  }

  void describe(Solution& solution) override {
    std::vector<Point> forces(active_set_->accepted_forces().begin(), active_set_->accepted_forces().end());
    for (Point& force : forces) force = plus_scaled({}, 1 / solid_->forms.scale(), force);
    const auto space = solid_->displacements->shared_space();
    attach_tractions(*input_, space, tractions_(forces, active_set_->accepted_normals(), deformation_, *space),
                     solution);
  }

 private:
  /// What the stiffness at the points is found from.
  struct Measured {
    Diagonal diagonal;
    std::shared_ptr<ContactMotions> motions;
  };

  /// The nodes on the two sides act as springs in series.
  std::vector<double> stiffness_at_points() {
    const int n = model_->dimension();
    std::vector<Point> compliances = as_points(measured_->diagonal.assemble().download(), n);
    for (Point& node : compliances) node = {n / (node[0] + node[1] + node[2]), 0, 0};
    const std::vector<Point> sums = measured_->motions->to_points.squared()(compliances);
    std::vector<double> stiffness(sums.size());
    for (std::size_t i = 0; i < sums.size(); ++i)
      stiffness[i] =
          (points_.pair_of(points_.all()[i]).is_rigid() ? stiffness_on_shapes : stiffness_between_bodies) / sums[i][0];
    return stiffness;
  }

  /// Gives the first preconditioner the springs of a first iterate under the forces `others`.
  void start(const Array<double>& u, const Array<double>& others) {
    active_set_.emplace(*model_, points_, stiffness_at_points(), is_finite_strain_);
    measured_.reset();  // the preconditioner's stored data are computed anew only if nothing holds them
    Array<double> r = points_.dofs().zeros<double>();
    active_set_->begin(level_, u, r);
    r.copy_from(others);
    active_set_->resolve(u, r);
    store_slopes();
    freeze();
  }

  void store_slopes() {
    const std::size_t count = points_.all().size();
    std::vector<PointBlock> by_motion(count), by_residual(count), springs(count);
    for (std::size_t i = 0; i < count; ++i) {
      const CoulombLaw& law = active_set_->laws()[i];
      const PointState& state = active_set_->states()[i];
      const CoulombLaw::Slopes slopes = law.slopes(state.residual, state.motion, state.touch);
      springs[i] = law.springs(state.trial, state.touch);
      for (int k = 0; k < 9; ++k) {
        springs[i][k] += law.stiffness * state.pinned[k];
        by_motion[i][k] = law.stiffness * state.pinned[k] - slopes.by_motion[k];
        by_residual[i][k] = -slopes.by_residual[k];
      }
    }
    by_motion_->assign(std::move(by_motion));
    by_residual_->assign(std::move(by_residual));
    springs_->assign(std::move(springs));
  }

  /// The displacements of the nodes at finite strain; else nothing.
  std::vector<Point> deformation(const Array<double>& u) const {
    if (!is_finite_strain_) return {};
    return as_points(download_values(points_.dofs(), u), model_->dimension());
  }

  std::string describe_level(const LoadLevel& level) const {
    if (input_->study.has_time) return fmt::format("t = {:.4g}", level.time);
    return fmt::format("{:.4g} times the load", level.factor);
  }

  /// Throws BadDiagonal, since the Jacobian is singular, so that the step is cut back. In the end it throws NoAnswer.
  [[noreturn]] void give_up(Escape escape) {
    escaped_at_ = level_;
    if (++escapes_ <= most_escapes) throw BadDiagonal();
    const bool slips = escape == Escape::slips_away;
    throw NoAnswer(
        StopReason::unstable, pairs_.front().entry.place,
        {fmt::format("there is no equilibrium beyond {}: a body that only contact holds {}", describe_level(reached_),
                     slips ? "slips away" : "lifts off or tips over"),
         slips ? "Raise the friction, press the body harder, or move it by a displacement in place of a force."
               : "Check that the loads press it against what it touches, or give it a support."});
  }

  const SolidCase* input_;
  const SolidModel* model_;
  const DiscreteSolid* solid_;
  bool is_finite_strain_;
  std::vector<ContactPair> pairs_;
  ContactPoints points_;
  ContactTractions tractions_;
  std::optional<Measured> measured_;
  std::optional<ActiveSet> active_set_;  ///< made once operators may run
  std::shared_ptr<PointBlocks> by_motion_, by_residual_, springs_, frozen_springs_;
  std::vector<PointState> frozen_;  ///< the states of the frozen springs
  std::vector<Point> deformation_;  ///< of the accepted equilibrium
  LoadLevel level_, reached_, escaped_at_;
  int escapes_ = 0;
  bool is_first_iterate_ = false;
};

}  // namespace

void add_contact_forces(const SolidCase& input, const SolidModel& model, const DiscreteSolid& solid,
                        InternalForcesList& terms) {
  std::vector<ContactPair> pairs = bind_contact_pairs(input, *model.mesh);
  if (pairs.empty()) return;
  const bool is_finite_strain =
      std::ranges::any_of(terms, [](const auto& term) { return term->traits().is_finite_strain; });
  terms.push_back(std::make_unique<ContactForces>(input, model, solid, std::move(pairs), is_finite_strain));
}

void add_contact_needs(const Case& input, MemoryNeeds& memory) {
  if (!has_sliding_contact(input)) return;
  memory.is_symmetric = false;
  memory.has_own_finest_level = true;
  memory.extra_vectors = std::max(memory.extra_vectors, 7.0) + 2;  // Newton's, and those of the residual
}

}  // namespace lobatto
