#include "physics/fit/physics.h"

#include <vector>

#include "model/case/point_source.h"
#include "model/interfaces/ties.h"
#include "model/model.h"
#include "physics/fit/system.h"

namespace lobatto {
namespace {

class BoundFit final : public Model {
 public:
  BoundFit(const Case& input, const Mesh& mesh) : input_(&input), data_(input.document["fit"], mesh) {
    refuse_tied_seams(input, mesh);
  }

  Observables observables() const override { return {{{.name = "value"}}, data_.one_material}; }

  /// The mass matrix is a sum over the data, whatever the quadrature.
  std::vector<CellMatrix> cell_matrices() const override {
    return std::vector(data_.smoothing > 0 ? 1 : 0, CellMatrix::diffusion);
  }

  /// The file's numbers were checked as it was read, and a fit has no other values.
  void check_values(int /*points*/) const override {}

  Needs needs() const override {
    Needs needs = diffusion_needs(*input_, *data_.mesh, data_.one_material, {{Expression(1)}});
    if (data_.smoothing == 0 && needs.memory.smoother.schwarz_steps > 0) {
      needs.memory.smoother = {};
      needs.memory.has_own_finest_level = false;
    }
    needs.memory.operator_points = static_cast<double>(data_.count);
    return needs;
  }

  AnySystem discretize(Backend& backend) const override { return make_normal_equations(*input_, data_, backend); }

 private:
  const Case* input_;
  Measurements data_;
};

KeyRule fit_key() {
  using namespace schema;
  return record(
             {
                 KeyRule(Kind::name).as("file", "A point file, relative to the case file.").required(),
                 KeyRule(Kind::name).as("column", "The column that holds the values.").by_default("value"),
                 constant()
                     .at_least(0)
                     .as("smoothing", "Weighs the volume mean of the squared gradient against the mean squared misfit.")
                     .by_default("0"),
                 point_scale_key(),
                 point_outside_key(),
             })
      .as("fit", "The least-squares projection of a file's values onto the mesh.")
      .required();
}

}  // namespace

Physics fit_physics() {
  return {.name = "fit",
          .analyses = {Analysis::fit},
          .keys = {.top_level = schema::record({fit_key()})},
          .fields = {"value"},
          .default_fields = {"value"},
          .bind = bind_as<BoundFit>,
          .is_chosen_by_analysis = true};
}

}  // namespace lobatto
