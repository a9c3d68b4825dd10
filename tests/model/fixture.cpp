#include "fixture.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "analysis/context.h"
#include "basis/quadrature.h"
#include "mesh/geometry/vectors.h"
#include "mesh/plex/distribute.h"
#include "physics/heat/systems.h"

namespace lobatto::test {
namespace {

Point centre_of(const Mesh& mesh, int dimension, const Entity& entity) {
  const std::vector<Point> corners = entity_coordinates(mesh, dimension, entity);
  Point sum{};
  for (const Point& corner : corners) sum = plus_scaled(sum, 1, corner);
  const auto count = static_cast<double>(corners.size());
  return {sum[0] / count, sum[1] / count, sum[2] / count};
}

void add_group(Mesh& mesh, const GroupRule& rule) {
  Group group{rule.name, 0, rule.dimension, false, {}};
  std::set<Point> seen;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const auto entities = std::ssize(reference_cell(mesh.blocks[block].shape).entities[rule.dimension]);
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      for (int index = 0; index < entities; ++index) {
        const Point centre = centre_of(mesh, rule.dimension, {block, cell, index});
        if (!rule.has(centre)) continue;
        if (seen.insert(centre).second)
          group.members.push_back({block, cell, index});
        else
          group.has_inner_faces = rule.dimension == mesh.dimension - 1;
      }
    }
  }
  mesh.groups.push_back(group);
}

std::vector<GroupRule> usual_groups(const Grid& grid) {
  const int dimension = dimension_of(grid.shapes[0]);
  std::vector<GroupRule> rules;
  for (int i = 0; i < dimension; ++i) {
    const std::string axis(1, "xyz"[i]);
    rules.push_back({axis + "min", dimension - 1, [=](const Point& at) { return at[i] == 0; }});
    rules.push_back({axis + "max", dimension - 1, [=](const Point& at) { return at[i] == grid.size[i]; }});
  }
  const auto on_a_side = [sides = rules](const Point& at) {
    return std::any_of(sides.begin(), sides.end(), [&](const GroupRule& side) { return side.has(at); });
  };
  rules.push_back({"boundary", dimension - 1, on_a_side});
  rules.push_back({"middle", dimension - 1, [](const Point& at) { return at[0] == 1; }});
  rules.push_back({"left", dimension, [](const Point& at) { return at[0] < 1; }});
  rules.push_back({"right", dimension, [](const Point& at) { return at[0] > 1; }});
  rules.push_back({"body", dimension, [](const Point&) { return true; }});
  rules.push_back({"origin", 0, [](const Point& at) { return at == Point{}; }});
  return rules;
}

void renumber_vertices(Mesh& mesh, const std::function<bool(const Point&)>& apart) {
  std::map<std::pair<int, bool>, int> numbers;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    CellBlock& cells = mesh.blocks[block];
    for (std::size_t i = 0; i < cells.vertices.size(); ++i) {
      const auto cell = static_cast<int>(i * cells.count / cells.vertices.size());
      const bool is_apart = apart && apart(centre_of(mesh, mesh.dimension, {block, cell, 0}));
      cells.vertices[i] = numbers.try_emplace({cells.vertices[i], is_apart}, numbers.size()).first->second;
    }
  }
  mesh.global_vertices.resize(numbers.size());
  std::iota(mesh.global_vertices.begin(), mesh.global_vertices.end(), 0);
}

void bend(CellBlock& block, const Map& map, int order) {
  const GeometryMap straight(block.shape, 1, lagrange_element(block.shape, order).nodes());
  std::vector<Point> nodes;
  for (int cell = 0; cell < block.count; ++cell)
    for (int node = 0; node < straight.size(); ++node)
      nodes.push_back(map(straight.position(block.coordinates_of(cell), node)));
  block.coordinates = nodes;
  block.order = order;
}

Mesh whole_mesh(Mesh mesh, const MeshRecipe& recipe) {
  mesh.communicator = Communicator::self();
  mesh.space_dimension = std::max(mesh.dimension, recipe.space_dimension);
  renumber_vertices(mesh, recipe.apart);
  for (const auto& rules : {usual_groups(recipe.grid), recipe.groups})
    for (const GroupRule& rule : rules) add_group(mesh, rule);
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    CellBlock& cells = mesh.blocks[block];
    for (int cell = 0; cell < cells.count; ++cell) {
      const Point centre = centre_of(mesh, mesh.dimension, {block, cell, 0});
      cells.source_ids.push_back(std::llround(1e9 * centre[0] + 1e6 * centre[1] + 1e3 * centre[2]));
    }
    cells.source_lines.resize(cells.count);
    if (recipe.bend) bend(cells, recipe.bend, recipe.order);
  }
  return mesh;
}

