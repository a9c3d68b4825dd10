#include "operators/given_fields.h"

#include <fmt/core.h>

#include <cstring>

#include "kernels/laws/given_fields.h"

namespace lobatto {
namespace {

void evaluate_with_given_fields(const void* parameters, int count, const double* in, double* out) {
  kernels::WrappedOnHost host{};
  std::memcpy(&host, parameters, sizeof host);
  const std::byte* wrapped = static_cast<const std::byte*>(parameters) + sizeof host;
  std::vector<std::byte> law(wrapped, wrapped + host.size);
  std::vector<double> inputs(host.inputs + host.given), outputs(host.outputs);

  kernels::ExpressionTable table{};  // the first member of every such law
  std::memcpy(&table, law.data(), sizeof table);
  table.given = &inputs[host.inputs];
  table.given_count = host.given;
  std::memcpy(law.data(), &table, sizeof table);

  for (int point = 0; point < count; ++point) {
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = in[i * count + point];
    host.evaluate(law.data(), 1, inputs.data(), outputs.data());
    for (std::size_t i = 0; i < outputs.size(); ++i) out[i * count + point] = outputs[i];
  }
}

}  // namespace

SubOperator with_given_fields_as_inputs(SubOperator part) {
  if (part.given_fields.empty()) return part;
  if (part.inputs.size() + part.given_fields.size() > kernels::max_inputs)
    throw input_error({},
                      fmt::format("the expressions of {} name {} earlier fields", part.name, part.given_fields.size()),
                      fmt::format("Use at most {} there.", kernels::max_inputs - part.inputs.size()));
  LawHandle& law = part.law;
  const kernels::WrappedOnHost host{law.on_doubles, static_cast<int>(law.parameters.size()), total_width(law.inputs),
                                    total_width(law.outputs), static_cast<int>(part.given_fields.size())};
  const auto bytes = std::as_bytes(std::span(&host, 1));
  law.parameters.insert(law.parameters.begin(), bytes.begin(), bytes.end());
  law.on_doubles = &evaluate_with_given_fields;
  law.headers.emplace_back("kernels/laws/given_fields.h");
  law.type = "lobatto::kernels::WithGivenFields<" + law.type;
  for (Binding& field : std::exchange(part.given_fields, {})) {
    law.type += field.restriction ? ", lobatto::kernels::Values<1>" : ", lobatto::kernels::PointData<1>";
    law.inputs.push_back({field.restriction ? FieldKind::nodal : FieldKind::point_data, 1, true, 0});
    part.inputs.push_back(std::move(field));
  }
  law.type += ">";
  return part;
}

}  // namespace lobatto
