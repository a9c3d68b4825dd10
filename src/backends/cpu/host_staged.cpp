#include "backends/cpu/host_staged.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "backends/cpu/host_basis.h"
#include "backends/cpu/host_points.h"
#include "kernels/oriented.h"

namespace lobatto {
namespace {

/// Runs restriction, basis, law and transposes one after another on batches of `lanes` cells.
template <class Real, int lanes>
class HostStaged final : public TermKernels {
 public:
  HostStaged(const TermSpec& spec, Contraction<Real> contract, int stored_lanes)
      : rule_(spec.rule), points_(spec.rule.size()), row_(Index{points_} * lanes), stored_lanes_(stored_lanes) {
    if constexpr (precision_of<Real> == Precision::fp64) {
      law_ = spec.law.on_doubles;
    } else {
      law_ = spec.law.on_floats;
    }
    inputs_ = describe(spec.law.inputs, spec.inputs, contract);
    outputs_ = describe(spec.law.outputs, spec.outputs, contract);
  }

  void apply(const TermArguments& arguments, const void* law) override {
    std::vector<Real> in(rows_of(inputs_) * row_), out(rows_of(outputs_) * row_);
    for (const Field& field : inputs_)
      if (field.type.kind == FieldKind::weight) fill_weights(&in[field.first_row * row_]);

    for (first_ = arguments.first_cell; first_ < arguments.end_cell; first_ += lanes) {
      count_ = std::min(lanes, arguments.end_cell - first_);
      for (std::size_t i = 0; i < inputs_.size(); ++i)
        read(inputs_[i], arguments.inputs[i], &in[inputs_[i].first_row * row_]);
      law_(law, static_cast<int>(row_), in.data(), out.data());
      for (std::size_t i = 0; i < outputs_.size(); ++i)
        write(outputs_[i], arguments.outputs[i], &out[outputs_[i].first_row * row_]);
    }
  }

 private:
  struct Field {
    FieldType type;
    int first_row = 0;
    int nodes = 0;
    std::optional<HostBasis<Real>> basis;
    bool is_oriented = false;
  };

  std::vector<Field> describe(const std::vector<FieldType>& types, const std::vector<FieldSpec>& specs,
                              Contraction<Real> contract) {
    std::vector<Field> fields;
    for (std::size_t i = 0; i < types.size(); ++i) {
      Field field{types[i], rows_of(fields), 0, std::nullopt, specs[i].is_oriented};
      if (types[i].kind == FieldKind::nodal) {
        field.nodes = specs[i].basis->cell_nodes();
        field.basis.emplace(*specs[i].basis, lanes, contract);
        nodal_.resize(std::max<std::size_t>(nodal_.size(), field.nodes * lanes));
      }
      fields.push_back(std::move(field));
    }
    return fields;
  }

  static int rows_of(const std::vector<Field>& fields) {
    return fields.empty() ? 0 : fields.back().first_row + fields.back().type.width();
  }

  /// Spare lanes repeat the last cell, so that the law sees valid numbers.
  Index cell_of(int lane) const { return first_ + std::min(lane, count_ - 1); }

  void fill_weights(Real* rows) const {
    const Quadrature& factor = rule_.factor;
    for (int point = 0; point < points_; ++point) {
      double weight = rule_.tensor ? 1 : factor.weights[point];
      for (int d = 0, rest = point; d < rule_.dimension; ++d, rest /= factor.size()) {
        if (rule_.tensor) weight *= factor.weights[rest % factor.size()];
        const double coordinate = rule_.tensor ? factor.points[rest % factor.size()][0] : factor.points[point][d];
        std::fill_n(rows + (1 + d) * row_ + point * lanes, lanes, static_cast<Real>(coordinate));
      }
      std::fill_n(rows + point * lanes, lanes, static_cast<Real>(weight));
    }
  }

  /// Calls visit(stored number, the same in `rows`) for the point data of `count` lanes.
  template <class Visit>
  void visit_point_data(const FieldArgument& argument, int width, int count, Real* rows, const Visit& visit) const {
    Real* cells[lanes] = {};
    for (int lane = 0; lane < count; ++lane)
      cells[lane] = static_cast<Real*>(argument.data) +
                    cell_of(lane) / stored_lanes_ * stored_lanes_ * points_ * width + cell_of(lane) % stored_lanes_;
    for (int point = 0; point < points_; ++point)
      for (int number = 0; number < width; ++number)
        for (int lane = 0; lane < count; ++lane)
          visit(cells[lane][(point * width + number) * stored_lanes_], rows[number * row_ + point * lanes + lane]);
  }

