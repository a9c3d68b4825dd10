#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/result.h"
#include "physics/heat/observables.h"
#include "results/reports.h"
#include "space/scrambled_mesh.h"
#include "support/expectations.h"

namespace lobatto::test {

using Map = std::function<Point(const Point&)>;

/// The entities of one dimension whose centres, before any bending, pass the test.
struct GroupRule {
  std::string name;
  int dimension = 0;
  std::function<bool(const Point&)> has;
};

struct MeshRecipe {
  Grid grid;
  Map bend{};  ///< applied to the nodes of a geometry of `order`
  int order = 1;
  int space_dimension = 0;  ///< if more than the grid's
  std::vector<GroupRule> groups{};
  std::function<bool(const Point&)> apart{};  ///< cells, by their centres, that share no vertex with the others
};

/// Turned cells, partitioned. Besides the recipe's groups it has the sides xmin, xmax and so on, and `boundary`; the
/// cells `left` and `right` of x = 1, the faces `middle` between those, and `body`; and the vertex `origin`.
Mesh make_mesh(const MeshRecipe& recipe);

/// [0, 2]^d, cut into each shape, and into mixed shapes.
std::vector<Grid> all_grids();
std::string name_of(const Grid& grid);

/// (x + x^2 / 10 + y^2 / 10, y + z^2 / 10, z), whose determinant is 1 + x / 5.
Point bent(const Point& at);

Expression formula(const std::string& text, const std::string& key = "value");
GroupNames names(const std::vector<std::string>& list);

HeatMaterialEntry material(const std::vector<std::string>& groups, const std::string& conductivity = "1");
HeatBoundaryEntry boundary(const std::vector<std::string>& groups);
HeatBoundaryEntry fixed_at(const std::vector<std::string>& groups, const std::string& temperature);
HeatBoundaryEntry convecting(const std::vector<std::string>& groups, const std::string& coefficient,
                             const std::string& ambient);

/// One material of conductivity 1, and the temperature 0 at xmin.
HeatCase plain_case(int degree = 2);

/// By the linear analysis. The model must be linear, and have no contacts.
Result solve_heat(const HeatCase& input, const HeatModel& model, Backend& backend);

/// A case with a given temperature in place of a solved one.
class Posed {
 public:
  Posed(const Mesh& mesh, HeatCase input, const std::string& temperature);

  ReportValue report(ReportKind kind, const std::string& field, const std::vector<std::string>& groups = {},
                     const std::vector<double>& at = {}) const;
  double number(ReportKind kind, const std::string& field, const std::vector<std::string>& groups = {}) const;
  double heat_flow(const std::vector<std::string>& groups) const;

  /// The load less the operator times the temperature, summed over the nodes that are not fixed.
  double imbalance() const;

  HeatCase input;
  HeatModel model;
  Space space;
  FixedNodes fixed;
  std::vector<double> temperature;
};

}  // namespace lobatto::test
