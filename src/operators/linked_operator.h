#pragma once

#include <memory>
#include <string>
#include <vector>

#include "operators/linked_form.h"
#include "operators/operator.h"

namespace lobatto {

/// What an Operator does for a form that is_linked: plain operators, between products with the matrices of the links.
template <class Real>
class LinkedOperator {
 public:
  LinkedOperator(const Form& form, Usage usage);

  void prepare();
  /// y = A x, and y += A x, in every row.
  void apply(const Array<Real>& x, Array<Real>& y);
  void add(const Array<Real>& x, Array<Real>& y);
  std::vector<std::string> strategies();

 private:
  struct Group {
    std::shared_ptr<const LinkMatrix> jump;
    Operator<Real> terms;
  };

  /// What the cells read.
  const Array<Real>& at_nodes(const Array<Real>& x);
  void add_jump_terms(Group& group, const Array<Real>& values, Array<Real>& y);
  void add_coupling(const Array<Real>& values, Array<Real>& y);
  /// Gives a vector the size of another, if it has none yet.
  Array<Real>& sized_as(const Array<Real>& other, Array<Real>& vector) const;

  std::shared_ptr<Dofs> trial_, test_;
  Linking linking_;
  std::shared_ptr<NodeCoupling> coupling_;
  std::vector<Group> groups_;  ///< the first has no jump
  Array<Real> values_, jumps_, jump_loads_, product_;
};

}  // namespace lobatto
