#include "basis/element.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "basis/element_families.h"
#include "basis/nodes.h"

namespace lobatto {
namespace {

bool is_product(Shape shape) { return shape == Shape::point || is_tensor(shape); }

}  // namespace

int node_at(const Element& element, const Point& point) {
  const std::vector<Point>& nodes = element.nodes();
  const auto found = std::find_if(nodes.begin(), nodes.end(), [&](const Point& node) {
    return std::abs(node[0] - point[0]) + std::abs(node[1] - point[1]) + std::abs(node[2] - point[2]) < 1e-10;
  });
  if (found == nodes.end()) throw std::logic_error("an element lacks a node that its symmetry implies");
  return static_cast<int>(found - nodes.begin());
}

std::vector<int> nodes_on(const Element& element, const SubEntity& entity) {
  std::vector<int> nodes;
  for (const Point& point : lagrange_element(entity.shape, element.degree()).nodes())
    nodes.push_back(node_at(element, point_in_cell(element.shape(), entity, point)));
  return nodes;
}

NodalElement::NodalElement(Shape shape, int degree)
    : shape_(shape), degree_(degree), nodes_(lagrange_nodes(shape, degree)) {
  const int top = dimension_of(shape);
  for (int dimension = 0; dimension < top; ++dimension)
    for (const SubEntity& entity : reference_cell(shape).entities[dimension])
      closures_[dimension].push_back(nodes_on(*this, entity));
  std::vector<int>& all = closures_[top].emplace_back(nodes_.size());
  std::iota(all.begin(), all.end(), 0);
}

Tabulation NodalElement::blank_table(std::size_t points) const {
  const std::size_t entries = points * nodes_.size();
  return {std::vector<double>(entries), std::vector<double>(entries * dimension_of(shape_))};
}

const Element& lagrange_element(Shape shape, int degree) {
  if (degree < 1) throw std::logic_error("a Lagrange element has a degree of at least 1");
  // Loops over cells ask for elements on all threads, so those that are built already must cost no lock.
  constexpr int shapes = 8, listed_degrees = 16;
  static std::atomic<const Element*> built[shapes][listed_degrees];
  std::atomic<const Element*>* listed = degree < listed_degrees ? &built[static_cast<int>(shape)][degree] : nullptr;
  if (const Element* known = listed ? listed->load() : nullptr) return *known;
  static std::recursive_mutex mutex;  // an element asks for those of its faces
  static std::map<std::pair<Shape, int>, std::unique_ptr<Element>> elements;
  const std::lock_guard lock(mutex);
  std::unique_ptr<Element>& element = elements[{shape, degree}];
  if (!element) element = is_product(shape) ? make_tensor_element(shape, degree) : make_modal_element(shape, degree);
  if (listed) *listed = element.get();
  return *element;
}

int max_degree(Shape shape) { return is_product(shape) ? 12 : 8; }

}  // namespace lobatto
