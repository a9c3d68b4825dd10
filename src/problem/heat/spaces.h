#pragma once

#include <map>
#include <memory>

#include "operators/form.h"
#include "problem/heat/model.h"
#include "space/split_space.h"

namespace lobatto {

/// A heat model's unknowns at each degree, made once. They jump across its contacts. The model must outlive this.
class HeatSpaces {
 public:
  struct Level {
    std::shared_ptr<const SplitSpace> split;
    std::vector<bool> is_split;  ///< [node]; empty without contacts
    FixedNodes fixed;            ///< with their rises at time 0
    std::shared_ptr<Dofs> dofs;
  };

  HeatSpaces(const HeatModel& model, Backend& backend);

  const HeatModel& model() const { return *model_; }
  Backend& backend() const { return *backend_; }

  /// Collective; so are its errors.
  const Level& at(int degree);

  /// The active field on the other side of faces in contact. The Dofs must be a level's.
  Binding field_across(const Dofs& dofs, const CellSet& faces, const Rule& rule) const;

 private:
  const HeatModel* model_;
  Backend* backend_;
  std::vector<Entity> seams_;
  std::map<int, Level> levels_;
};

/// An expression's values at the nodes, at time 0; the nodes that `is_split` marks read it on their own side.
/// Collective; so are its errors.
Array<double> nodal_values_of(const Expression& expression, Dofs& dofs, const std::vector<bool>& is_split = {});

/// A vector's fixed entries, in their order.
std::vector<double> at_fixed_nodes(const Dofs& dofs, const Array<double>& vector);

/// There is a value for each fixed entry, in their order.
void add_at_fixed_nodes(const Dofs& dofs, const std::vector<double>& values, Array<double>& vector);

}  // namespace lobatto