  void read(Field& field, const FieldArgument& argument, Real* rows) {
    const int width = field.type.width();
    switch (field.type.kind) {
      case FieldKind::nodal: return read_nodal(field, argument, rows);
      case FieldKind::point_data:
        return visit_point_data(argument, width, lanes, rows, [](Real stored, Real& working) { working = stored; });
      case FieldKind::cell_data: return read_cell_data(argument, width, rows);
      case FieldKind::weight: return;
    }
  }

  void read_cell_data(const FieldArgument& argument, int width, Real* rows) const {
    for (int number = 0; number < width; ++number) {
      Real values[lanes];
      for (int lane = 0; lane < lanes; ++lane)
        values[lane] = static_cast<const Real*>(argument.data)[cell_of(lane) * width + number];
      for (int point = 0; point < points_; ++point)  // copy_n would call the library each time
        std::memcpy(rows + number * row_ + point * lanes, values, sizeof values);
    }
  }

  void read_nodal(Field& field, const FieldArgument& argument, Real* rows) {
    const auto* vector = static_cast<const Real*>(argument.data);
    const int components = field.type.components;
    for (int component = 0; component < components; ++component) {
      const auto load = [&](Index node) { return vector[node * components + component]; };
      for (int lane = 0; lane < lanes; ++lane)
        for (int i = 0; i < field.nodes; ++i) {
          const int entry = argument.nodes[cell_of(lane) * field.nodes + i];
          nodal_[i * lanes + lane] = field.is_oriented ? kernels::gather_entry<kernels::Lookup::oriented>(entry, load)
                                                       : kernels::gather_entry<kernels::Lookup::gaps>(entry, load);
        }
      for (int derivative = field.type.has_values ? -1 : 0; derivative < field.type.directions;
           ++derivative, rows += row_)
        field.basis->evaluate(derivative, nodal_.data(), rows);
    }
  }

  void write(Field& field, const FieldArgument& argument, Real* rows) {
    const int components = field.type.components;
    if (field.type.kind == FieldKind::point_data)
      return visit_point_data(argument, components, count_, rows, [](Real& stored, Real working) { stored = working; });

    for (int component = 0; component < components; ++component) {
      std::fill_n(nodal_.begin(), field.nodes * lanes, Real{0});
      for (int derivative = field.type.has_values ? -1 : 0; derivative < field.type.directions;
           ++derivative, rows += row_)
        field.basis->add_transpose(derivative, rows, nodal_.data());
      for (int lane = 0; lane < count_; ++lane)
        for (int i = 0; i < field.nodes; ++i) {
          const int entry = argument.nodes[cell_of(lane) * field.nodes + i];
          const Real value = nodal_[i * lanes + lane];
          field.is_oriented
              ? kernels::scatter_entry<kernels::Lookup::oriented>(argument, entry, components, component, value)
              : kernels::scatter_entry<kernels::Lookup::gaps>(argument, entry, components, component, value);
        }
    }
  }

  Rule rule_;
  int points_;
  Index row_;  ///< one number of a field, for every point and lane
  int stored_lanes_;
  HostLaw<Real> law_;
  std::vector<Real> nodal_;
  std::vector<Field> inputs_;
  std::vector<Field> outputs_;
  int first_ = 0;  ///< the batch in hand
  int count_ = 0;
};

template <class Real>
std::unique_ptr<TermKernels> make_vectorised(const TermSpec& spec, int vector_bytes) {
  return std::make_unique<HostStaged<Real, vectorised_lanes<Real>>>(spec, Contraction<Real>{contract_vectorised},
                                                                    vector_bytes / sizeof(Real));
}

}  // namespace

Strategy host_reference_strategy() {
  return {"cpu/ref", [](const TermSpec& spec) -> std::unique_ptr<TermKernels> {
            if (spec.points) return make_host_staged_points(spec);
            if (spec.precision == Precision::fp32)
              return std::make_unique<HostStaged<float, 1>>(spec, contract_plainly<float>, 1);
            return std::make_unique<HostStaged<double, 1>>(spec, contract_plainly<double>, 1);
          }};
}

Strategy host_staged_strategy(int vector_bytes) {
  return {"cpu/staged", [vector_bytes](const TermSpec& spec) {
            if (spec.points) return make_host_staged_points(spec);
            return spec.precision == Precision::fp32 ? make_vectorised<float>(spec, vector_bytes)
                                                     : make_vectorised<double>(spec, vector_bytes);
          }};
}

}  // namespace lobatto