/// The weak form at a point: what multiplies the test function, and its gradient.
struct Residual {
  double value = 0;
  Point gradient{};
};
using Law = std::function<Residual(const Point& at, double temperature, const Point& gradient)>;

/// Plain loops over full tables, which share nothing with the code under test.
void add_residual(const Posed& posed, int dimension, const Entity& entity, const Law& law, std::vector<double>& sums) {
  const Mesh& mesh = *posed.model.mesh;
  const CellBlock& block = mesh.blocks[entity.block];
  const Shape shape = sub_entity(mesh, dimension, entity).shape;
  const Quadrature rule = quadrature_with(shape, posed.input.quadrature.value);
  const GeometryMap map(shape, block.order, rule.points);
  const std::vector<Point> geometry = entity_coordinates(mesh, dimension, entity);
  const Tabulation table = lagrange_element(shape, posed.space.degree).tabulate(rule.points);
  const Element& element = lagrange_element(block.shape, posed.space.degree);
  std::vector<int> nodes = element.closure(dimension, entity.index);
  for (int& node : nodes) node = posed.space.cell_nodes[entity.block][entity.cell * element.size() + node];

  for (int point = 0; point < rule.size(); ++point) {
    const Jacobian jacobian = map.jacobian(geometry, point);
    const std::array<Point, 3> inverse = jacobian.inverse();
    const double* values = &table.values[point * nodes.size()];
    std::vector<Point> gradients(nodes.size());
    double temperature = 0;
    Point gradient{};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (int axis = 0; axis < dimension; ++axis)
        gradients[i] = plus_scaled(gradients[i], table.derivatives[(axis * rule.size() + point) * nodes.size() + i],
                                   inverse[axis]);
      temperature += values[i] * posed.temperature[nodes[i]];
      gradient = plus_scaled(gradient, posed.temperature[nodes[i]], gradients[i]);
    }
    const Residual residual = law(map.position(geometry, point), temperature, gradient);
    for (std::size_t i = 0; i < nodes.size(); ++i)
      sums[nodes[i]] += rule.weights[point] * jacobian.density() *
                        (residual.value * values[i] + dot(residual.gradient, gradients[i]));
  }
}

/// For isotropic materials.
std::vector<double> residual_of(const Posed& posed) {
  const Mesh& mesh = *posed.model.mesh;
  std::vector<double> sums(posed.space.count);
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      const HeatMaterial& material = posed.model.materials[posed.model.material_of[block][cell]];
      const Law law = [&](const Point& at, double temperature, const Point& gradient) {
        return Residual{material.source(at) - material.reaction(at) * temperature,
                        plus_scaled({}, -material.conductivity.front()(at), gradient)};
      };
      add_residual(posed, mesh.dimension, {block, cell, 0}, law, sums);
    }
  }
  for (const FaceLoad& load : posed.model.loads) {
    const Law law = [&](const Point& at, double temperature, const Point&) {
      return Residual{load.flux(at) - load.coefficient(at) * (temperature - load.ambient(at)), {}};
    };
    for (const Entity& face : load.faces) add_residual(posed, mesh.dimension - 1, face, law, sums);
  }
  combine_shared(posed.space, std::span(sums), Combine::sum);
  return sums;
}

}  // namespace

Mesh make_mesh(const MeshRecipe& recipe) {
  const Communicator world = Communicator::world();
  Mesh mesh = whole_mesh(scrambled_mesh(recipe.grid, 1, 7), recipe);
  for (Group& group : mesh.groups) world.broadcast(group.has_inner_faces);  // only the root has cells
  mesh.communicator = world;
  return distribute(std::move(mesh));
}

std::vector<Grid> all_grids() {
  std::vector<Grid> grids{
      {{2, 1, 1}, {Shape::line}}, {{2, 2, 1}, {Shape::quadrilateral, Shape::triangle}}, mixed_grid()};
  for (const Shape shape : {Shape::triangle, Shape::quadrilateral}) grids.push_back({{2, 2, 1}, {shape}});
  for (const Shape shape : {Shape::tetrahedron, Shape::hexahedron, Shape::prism, Shape::pyramid})
    grids.push_back({{2, 2, 2}, {shape}});
  return grids;
}

