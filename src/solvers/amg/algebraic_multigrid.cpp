#include "solvers/amg/algebraic_multigrid.h"

#include <petscksp.h>

#include <algorithm>
#include <vector>

#include "base/log.h"
#include "solvers/amg/petsc_objects.h"

namespace lobatto {

using petsc::check;

template <class Real>
struct AlgebraicMultigrid<Real>::Hierarchy {
  Device* device = nullptr;
  std::vector<Real> staging;
  petsc::Matrix matrix;
  petsc::Vector in, out;
  petsc::Owned<PC, PCDestroy> preconditioner;
};

template <class Real>
AlgebraicMultigrid<Real>::AlgebraicMultigrid(const SparseRows& matrix, Device& device, const Communicator& communicator)
    : hierarchy_(std::make_unique<Hierarchy>()) {
  Hierarchy& h = *hierarchy_;
  h.device = &device;
  h.staging.resize(matrix.rows());
  h.matrix = petsc::copy_matrix(matrix, communicator);
  check(MatCreateVecs(h.matrix.get(), h.in.out(), h.out.out()));
  check(PCCreate(communicator.handle(), h.preconditioner.out()));
  PC pc = h.preconditioner.get();
  check(PCSetOptionsPrefix(pc, "coarse_"));
  check(PCSetOperators(pc, h.matrix.get(), h.matrix.get()));
#ifdef PETSC_HAVE_HYPRE
  check(PCSetType(pc, PCHYPRE));
#else
  log::notice("this PETSc has no hypre; using its GAMG, which may take more iterations");
  check(PCSetType(pc, PCGAMG));
#endif
  check(PCSetFromOptions(pc));
  check(PCSetUp(pc));
}

template <class Real>
AlgebraicMultigrid<Real>::~AlgebraicMultigrid() = default;

template <class Real>
void AlgebraicMultigrid<Real>::apply(const Real* right_hand_side, Real* solution) {
  Hierarchy& h = *hierarchy_;
  const std::size_t bytes = h.staging.size() * sizeof(Real);
  double* values = nullptr;
  if (bytes > 0) h.device->download(h.staging.data(), right_hand_side, bytes);
  check(VecGetArray(h.in.get(), &values));
  std::copy(h.staging.begin(), h.staging.end(), values);
  check(VecRestoreArray(h.in.get(), &values));
  check(PCApply(h.preconditioner.get(), h.in.get(), h.out.get()));
  check(VecGetArray(h.out.get(), &values));
  std::copy_n(values, h.staging.size(), h.staging.begin());
  check(VecRestoreArray(h.out.get(), &values));
  if (bytes > 0) h.device->upload(solution, h.staging.data(), bytes);
}

template class AlgebraicMultigrid<double>;
template class AlgebraicMultigrid<float>;

}  // namespace lobatto
