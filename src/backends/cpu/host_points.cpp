#include "backends/cpu/host_points.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "backends/cpu/host_basis.h"
#include "basis/series.h"
#include "kernels/points/chebyshev.h"
#include "kernels/points/passive.h"

namespace lobatto {
namespace {

using kernels::Index;

/// Takes a batch at a time. Between the stages, its fields are [number][point].
template <class Real>
class HostStagedPoints final : public TermKernels {
 public:
  HostStagedPoints(const TermSpec& spec, HostLaw<Real> law)
      : cube_(cube_of(spec.points->shape)),
        law_(law),
        inputs_(describe(spec.law.inputs, spec.inputs, in_)),
        outputs_(describe(spec.law.outputs, spec.outputs, out_)) {}

  void apply(const TermArguments& arguments, const void* law) override {
    points_ = arguments.points;
    for (batch_ = arguments.first_cell; batch_ < arguments.end_cell; ++batch_) {
      first_ = points_.offsets[batch_];
      count_ = points_.offsets[batch_ + 1] - first_;
      for (int p = 0; p < count_; ++p)
        kernels::read_coordinates<Real>(cube_.dimension, points_, kernels::OnePoint{first_ + p}, x_[p]);
      Real* rows = in_.data();
      for (std::size_t i = 0; i < inputs_.size(); rows += inputs_[i++].type.width() * count_)
        inputs_[i].basis ? read_nodal(inputs_[i], arguments.inputs[i], rows)
                         : read_passive(inputs_[i], arguments.inputs[i], rows);
      law_(law, count_, in_.data(), out_.data());
      rows = out_.data();
      for (std::size_t i = 0; i < outputs_.size(); rows += outputs_[i++].type.width() * count_)
        outputs_[i].basis ? write_nodal(outputs_[i], arguments.outputs[i], rows)
                          : write_point_data(outputs_[i], arguments.outputs[i], rows);
    }
  }

 private:
  struct Field {
    FieldType type;
    std::optional<HostBasis<Real>> basis = std::nullopt;
    kernels::SeriesSizes sizes{};
    std::vector<Real> at_nodes{};  ///< of one component; or a passive field's numbers at one point
    std::vector<Real> coefficients{};
    std::vector<Real> terms{};
  };

  std::vector<Field> describe(const std::vector<FieldType>& types, const std::vector<FieldSpec>& specs,
                              std::vector<Real>& rows) const {
    std::vector<Field> fields;
    for (std::size_t i = 0; i < types.size(); ++i) {
      Field& field = fields.emplace_back(Field{types[i]});
      rows.resize(rows.size() + field.type.width() * kernels::max_batch_points);
      field.at_nodes.resize(field.type.width());
      if (field.type.kind != FieldKind::nodal) continue;
      const Basis& basis = *specs[i].basis;
      field.basis.emplace(basis, 1, contract_plainly<Real>);
      field.sizes = {cube_.dimension, series_length(basis)};
      field.at_nodes.resize(basis.cell_nodes());
      field.coefficients.resize(basis.cell_points());
      field.terms.resize(3 * field.sizes.length);
    }
    return fields;
  }

  void read_passive(Field& field, const FieldArgument& argument, Real* rows) const {
    const int width = field.type.width();
    for (int p = 0; p < count_; ++p) {
      kernels::read_passive<Real>(field.type.kind, width, argument.data, cube_, points_, batch_,
                                  kernels::OnePoint{first_ + p}, x_[p], field.at_nodes.data());
      for (int number = 0; number < width; ++number) rows[number * count_ + p] = field.at_nodes[number];
    }
  }

  void write_point_data(const Field& field, const FieldArgument& argument, const Real* rows) const {
    for (Index number = 0; number < field.type.width(); ++number)
      std::copy_n(rows + number * count_, count_, static_cast<Real*>(argument.data) + number * points_.count + first_);
  }

  void read_nodal(Field& field, const FieldArgument& argument, Real* rows) const {
    const int* nodes = argument.nodes + batch_ * field.at_nodes.size();
    const Index components = field.type.components;
    for (int component = 0; component < components; ++component) {
      for (std::size_t i = 0; i < field.at_nodes.size(); ++i)
        field.at_nodes[i] =
            nodes[i] < 0 ? 0 : static_cast<const Real*>(argument.data)[nodes[i] * components + component];
      for (int derivative = field.type.has_values ? -1 : 0; derivative < field.type.directions; ++derivative) {
        field.basis->evaluate(derivative, field.at_nodes.data(), field.coefficients.data());
        for (int p = 0; p < count_; ++p) *rows++ = field.sizes.value(field.coefficients.data(), x_[p]);
      }
    }
  }

  void write_nodal(Field& field, const FieldArgument& argument, const Real* rows) const {
    const int* nodes = argument.nodes + batch_ * field.at_nodes.size();
    const Index components = field.type.components;
    for (int component = 0; component < components; ++component) {
      std::fill(field.at_nodes.begin(), field.at_nodes.end(), Real{0});
      for (int derivative = field.type.has_values ? -1 : 0; derivative < field.type.directions; ++derivative) {
        std::fill(field.coefficients.begin(), field.coefficients.end(), Real{0});
        for (int p = 0; p < count_; ++p) add_point(field, x_[p], *rows++);
        field.basis->add_transpose(derivative, field.coefficients.data(), field.at_nodes.data());
      }
      for (std::size_t i = 0; i < field.at_nodes.size(); ++i)
        if (nodes[i] >= 0) kernels::scatter(argument, nodes[i], components, component, field.at_nodes[i]);
    }
  }

  static void add_point(Field& field, const Real* x, Real value) {
    const int length = field.sizes.length;
    field.sizes.tabulate(x, field.terms.data());
    Real* line = field.coefficients.data();
    for (int k = 0; k < field.sizes.along(2); ++k)
      for (int j = 0; j < field.sizes.along(1); ++j, line += length) {
        const Real factor = value * field.terms[2 * length + k] * field.terms[length + j];
        for (int i = 0; i < length; ++i) line[i] += factor * field.terms[i];
      }
  }

  kernels::Cube cube_;
  HostLaw<Real> law_;
  std::vector<Real> in_;
  std::vector<Real> out_;
  std::vector<Field> inputs_;
  std::vector<Field> outputs_;
  kernels::PointArgument points_;
  int batch_ = 0;  ///< the one in hand
  int first_ = 0;
  int count_ = 0;
  Real x_[kernels::max_batch_points][3] = {};
};

}  // namespace

std::unique_ptr<TermKernels> make_host_staged_points(const TermSpec& spec) {
  if (spec.precision == Precision::fp32) return std::make_unique<HostStagedPoints<float>>(spec, spec.law.on_floats);
  return std::make_unique<HostStagedPoints<double>>(spec, spec.law.on_doubles);
}

}  // namespace lobatto
