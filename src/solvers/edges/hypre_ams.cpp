#include <petscksp.h>

#include <utility>

#include "solvers/edges/auxiliary_spaces.h"

namespace lobatto {

#ifdef PETSC_HAVE_HYPRE
namespace {

class HypreAms final : public AuxiliarySpaceCycle {
 public:
  HypreAms(AuxiliarySpaces& spaces, const Communicator& communicator) {
    using petsc::check;
    petsc::Matrix on_gradients;
    if (spaces.on_gradients) on_gradients = petsc::copy_matrix(std::move(*spaces.on_gradients), communicator);
    Mat components[] = {spaces.components[0].get(), spaces.components[1].get(), spaces.components[2].get()};
    check(PCCreate(communicator.handle(), pc_.out()));
    check(PCSetOptionsPrefix(pc_.get(), "edges_"));
    check(PCSetOperators(pc_.get(), spaces.matrix.get(), spaces.matrix.get()));
    check(PCSetType(pc_.get(), PCHYPRE));
    check(PCHYPRESetType(pc_.get(), "ams"));
    check(PCHYPRESetDiscreteGradient(pc_.get(), spaces.gradient.get()));
    check(PCHYPRESetInterpolations(pc_.get(), 3, nullptr, nullptr, nullptr, components));
    check(PCHYPRESetBetaPoissonMatrix(pc_.get(), on_gradients.get()));
    petsc::check_options(PCSetFromOptions(pc_.get()));
    petsc::check_options(PCSetUp(pc_.get()));
    check(MatCreateVecs(spaces.matrix.get(), solution_.out(), source_.out()));
  }

  void apply(const double* right_hand_side, double* solution) override {
    petsc::check(VecPlaceArray(source_.get(), right_hand_side));
    petsc::check(VecPlaceArray(solution_.get(), solution));
    petsc::check(PCApply(pc_.get(), source_.get(), solution_.get()));
    petsc::check(VecResetArray(source_.get()));
    petsc::check(VecResetArray(solution_.get()));
  }

 private:
  petsc::Owned<PC, PCDestroy> pc_;
  petsc::Vector source_, solution_;
};

}  // namespace

std::unique_ptr<AuxiliarySpaceCycle> make_hypre_ams(AuxiliarySpaces& spaces, const Communicator& communicator) {
  return std::make_unique<HypreAms>(spaces, communicator);
}
#else
std::unique_ptr<AuxiliarySpaceCycle> make_hypre_ams(AuxiliarySpaces&, const Communicator&) { return nullptr; }
#endif

}  // namespace lobatto
