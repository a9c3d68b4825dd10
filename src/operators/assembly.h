#pragma once

#include <memory>
#include <vector>

#include "operators/local_assembler.h"
#include "operators/sparse/distributed_matrix.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// The distributed sparse matrix of a form that is linear in its active inputs. Everything is collective.
class Assembler {
 public:
  /// Starts compiling.
  explicit Assembler(const Form& form, Usage usage = Usage::repeated);

  /// The matrix times `factor`, from the passive data as they are now, with a block for each pair of nodes. Fixed rows
  /// and columns are 0, but for a 1 on the diagonal of a square form. With a projector P at its slanted nodes, a
  /// solid's matrix is P A P + s (I - P), where s is the mean of a node's diagonal entries. Only a square form
  /// may have links or jumps.
  DistributedMatrix assemble_on_device(double factor = 1);

  /// The same on the host, without those zeros.
  SparseRows assemble(double factor = 1);

 private:
  /// The parts that act on one jump, or on none.
  struct Group {
    std::shared_ptr<const LinkMatrix> jump;
    LocalAssembler terms;
  };

  DistributedMatrix assemble_linked(double factor);

  std::shared_ptr<Dofs> trial_;
  std::shared_ptr<Dofs> test_;
  bool is_linked_;
  std::shared_ptr<NodeCoupling> coupling_;
  std::vector<Group> groups_;  ///< the first has no jump
};

/// The owners of the nodes that this rank has but does not own. Collective.
std::vector<OwnedEntry> ghost_owners(const Space& space);

}  // namespace lobatto
