#include "run/placed_groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/large_vector.h"
#include "base/text.h"
#include "base/wording.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/describe.h"

namespace lobatto {
namespace {

using kernels::Operation;

/// A number for kernels::evaluate, which finds the overloads below. Its derivatives are how far the round-off in each
/// coordinate could move it.
struct Rounded {
  using Dual = kernels::Dual<double, 3>;

  explicit Rounded(const Dual& exact = 0.0) : number(exact) {}

  Dual number;
};

double value_of(const Rounded& a) { return a.number.value; }

Rounded unary_operation(const kernels::Instruction& instruction, const Rounded& a) {
  return Rounded(kernels::detail::unary_operation(instruction, a.number));
}

/// Numbers that differ by round-off are equal. `<` and `>` stay exact, since users give them margins of their own.
Rounded binary_operation(Operation operation, const Rounded& a, const Rounded& b) {
  bool are_equal = false;
  if (operation > Operation::less && operation != Operation::greater) {
    const auto [gap, moves] = a.number - b.number;
    const double round_off = std::hypot(moves[0], moves[1], moves[2]);
    are_equal = std::isfinite(round_off) && std::abs(gap) <= round_off;
  }
  return Rounded(kernels::detail::binary_operation(operation, a.number, are_equal ? a.number : b.number));
}

Rounded interpolate_table(const kernels::Instruction* rows, int count, const Rounded& at) {
  return Rounded(kernels::detail::interpolate_table(rows, count, at.number));
}

/// A condition on x, y and z.
class PlaceTest {
 public:
  PlaceTest(const Expression& condition, const Mesh& mesh, const BoundingBox& box)
      : condition_(&condition),
        mesh_(&mesh),
        round_off_(1e-10 * length_of(difference(box.upper, box.lower)) + 1e-15 * length_of(box.upper)) {
    if (condition.depends_on(kernels::variable_time) || condition.depends_on(kernels::variable_temperature) ||
        !condition.given_fields().empty())
      throw input_error(condition.place(), fmt::format("{} can depend only on the place", condition.key()),
                        "Use only x, y, z and parameters in it.");
    const auto compares = [](const kernels::Instruction& one) { return one.operation >= Operation::less; };
    if (!condition.is_constant() && std::ranges::none_of(condition.code(), compares))
      throw input_error(condition.place(), fmt::format("{} compares nothing, so it is no condition", condition.key()),
                        "Write a comparison, such as \"z > 0.099\" or \"z == 0.1\".");
  }

  bool operator()(const Point& at) const {
    Rounded variables[kernels::variable_count];
    for (int axis = 0; axis < 3; ++axis) {
      variables[axis].number = at[axis];
      variables[axis].number.derivative[axis] = round_off_;
    }
    const double outcome = value_of(kernels::evaluate(condition_->code().data(), variables));
    if (std::isnan(outcome))
      throw input_error(condition_->place(),
                        fmt::format("{} is not defined at {}", condition_->key(), describe_point(*mesh_, at)),
                        "Look for a root or a logarithm of a negative number, or for 0 / 0.");
    return outcome != 0;
  }

 private:
  const Expression* condition_;
  const Mesh* mesh_;
  double round_off_;
};

std::vector<Entity> faces_that_pass(const PlaceTest& passes, std::span<const Entity> faces, const Mesh& mesh) {
  return collected<Entity>(std::ssize(faces), 1024, [&](std::int64_t i, std::vector<Entity>& list) {
    if (std::ranges::all_of(entity_coordinates(mesh, mesh.dimension - 1, faces[i]), passes)) list.push_back(faces[i]);
  });
}

std::vector<Entity> cells_that_pass(const PlaceTest& passes, const Mesh& mesh) {
  std::vector<Entity> cells;
  for (int index = 0; index < std::ssize(mesh.blocks); ++index) {
    const CellBlock& block = mesh.blocks[index];
    const Point centre = reference_centre(block.shape);
    const GeometryMap map(block.shape, block.order, {&centre, 1});
    const auto is_inside = [&](int cell) { return passes(map.position(block.coordinates_of(cell), 0)); };
    for (const int cell : indices_where(block.count, is_inside)) cells.push_back({index, cell});
  }
  return cells;
}

/// The name must not change what any name or number of the mesh means.
void require_new_name(const Value& entry, const Mesh& mesh) {
  const auto has_name = [&](const Group& group) { return group.name == entry.key; };
  if (std::ranges::any_of(mesh.groups, has_name) || !matching_groups(mesh, entry.key, 0, mesh.dimension).empty())
    throw input_error(entry.place, fmt::format("the mesh has a group {} already", in_quotes(entry.key)),
                      "Give the new group another name.");
}

Error empty_group(const Value& entry, bool has_faces, const Mesh& mesh, const BoundingBox& box) {
  return input_error(
      entry.place,
      fmt::format("the group {} is empty: no {}", in_quotes(entry.key),
                  has_faces ? "outer face has all its nodes where the condition holds"
                            : "cell has its centre where the condition holds"),
      fmt::format(
          "The mesh lies between {} and {}, after mesh.scale. Groups are chosen before mesh.refine{}. Widen "
          "the condition, or use smaller cells.",
          describe_point(mesh, box.lower), describe_point(mesh, box.upper),
          has_faces && !mesh.communicator.all(mesh.periodic.empty()) ? ", and periodic sides are not outer" : ""));
}

}  // namespace

std::vector<std::string> add_placed_groups(std::span<const Value> entries, std::span<const Entity> outer_faces,
                                           Mesh& mesh) {
  if (entries.empty()) return {};
  for (const Value& entry : entries) require_new_name(entry, mesh);
  const BoundingBox box = bounding_box(mesh);
  std::vector<std::string> lines;
  for (const Value& entry : entries) {
    const bool has_faces = entry.find("faces") != nullptr;
    const PlaceTest passes(entry.children.front().expression(), mesh, box);
    Group group;
    group.name = entry.key;
    group.dimension = mesh.dimension - (has_faces ? 1 : 0);
    mesh.communicator.together([&] {
      group.members = has_faces ? faces_that_pass(passes, outer_faces, mesh) : cells_that_pass(passes, mesh);
    });
    const auto count = mesh.communicator.sum<std::int64_t>(std::ssize(group.members));
    if (count == 0) throw empty_group(entry, has_faces, mesh, box);
    std::string& line =
        lines.emplace_back(fmt::format("{}: {}", entry.key, counted(count, has_faces ? "face" : "cell")));
    if (group.dimension > 0)
      line += fmt::format(", of {} {:.6g}", std::array{"length", "area", "volume"}.at(group.dimension - 1),
                          measure(mesh, group));
    mesh.groups.push_back(std::move(group));
  }
  return lines;
}

}  // namespace lobatto
