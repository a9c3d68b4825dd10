#include "physics/fit/system.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "model/forms/cell_metrics.h"
#include "model/points/point_laws.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

class NormalEquations final : public FitProblem {
 public:
  NormalEquations(const Case& input, const Measurements& data, Backend& backend)
      : data_(&data), backend_(&backend), points_(input.quadrature.value), dofs_(dofs_at(input.degree.value)) {
    const Mesh& mesh = *data.mesh;
    const double volume = measure(mesh);
    scale_ = operator_scale(mesh, data.one_material,
                            [&](int, const Point&, double size) { return (data.smoothing + size * size) / volume; });
    for (int block = 0; block < std::ssize(mesh.blocks); ++block)
      if (auto set = make_point_set(backend, mesh, block, data.placed->held_in(block))) sets_.push_back(std::move(set));
    if (data.smoothing > 0) {
      const std::vector<DiffusionMaterial> smoother{{{Expression(data.smoothing / volume)}, Expression(0)}};
      smoothing_.emplace("smoothing", backend, mesh, smoother, data.one_material, scale_);
      metrics_ = diffusion_metrics(mesh, smoother, data.one_material, scale_);
    }
    finest_ = form_on(dofs_, points_);
  }

  Dofs& dofs() const override { return *dofs_; }
  double scale() const override { return scale_; }
  Index point_count() const override { return data_->count; }
  bool is_smoothed() const override { return smoothing_.has_value(); }
  Place place() const override { return data_->place; }
  double rms_misfit() const override { return rms_misfit_; }

  void explain_bad_numbers() const override {
    throw input_error(place(), "the fit has numbers too large or too small for double precision",
                      "Use units that keep the values and the smoothing moderate.");
  }

  LinearSystem matrix() override {
    return {finest_, [this](int degree) {
              return form_on(degree == dofs_->space().degree ? dofs_ : dofs_at(degree), std::min(points_, degree + 1));
            }};
  }

  Array<double> load() override {
    Form form{nullptr, dofs_, {}};
    auto value = data_->values.begin();
    for (const auto& set : sets_) {
      std::vector<double> loads(set->size());
      for (double& entry : loads) entry = weight() * *value++;
      form.parts.push_back(load_at_points("the values", set, *dofs_, set->data(loads)));
    }
    Array<double> b(backend_->device(), dofs_->size());
    Operator<double>(form, Usage::once).apply({}, b);
    return b;
  }

  /// A fit has no flows to report, so it needs no refinement.
  RefinedSolution refine(LinearSolver& /*solver*/, const Array<double>& /*load*/, Loading /*loading*/,
                         Array<double> x) override {
    return {std::move(x)};
  }

  Solution solve(const LinearSolve& solve) override {
    RefinedSolution fitted = solve(*this, {}, Loading::with_load);
    rms_misfit_ = misfit_of(fitted.x);
    return std::move(fitted).on_host(*dofs_, data_->mean);
  }

 private:
  double weight() const { return scale_ / static_cast<double>(data_->count); }

  std::shared_ptr<Dofs> dofs_at(int degree) const {
    return std::make_shared<Dofs>(*backend_, shared_space(*data_->mesh, degree), 1);
  }

  Form form_on(const std::shared_ptr<Dofs>& on, int points) const {
    Form form{on, on, smoothing_ ? smoothing_->parts(*on, {points}) : std::vector<SubOperator>{}, metrics_};
    for (const auto& set : sets_)
      form.parts.push_back(mass_at_points("the misfit", set, *on, set->data(std::vector(set->size(), weight()))));
    return form;
  }

  /// The rms misfit, from the field's value at each point. Finding it from the normal equations would lose half the
  /// digits.
  double misfit_of(const Array<double>& field) const {
    const Communicator& communicator = dofs_->communicator();
    const std::vector<double> fitted = values_at_points(sets_, dofs_, field);
    double largest = 0;
    for (const double value : data_->values) largest = std::max(largest, std::abs(value));
    largest = communicator.max(largest);
    double squares = 0;
    for (std::size_t i = 0; i < fitted.size() && largest > 0; ++i)
      squares += std::pow((fitted[i] - data_->values[i]) / largest, 2);
    return largest * std::sqrt(communicator.sum(squares) / static_cast<double>(data_->count));
  }

  const Measurements* data_;
  Backend* backend_;
  int points_;
  std::shared_ptr<Dofs> dofs_;
  double scale_ = 1;
  std::vector<std::shared_ptr<const PointSet>> sets_;
  std::optional<Diffusion> smoothing_;
  CellMetrics metrics_;
  Form finest_;
  double rms_misfit_ = 0;
};

}  // namespace

std::unique_ptr<FitProblem> make_normal_equations(const Case& input, const Measurements& data, Backend& backend) {
  return std::make_unique<NormalEquations>(input, data, backend);
}

}  // namespace lobatto
