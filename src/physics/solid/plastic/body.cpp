#include "physics/solid/plastic/body.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "kernels/laws/plasticity.h"
#include "operators/vector_updates.h"
#include "physics/solid/plastic/fitted_state.h"
#include "physics/solid/plastic/yielding_cells.h"

namespace lobatto {
namespace {

/// By kernels::PlasticColumn.
std::shared_ptr<DeviceExpressions> plastic_expressions(const SolidModel& model, Device& device) {
  std::vector<std::vector<Expression>> rows;
  for (const SolidMaterial& material : model.materials) {
    std::vector<Expression>& row = rows.emplace_back();
    if (const std::optional<PlasticityEntry>& plasticity = material.plasticity)
      row = {material.young,
             material.poisson,
             Expression(model.plane_stress ? 1 : 0),
             plasticity->yield,
             plasticity->hardening,
             plasticity->kinematic_hardening,
             plasticity->curve,
             material.expansion,
             material.temperature,
             material.reference_temperature,
             Expression(0)};
  }
  return std::make_shared<DeviceExpressions>(device, rows, kernels::plastic_columns);
}

class PlasticBody final : public InternalForces {
 public:
  PlasticBody(const SolidModel& model, const DiscreteSolid& solid)
      : model_(&model),
        dofs_(solid.dofs),
        expressions_(plastic_expressions(model, dofs_->device())),
        forces_(make_cells(solid), Usage::once),
        stepped_to_(dofs_->zeros<double>()),
        scratch_(dofs_->zeros<double>()) {}

  Traits traits() const override { return {.is_smooth = false, .ignores_translation = true}; }

  void set_level(const LoadLevel& level) override {
    if (std::exchange(level_, level) == level) return;
    has_stepped_ = false;
    expressions_->set_constant(kernels::plastic_load_factor, level.factor);
    expressions_->set_time(level.time);
  }

  void forces(const Array<double>& u, Array<double>& r) override {
    for (YieldingCells& cells : cells_) cells.prepare();
    forces_.apply_to_all_rows(u, r);
    stepped_to_.copy_from(u);
    has_stepped_ = true;
  }

  std::vector<SubOperator> jacobian() override {
    std::vector<SubOperator> parts;
    for (const YieldingCells& cells : cells_) parts.push_back(cells.jacobian());
    return parts;
  }

  bool linearize(const Array<double>& u) override {
    step_to(u);
    return true;
  }

  std::vector<SubOperator> approximation(const std::shared_ptr<Dofs>& level, int /*points*/) override {
    std::vector<SubOperator> parts;
    for (const YieldingCells& cells : cells_) parts.push_back(cells.approximation(*level));
    return parts;
  }

  void freeze() override {
    for (YieldingCells& cells : cells_) cells.freeze();
  }

  // The approximation locks where the flow is large, so a factorisation takes the true Jacobian.
  bool make_exact(Form& approximation) const override {
    for (const YieldingCells& cells : cells_)
      *std::ranges::find(approximation.parts, cells.jacobian().cells, &SubOperator::cells) = cells.jacobian();
    return !cells_.empty();
  }

  // A step minimises a convex energy. Finding where the body flows may take many iterations, even in a short step.
  void adjust(NewtonSettings& settings) const override {
    settings.line_search = LineSearch::energy;
    settings.max_iterations = std::max(settings.max_iterations, 30);
  }

  void accept(const Array<double>& u) override {
    step_to(u);
    for (YieldingCells& cells : cells_) cells.accept();
    has_stepped_ = false;
  }

  void declare(State& state) const override {
    for (std::size_t i = 0; i < YieldingCells::saved_names.size(); ++i) {
      State::CellArray& array = state.cell_arrays.emplace_back(State::CellArray{YieldingCells::saved_names[i]});
      for (YieldingCells& cells : cells_)
        array.parts.push_back({cells.cells().block, cells.cells().cells, cells.saved(i).numbers_a_cell()});
    }
  }

  void save(State& state) const override {
    for_each_saved(
        state, [](PointArray& array, std::vector<double>& values) { values = array.download(array.all_members()); });
  }

  void restore(State& state) override {
    for_each_saved(state, [](PointArray& array, const std::vector<double>& values) { array.upload(values); });
    for (YieldingCells& cells : cells_) cells.return_to_frozen();
    has_stepped_ = false;
  }

  void describe(Solution& solution) override {
    if (auto fitted = fitted_state(*model_, cells_, dofs_->space().degree))
      solution.attached[internal_variables] = std::move(fitted);
  }

 private:
  Form make_cells(const DiscreteSolid& solid) {
    const Mesh& mesh = *model_->mesh;
    const YieldingCells::Settings settings{solid.points, model_->plane_stress, solid.forms.scale()};
    Form forces{dofs_, dofs_, {}};
    for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
      const std::vector<int>& rows = model_->material_of[block];
      CellSet cells =
          select_cells(mesh, block, [&](int cell) { return model_->materials[rows[cell]].plasticity.has_value(); });
      if (!mesh.communicator.any(cells.size() > 0)) continue;
      cells_.emplace_back(Patch(dofs_->backend(), std::move(cells), expressions_, &rows), *dofs_, settings);
      forces.parts.push_back(cells_.back().forces());
    }
    return forces;
  }

  /// Makes the stress, the tangent and the next history those at u. They usually are so already.
  void step_to(const Array<double>& u) {
    if (has_stepped_) {
      scratch_.copy_from(u);
      add_multiple(scratch_, -1, stepped_to_);
      if (one_norm(*dofs_, scratch_) == 0) return;
    }
    forces(u, scratch_);
  }

  template <class Visit>
  void for_each_saved(State& state, const Visit& visit) const {
    for (std::size_t i = 0; i < YieldingCells::saved_names.size(); ++i) {
      const auto array = std::ranges::find(state.cell_arrays, YieldingCells::saved_names[i], &State::CellArray::name);
      for (std::size_t part = 0; part < cells_.size(); ++part) visit(cells_[part].saved(i), array->parts[part].values);
    }
  }

  const SolidModel* model_;
  std::shared_ptr<Dofs> dofs_;
  std::shared_ptr<DeviceExpressions> expressions_;
  mutable std::deque<YieldingCells> cells_;
  Operator<double> forces_;
  LoadLevel level_;
  Array<double> stepped_to_;
  Array<double> scratch_;
  bool has_stepped_ = false;  ///< to `stepped_to_`, at this level and from this history
};

}  // namespace

void add_plastic_needs(const SolidModel& model, MemoryNeeds& memory) {
  const int dim = model.dimension(), size = kernels::tensor_size(dim), tangent = kernels::tangent_normal + size;
  // The dry run counts the points of the case's rule, of which a history_rule has about this share.
  const double share = dim == 3 ? 0.6 : 0.7;
  memory.point_numbers = share * (dim * dim + (model.is_axisymmetric() ? 2 : 1) + tangent);
  memory.extra_numbers += share * (2 * (size + kernels::history_scalars) + size + tangent);
  memory.stores_all_cells = memory.has_own_finest_level = memory.levels_share_rule = true;
  memory.extra_vectors += 9;
}

std::unique_ptr<InternalForces> make_plastic_body(const SolidModel& model, const DiscreteSolid& solid) {
  return std::make_unique<PlasticBody>(model, solid);
}

}  // namespace lobatto
