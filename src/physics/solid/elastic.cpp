#include "physics/solid/elastic.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

#include "model/binding/bad_numbers.h"
#include "operators/vector_updates.h"
#include "physics/solid/connections/tightening.h"
#include "physics/solid/mixed/linear_system.h"

namespace lobatto {
namespace {

template <class Problem>
class ElasticSystem : public Problem {
 public:
  ElasticSystem(const Case& input, const SolidModel& model, std::shared_ptr<DiscreteSolid> solid)
      : input_(&input), model_(&model), shared_(std::move(solid)), solid_(*shared_) {}

  Dofs& dofs() const override { return *solid_.dofs; }
  std::shared_ptr<const Space> nodal_space() const override { return solid_.displacements->shared_space(); }
  double scale() const override { return solid_.forms.scale(); }

  void explain_bad_numbers() const override {
    throw_bad_coefficient(*input_, "the moduli, the loads",
                          [this](int points) { check_coefficients(*model_, points); });
  }

 protected:
  const Case& input() const { return *input_; }
  const SolidModel& model() const { return *model_; }
  const DiscreteSolid& solid() const { return solid_; }
  Form stiffness() const { return solid_.forms.stiffness(solid_.dofs, solid_.points); }

  CoarseForms coarse_stiffness() const {
    return [&forms = solid_.forms, points = solid_.points](int degree) {
      return forms.stiffness(forms.dofs_at(degree), forms.level_points(degree, points));
    };
  }

  Solution on_host(RefinedSolution refined) const {
    keep_support_forces(*model_, solid_.restraints, refined.reactions);
    return solid_.taken_apart(std::move(refined).on_host(dofs()));
  }

 private:
  const Case* input_;
  const SolidModel* model_;
  std::shared_ptr<DiscreteSolid> shared_;
  DiscreteSolid& solid_;
};

class ElasticStatics final : public ElasticSystem<LinearProblem> {
 public:
  using ElasticSystem::ElasticSystem;

  LinearSystem matrix() override {
    if (solid().mixed) return mixed_system(solid());
    return {stiffness(), coarse_stiffness()};
  }

  Array<double> load() override {
    std::deque<Operator<double>> parts;  // all are made before any runs, so that they compile together
    for (const SubOperator& part : solid().forms.load(solid().dofs, solid().points).parts)
      parts.emplace_back(Form{nullptr, solid().dofs, {part}}, Usage::once);
    if (const std::vector<SubOperator> swelling = thermal_dilatation(solid()); !swelling.empty())
      parts.emplace_back(Form{nullptr, solid().dofs, swelling}, Usage::once);

    Array<double> sum = dofs().zeros<double>();
    Array<double> term(dofs().device(), dofs().size());
    for (Operator<double>& part : parts) {
      part.apply_to_all_rows({}, term);
      add_multiple(sum, 1, term);
      if (const double size = two_norm(dofs(), term); size > 0) least_load_ = std::min(least_load_, size);
    }
    return sum;
  }

  RefinedSolution refine(LinearSolver& solver, const Array<double>& b, Loading /*loading*/, Array<double> x) override {
    return refine_linear(
        solver, scale(), b, [this] { return load(); }, std::move(x), least_load_);
  }

  Solution solve(const LinearSolve& solve) override {
    const SparseVector given = given_after_tightening(model(), solid().restraints, *this, solve);
    return on_host(solve(*this, given, Loading::with_load));
  }

 private:
  double least_load_ = std::numeric_limits<double>::infinity();
};

class SolidModes final : public ElasticSystem<ModalProblem> {
 public:
  using ElasticSystem::ElasticSystem;

  Eigenproblem equations() override {
    if (solid().mixed) return mixed_eigenproblem(solid());
    const auto masses = [this](const std::shared_ptr<Dofs>& on, double factor) {
      return solid().forms.mass(on, std::min(solid().points, on->space().degree + 2), factor);
    };
    return {stiffness(), solid().forms.mass(solid().dofs, solid().points, 1), coarse_stiffness(), masses};
  }

  Solution solution(RefinedSolution mode) const override { return on_host(std::move(mode)); }
};

}  // namespace

std::unique_ptr<LinearProblem> make_elastic_statics(const Case& input, const SolidModel& model,
                                                    std::shared_ptr<DiscreteSolid> solid) {
  return std::make_unique<ElasticStatics>(input, model, std::move(solid));
}

std::unique_ptr<ModalProblem> make_solid_modes(const Case& input, const SolidModel& model,
                                               std::shared_ptr<DiscreteSolid> solid) {
  return std::make_unique<SolidModes>(input, model, std::move(solid));
}

}  // namespace lobatto
