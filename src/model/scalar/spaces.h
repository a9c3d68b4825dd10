#pragma once

#include <map>
#include <memory>
#include <vector>

#include "model/scalar/scalar_model.h"
#include "operators/form.h"
#include "space/split_space.h"

namespace lobatto {

/// A scalar model's unknowns at each degree, each made once. They are discontinuous across the model's contacts. The
/// model must outlive this object.
class ScalarSpaces {
 public:
  struct Level {
    std::shared_ptr<const SplitSpace> split;
    std::vector<bool> is_split;  ///< [node]; empty without contacts
    FixedNodes fixed;            ///< with their values at time 0, less the datum
    std::shared_ptr<Dofs> dofs;
    std::vector<std::shared_ptr<const LinkMatrix>> jumps;  ///< for each tie with a resistance; see SubOperator::jump
  };

  ScalarSpaces(const ScalarModel& model, Backend& backend)
      : model_(&model), backend_(&backend), seams_(model.seams()) {}

  const ScalarModel& scalar_model() const { return *model_; }
  Backend& backend() const { return *backend_; }

  /// Collective, and throws on every rank.
  const Level& at(int degree);

  /// The level that has these Dofs.
  const Level& level_of(const Dofs& dofs) const { return levels_.at(dofs.space().degree); }

  /// The active field on the other side of faces in contact. `dofs` must be those of a Level.
  Binding field_across(const Dofs& dofs, const CellSet& faces, const Rule& rule) const;

 private:
  const ScalarModel* model_;
  Backend* backend_;
  std::vector<Entity> seams_;
  std::map<int, Level> levels_;
};

/// To the nodes on the other side of some of the space's seams.
std::shared_ptr<const Restriction> restriction_across(Device& device, const SplitSpace& split, const CellSet& faces);

/// The unknowns for an expression's values at the nodes, at time 0. The slaves of ties follow their masters instead.
/// The nodes that `is_split` marks evaluate it on their own side of the
/// contact. Collective, and throws on every rank.
Array<double> nodal_values_of(const Expression& expression, Dofs& dofs, const std::vector<bool>& is_split = {});

/// The fewest points along a direction that serve a level of multigrid, and at most `max_points`.
int scalar_level_points(const Mesh& mesh, int degree, int max_points, bool has_mass_term);

}  // namespace lobatto
