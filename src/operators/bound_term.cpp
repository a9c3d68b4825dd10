#include "operators/bound_term.h"

#include <stdexcept>
#include <utility>

#include "operators/given_fields.h"
#include "operators/point_set.h"

namespace lobatto {
namespace {

std::vector<FieldSpec> specs_of(const std::vector<Binding>& bindings, const std::vector<FieldType>& types) {
  if (bindings.size() != types.size()) throw std::logic_error("a law's fields and their bindings differ in number");
  std::vector<FieldSpec> specs;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Binding& binding = bindings[i];
    if (types[i].kind == FieldKind::nodal &&
        !(binding.restriction && binding.basis && binding.restriction->cell_nodes == binding.basis->cell_nodes()))
      throw std::logic_error("a nodal field needs a restriction and a basis with the same nodes");
    specs.push_back({binding.basis, binding.restriction && binding.restriction->has_gaps,
                     binding.restriction && binding.restriction->is_oriented, binding.mask != nullptr});
  }
  return specs;
}

void write_point_data(const BoundTerm<double>& bound, Array<double>& data) {
  TermArguments arguments = bound.arguments(nullptr, nullptr, 0);
  arguments.outputs[0].data = data.data();
  bound.term().apply(arguments);
}

Array<double> new_point_data(Backend& backend, BoundTerm<double>& bound, int numbers_a_cell) {
  bound.prepare();
  const SubOperator& part = bound.part();
  auto data = part.points ? Array<double>(backend.device(), Index{part.points->size()} * part.law.outputs[0].width())
                          : point_data_array<double>(backend, part.cells->size(), numbers_a_cell);
  write_point_data(bound, data);
  return data;
}

}  // namespace

template <class Real>
BoundTerm<Real>::BoundTerm(Backend& backend, SubOperator part, Usage usage)
    : part_(with_given_fields_as_inputs(std::move(part))) {
  term_ = backend.make_term({part_.name, part_.law, part_.rule, specs_of(part_.inputs, part_.law.inputs),
                             specs_of(part_.outputs, part_.law.outputs), precision_of<Real>, usage, part_.block_shape,
                             part_.points ? std::optional(part_.points->spec()) : std::nullopt, /*has_slots=*/false,
                             part_.first_pass});
}

template <class Real>
void BoundTerm<Real>::prepare() {
  if (std::exchange(prepared_, true)) return;
  term_->strategy();
  const auto bind = [&](const std::vector<Binding>& bindings, FieldArgument* fields) {
    for (const Binding& binding : bindings) {
      if (binding.restriction) fields->nodes = binding.restriction->nodes.data();
      if (binding.mask) fields->mask = binding.mask->data();
      if (binding.data) fields->data = held_.emplace_back(binding.data->get<Real>())->data();
      ++fields;
    }
  };
  bind(part_.inputs, arguments_.inputs);
  bind(part_.outputs, arguments_.outputs);
  if (part_.points) arguments_.points = part_.points->argument(held_);
  arguments_.end_cell = part_.cells->size();
}

template <class Real>
TermArguments BoundTerm<Real>::arguments(const Real* input, Real* output, int exclusive_count) const {
  TermArguments all = arguments_;
  for (std::size_t i = 0; i < part_.inputs.size(); ++i)
    if (part_.inputs[i].is_active()) all.inputs[i].data = const_cast<Real*>(input);
  for (std::size_t i = 0; i < part_.outputs.size(); ++i)
    if (part_.outputs[i].is_active()) {
      all.outputs[i].data = output;
      all.outputs[i].exclusive_count = exclusive_count;
    }
  return all;
}

template class BoundTerm<double>;
template class BoundTerm<float>;

void queue_terms(Device& device, Usage usage, int count, const std::function<void(int)>& queue) {
  if (usage == Usage::repeated) return device.concurrently(count, queue);
  for (int i = 0; i < count; ++i) queue(i);
}

std::shared_ptr<StoredData> data_from_term(Backend& backend, SubOperator part) {
  part.outputs = {Binding{}};
  const int numbers_a_cell = part.rule.size() * part.law.outputs.at(0).width();
  const auto recipe = [&backend, numbers_a_cell,
                       unprepared = BoundTerm<double>(backend, std::move(part), Usage::once)] {
    BoundTerm<double> bound = unprepared;  // this copy lets go of its inputs afterwards
    return new_point_data(backend, bound, numbers_a_cell);
  };
  return std::make_shared<StoredData>(backend, recipe, numbers_a_cell);
}

std::shared_ptr<StoredData> changing_data_from_term(Backend& backend, SubOperator part, Usage usage) {
  part.outputs = {Binding{}};
  const int numbers_a_cell = part.rule.size() * part.law.outputs.at(0).width();
  const auto bound = std::make_shared<BoundTerm<double>>(backend, std::move(part), usage);
  return std::make_shared<StoredData>(
      backend, [&backend, bound, numbers_a_cell] { return new_point_data(backend, *bound, numbers_a_cell); },
      numbers_a_cell, [bound](Array<double>& data) { write_point_data(*bound, data); });
}

}  // namespace lobatto
