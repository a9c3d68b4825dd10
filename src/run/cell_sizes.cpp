#include "run/cell_sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/adapt/adapt.h"
#include "mesh/footprint.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/describe.h"
#include "run/stage/hanging_cases.h"

namespace lobatto {
namespace {

/// Finds the cells that are larger than a formula wants.
class SizeTest {
 public:
  SizeTest(const Expression& size, const Mesh& mesh) : size_(&size) {
    if (size.depends_on(kernels::variable_time) || size.depends_on(kernels::variable_temperature) ||
        !size.given_fields().empty())
      throw input_error(size.place(), "mesh.refine_to can depend only on the place",
                        "Use only x, y, z and parameters in it.");
    const BoundingBox box = bounding_box(mesh);
    least_size_ = 1e-10 * std::max(length_of(box.lower), length_of(box.upper));
  }

  /// 1 for each cell that is too large. Throws an Error if their children would not fit.
  CellTable marks(const Mesh& mesh) const {
    CellTable all;
    Footprint footprint;
    for (const CellBlock& block : mesh.blocks) {
      std::vector<int>& own = all.emplace_back(block.count);
      for (int cell = 0; cell < block.count; ++cell) own[cell] = is_too_large(mesh, block, cell) ? 1 : 0;
      const auto marked = static_cast<double>(std::ranges::count(own, 1));
      footprint.add(block.shape, block.order, block.count + std::ldexp(marked, mesh.dimension + 2));
    }
    footprint.require_room(size_->place(), "Give mesh.refine_to larger sizes, or use more ranks and nodes.");
    return all;
  }

 private:
  bool is_too_large(const Mesh& mesh, const CellBlock& block, int cell) const {
    const ReferenceCell& reference = reference_cell(block.shape);
    const Element& geometry = lagrange_element(block.shape, block.order);
    const auto corner = [&](int vertex) { return block.coordinates_of(cell)[geometry.closure(0, vertex).front()]; };
    Point centre{};
    double wanted = HUGE_VAL;
    for (int vertex = 0; vertex < std::ssize(reference.vertices); ++vertex) {
      wanted = std::min(wanted, size_at(mesh, corner(vertex)));
      centre = plus_scaled(centre, 1 / static_cast<double>(reference.vertices.size()), corner(vertex));
    }
    wanted = std::min(wanted, size_at(mesh, centre));
    return std::ranges::any_of(reference.entities[1], [&](const SubEntity& edge) {
      return length_of(difference(corner(edge.vertices[0]), corner(edge.vertices[1]))) > (1 + 1e-4) * wanted;
    });
  }

  double size_at(const Mesh& mesh, const Point& at) const {
    const double size = (*size_)(at);
    if (!(size >= least_size_))
      throw input_error(size_->place(), fmt::format("mesh.refine_to is {:.3g} at {}", size, describe_point(mesh, at)),
                        fmt::format("Keep it above {:.1g} everywhere, as in max(0.001, abs(x)). The coordinates have "
                                    "too few digits for smaller cells.",
                                    2 * least_size_));
    return size;
  }

  const Expression* size_;
  double least_size_ = 0;
};

}  // namespace

Mesh refined_to_sizes(const Case& input, Mesh mesh) {
  const Value* key = input.document["mesh"].find("refine_to");
  if (key == nullptr) return mesh;
  if (has_ties(input, mesh) || !has_only_simplices(mesh)) require_no_obstacle_to_hanging(input, mesh);
  const Communicator communicator = mesh.communicator;
  const SizeTest test(key->meaning.value(), mesh);
  const auto has_mark = [](const std::vector<int>& marks) { return std::ranges::count(marks, 1) > 0; };
  AdaptedMesh adapted{std::move(mesh)};
  while (true) {
    CellTable marks;
    communicator.together([&] { marks = test.marks(adapted.mesh); });
    if (!communicator.any(std::ranges::any_of(marks, has_mark))) return std::move(adapted.mesh);
    adapted = refine_marked(adapted, std::move(marks));
  }
}

}  // namespace lobatto
