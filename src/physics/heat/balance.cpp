#include "physics/heat/balance.h"

#include <memory>
#include <utility>

namespace lobatto {

SubOperator& HeatBalance::add(SubOperator part, const std::vector<Binding>& fields) {
  std::vector<Binding> with_factors = fields;
  with_factors.push_back(room_for_output(residual.test->backend(), part, fields.size()));
  jacobian.push_back({"the Jacobian of " + part.name, part.cells, part.rule, {}, with_factors, fields});
  part.inputs.insert(part.inputs.end(), fields.begin(), fields.end());
  part.outputs = with_factors;
  residual.parts.push_back(std::move(part));
  return jacobian.back();
}

Binding room_for_output(Backend& backend, const SubOperator& part, std::size_t output) {
  const int numbers_a_cell = part.rule.size() * part.law.outputs[output].width();
  const auto room = [&backend, cells = part.cells->size(), numbers_a_cell] {
    return point_data_array<double>(backend, cells, numbers_a_cell);
  };
  return stored(std::make_shared<StoredData>(backend, room, numbers_a_cell));
}

}  // namespace lobatto
