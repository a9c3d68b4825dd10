#include "operators/sparse_vector.h"

#include <algorithm>

#include "kernels/loops/vector.h"

namespace lobatto {

void SparseVector::add_to(const Dofs& dofs, Array<double>& vector) const {
  const Array<int> indices(dofs.device(), entries);
  const Array<double> numbers(dofs.device(), values);
  dofs.backend().prepare();
  dofs.device().for_each(indices.size(), kernels::AddAt{{}, vector.data(), indices.data(), numbers.data()});
}

Array<double> SparseVector::dense(const Dofs& dofs) const {
  Array<double> vector = dofs.zeros<double>();
  add_to(dofs, vector);
  return vector;
}

void SparseVector::overwrite_in(const Dofs& dofs, Array<double>& vector) const {
  const Array<int> indices(dofs.device(), entries);
  dofs.device().for_each(indices.size(), kernels::ZeroAt<double>{{}, vector.data(), indices.data()});
  add_to(dofs, vector);
}

bool SparseVector::is_zero(const Communicator& communicator) const {
  return communicator.all(std::all_of(values.begin(), values.end(), [](double value) { return value == 0; }));
}

Point SparseVector::vector_at(int node, int components) const {
  const auto first = std::lower_bound(entries.begin(), entries.end(), node * components) - entries.begin();
  Point vector{};
  std::copy_n(values.begin() + first, components, vector.begin());
  return vector;
}

void SparseVector::append(int node, const Point& vector, int components) {
  for (int component = 0; component < components; ++component) {
    entries.push_back(node * components + component);
    values.push_back(vector[component]);
  }
}

SparseVector at_constrained_nodes(const Dofs& dofs, const Array<double>& vector, double factor) {
  const int components = dofs.components();
  std::vector<int> nodes = dofs.slanted().nodes;
  const auto slanted = std::ssize(nodes);
  for (const int entry : dofs.fixed()) nodes.push_back(entry / components);
  std::inplace_merge(nodes.begin(), nodes.begin() + slanted, nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());

  SparseVector picked;
  for (const int node : nodes)
    for (int component = 0; component < components; ++component)
      picked.entries.push_back(node * components + component);
  const Array<int> indices(dofs.device(), picked.entries);
  Array<double> numbers(dofs.device(), indices.size());
  dofs.device().for_each(numbers.size(), kernels::Gather<double>{{}, numbers.data(), vector.data(), indices.data()});
  picked.values = numbers.download();
  for (double& value : picked.values) value *= factor;
  return picked;
}

}  // namespace lobatto
