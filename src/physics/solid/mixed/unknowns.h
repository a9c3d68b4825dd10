#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/fields/solution.h"
#include "model/systems/state.h"
#include "operators/form.h"
#include "physics/solid/mixed/materials.h"
#include "physics/solid/mixed/pressure_space.h"

namespace lobatto {

/// Displacements and pressures in one vector. The pressure is continuous within each material that has one, and its
/// degree is one below the displacement's (Taylor and Hood), but at least 1.
///
/// The pressures are the first components of extra nodes of the displacement's space, whose other components are fixed.
/// So operators, halo sums and iterations treat the vector as they do any other.
class MixedUnknowns {
 public:
  /// `displacements` are the unknowns without pressures. The model must outlive this object. Collective.
  MixedUnknowns(const SolidModel& model, std::vector<MixedMaterial> materials, std::shared_ptr<Dofs> displacements);

  const SolidModel& model() const { return *model_; }
  const std::shared_ptr<Dofs>& all() const { return all_; }
  const std::shared_ptr<Dofs>& displacements() const { return displacements_; }
  const std::shared_ptr<Dofs>& pressures() const { return pressures_; }
  const std::vector<MixedMaterial>& materials() const { return materials_; }
  /// [node of pressures()]
  const std::vector<int>& material_of_nodes() const { return split_->materials; }
  /// Whether the degrees are equal, so that the pressure must be stabilised.
  bool is_equal_order() const { return displacements_->space().degree == 1; }

  /// The pressure in a vector of all(), on cells that have one.
  Binding pressure_field(const CellSet& cells, const Rule& rule) const;

  // Between a vector of all() and one of displacements() or pressures().
  void get_displacements(const Array<double>& all, Array<double>& displacements) const;
  void set_displacements(const Array<double>& displacements, Array<double>& all) const;
  void get_pressures(const Array<double>& all, Array<double>& pressures) const;
  void add_pressures(const Array<double>& pressures, Array<double>& all) const;
  void zero_pressures(Array<double>& all) const;

  std::vector<double> displacements_in(std::span<const double> all) const;
  /// Turns a solution on all() into one on displacements(), whose internal variable is the pressure. That is NaN in the
  /// cells that have none.
  Solution taken_apart(Solution solution) const;

  /// The pressures at the nodes of each cell, in the user's units, for a checkpoint.
  std::vector<State::CellValues> cell_pressures(std::span<const double> all) const;
  /// The vector of all() that has these parts. Collective.
  std::vector<double> put_together(std::span<const double> displacements,
                                   std::span<const State::CellValues> pressures) const;

 private:
  std::shared_ptr<Dofs> make_all(const SolidModel& model) const;
  Index entry_of(int pressure_node) const { return Index{places_.of_second(pressure_node)} * dimension_; }
  double unit_of(int pressure_node) const { return materials_[split_->materials[pressure_node]].pressure_unit; }

  const SolidModel* model_;
  std::vector<MixedMaterial> materials_;
  int dimension_;
  std::shared_ptr<const MaterialSpace> split_;
  std::shared_ptr<Dofs> displacements_, pressures_;
  JoinedNodes places_;
  std::shared_ptr<Dofs> all_;
  Array<int> entries_;                    ///< of the pressures in a vector of all()
  std::shared_ptr<const Space> sampled_;  ///< the pressure's space, with one more node for the cells that have none
};

}  // namespace lobatto