std::string name_of(const Grid& grid) {
  std::string name;
  for (const Shape shape : grid.shapes) name += lobatto::name_of(shape);
  return name;
}

Point bent(const Point& at) {
  const auto& [x, y, z] = at;
  return {x + (x * x + y * y) / 10, y + z * z / 10, z};
}

Expression formula(const std::string& text, const std::string& key) {
  return Expression::parse(text, {}, {"case.yaml", 9}, key);
}

GroupNames names(const std::vector<std::string>& list) {
  GroupNames located;
  for (const std::string& name : list) located.push_back({name, {"case.yaml", 8}});
  return located;
}

HeatMaterialEntry material(const std::vector<std::string>& groups, const std::string& conductivity) {
  HeatMaterialEntry entry;
  entry.place = {"case.yaml", 3};
  entry.groups = names(groups);
  entry.conductivity.entries = {formula(conductivity, "conductivity")};
  return entry;
}

HeatBoundaryEntry boundary(const std::vector<std::string>& groups) {
  HeatBoundaryEntry entry;
  entry.groups = names(groups);
  return entry;
}

HeatBoundaryEntry fixed_at(const std::vector<std::string>& groups, const std::string& temperature) {
  HeatBoundaryEntry entry = boundary(groups);
  entry.temperature = formula(temperature, "temperature");
  return entry;
}

HeatBoundaryEntry convecting(const std::vector<std::string>& groups, const std::string& coefficient,
                             const std::string& ambient) {
  HeatBoundaryEntry entry = boundary(groups);
  entry.convection = {formula(coefficient, "coefficient"), formula(ambient, "ambient")};
  return entry;
}

HeatCase plain_case(int degree) {
  HeatCase input;
  input.degree.value = degree;
  input.quadrature.value = degree + 2;
  input.materials_place = {"case.yaml", 2};
  input.materials = {material({})};
  input.boundaries_place = {"case.yaml", 5};
  input.boundaries = {fixed_at({"xmin"}, "0")};
  return input;
}

Result solve_heat(const HeatCase& input, const HeatModel& model, Backend& backend) {
  struct NoSteps final : Observer {
    void note_unknowns(std::int64_t /*count*/, const std::shared_ptr<const Space>& /*space*/) override {}
    std::optional<State> begin_steps(const Dofs& /*dofs*/, State /*empty*/, Totals& /*totals*/) override { return {}; }
    bool reads_step(int /*number*/, bool /*is_last*/) const override { return false; }
    std::optional<Error> record_step(const Step& /*step*/) override { return {}; }
  } observer;
  AnalysisContext context(input, backend, observer);
  context.succeeds([&] { analyse(*make_linear_heat({input, model, backend}), context); });
  return std::move(context.result);
}

Posed::Posed(const Mesh& mesh, HeatCase given, const std::string& text)
    : input(std::move(given)),
      model(bind_heat_model(input, mesh)),
      space(make_space(mesh, input.degree.value)),
      fixed(fix_nodes(model.fixed, space)) {
  const Expression exact = formula(text);
  for (const Point& at : node_coordinates(space)) temperature.push_back(exact(at));
}

ReportValue Posed::report(ReportKind kind, const std::string& field, const std::vector<std::string>& groups,
                          const std::vector<double>& at) const {
  HeatCase asking = input;
  asking.reports = {{{"case.yaml", 20}, "it", kind, {field, {"case.yaml", 21}}, names(groups), at}};
  const Reports reports = bind_reports(asking, *model.mesh, heat_observables(asking, model));
  Solution solution{.space = std::shared_ptr<const Space>(std::shared_ptr<void>(), &space), .values = temperature};
  if (kind == ReportKind::of_physics) {
    const std::vector<double> residual = residual_of(*this);
    for (const std::int32_t node : fixed.nodes) solution.reactions.append(node, {-residual[node], 0, 0}, 1);
  }
  return reports(solution).at(0);
}

double Posed::number(ReportKind kind, const std::string& field, const std::vector<std::string>& groups) const {
  return report(kind, field, groups).values.at(0);
}

double Posed::heat_flow(const std::vector<std::string>& groups) const {
  return number(ReportKind::of_physics, "", groups);
}

double Posed::imbalance() const {
  std::vector<double> residual = residual_of(*this);
  for (const std::int32_t node : fixed.nodes) residual[node] = 0;
  return model.mesh->communicator.sum(std::accumulate(residual.begin(), residual.begin() + space.owned_count, 0.0));
}

}  // namespace lobatto::test
