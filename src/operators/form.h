#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/laws/diagonal.h"
#include "operators/cell_metric.h"
#include "operators/dofs.h"
#include "operators/stored_data.h"

namespace lobatto {

/// What stands behind one of a law's fields. A nodal field has a restriction and a basis; without data of its own it is
/// active, which means that it is the operator's input or output vector. A weight has nothing.
struct Binding {
  std::shared_ptr<const Restriction> restriction = nullptr;
  std::shared_ptr<const Basis> basis = nullptr;
  std::shared_ptr<StoredData> data = nullptr;
  std::shared_ptr<const Array<unsigned>> mask = nullptr;  ///< as in FieldArgument; only an Operator heeds it

  bool is_active() const { return restriction && !data; }
};

inline Binding active_field(const Dofs& dofs, const CellSet& cells, const Rule& rule) {
  return {dofs.restriction_to(cells), make_basis(lagrange_element(cells.shape, dofs.space().degree), rule)};
}

inline Binding stored(std::shared_ptr<StoredData> data) { return {nullptr, nullptr, std::move(data)}; }

class LinkMatrix;
class NodeCoupling;
class PointSet;

/// A law over one set of cells or faces, in no precision yet.
struct SubOperator {
  std::string name;
  std::shared_ptr<const CellSet> cells;
  Rule rule;
  LawHandle law;
  std::vector<Binding> inputs;  ///< one for each of the law's
  std::vector<Binding> outputs;
  std::optional<LawHandle> diagonal = std::nullopt;  ///< see set_linear_law
  std::optional<LawHandle> block_diagonal = std::nullopt;
  std::shared_ptr<const void> law_memory = nullptr;  ///< whatever the law points to
  std::optional<BlockShape> block_shape = std::nullopt;
  std::shared_ptr<const PointSet> points = nullptr;  ///< takes the place of the rule's; see operators/point_set.h
  /// For a law that evaluates expressions: the fields that they name, each as one number at each point. They follow
  /// the law's own inputs (kernels/laws/given_fields.h).
  std::vector<Binding> given_fields{};
  /// With this matrix W, the active input is (I - W) u, which at W's slaves is their value relative to their masters.
  /// The active output is multiplied by the transpose.
  std::shared_ptr<const LinkMatrix> jump = nullptr;
  FirstPass first_pass = nullptr;  ///< in FP64 only

  bool is_on_cells() const { return !cells->is_faces() && !points; }

  /// For a law whose first input and only output are the same active field, and which is linear in it.
  template <class Law>
  void set_linear_law(const Law& linear) {
    law = handle_of(linear);
    diagonal = handle_of(kernels::DiagonalOf<Law, false>{linear});
    block_diagonal = handle_of(kernels::DiagonalOf<Law, (Law::Inputs::template At<0>::components > 1)>{linear});
  }
};

/// How a form meets the links of its Dofs.
enum class Linking {
  galerkin,      ///< from unknowns to the loads on them
  prolongation,  ///< from unknowns to unknowns
  restriction,   ///< from loads to loads
  none           ///< it heeds neither links nor jumps
};

/// A composite operator's description: the sum of its parts. Every rank has the same parts, if only with no cells.
struct Form {
  std::shared_ptr<Dofs> trial;  ///< null if no input is active
  std::shared_ptr<Dofs> test;
  std::vector<SubOperator> parts;
  CellMetrics metrics = nullptr;  ///< for scalar diffusion; the Schwarz smoother needs them
  Linking linking = Linking::galerkin;
  std::shared_ptr<NodeCoupling> coupling = nullptr;  ///< see operators/node_coupling.h

  /// The parts on whole cells, and those on faces or at points.
  Form on_cells() const {
    return without([](const SubOperator& part) { return !part.is_on_cells(); });
  }
  Form off_cells() const {
    return without([](const SubOperator& part) { return part.is_on_cells(); });
  }

  Form without(bool (*is_left_out)(const SubOperator&)) const {
    Form rest = *this;
    std::erase_if(rest.parts, is_left_out);
    return rest;
  }
};

}  // namespace lobatto
