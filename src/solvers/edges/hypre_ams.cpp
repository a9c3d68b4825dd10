#include <petscksp.h>

#include <vector>

#include "base/petsc_gpu.h"
#include "solvers/amg/petsc_objects.h"
#include "solvers/edges/auxiliary_spaces.h"

namespace lobatto {

#ifdef PETSC_HAVE_HYPRE
namespace {

class HypreAms final : public AuxiliarySpaceCycle {
 public:
  explicit HypreAms(const AuxiliarySpaces& spaces) {
    using petsc::check;
    const Communicator& communicator = spaces.matrix.communicator;
    const petsc::Matrix matrix = petsc::copy_matrix(spaces.matrix), gradient = petsc::copy_matrix(spaces.gradient);
    const petsc::Matrix on_gradients = spaces.on_gradients ? petsc::copy_matrix(*spaces.on_gradients) : petsc::Matrix();
    std::vector<petsc::Matrix> maps;
    for (const DistributedMatrix& map : spaces.components) maps.push_back(petsc::copy_matrix(map));
    Mat components[] = {maps[0].get(), maps[1].get(), maps[2].get()};
    check(PCCreate(communicator.handle(), pc_.out()));
    check(PCSetOptionsPrefix(pc_.get(), "edges_"));
    check(PCSetOperators(pc_.get(), matrix.get(), matrix.get()));
    check(PCSetType(pc_.get(), PCHYPRE));
    check(PCHYPRESetType(pc_.get(), "ams"));
    check(PCHYPRESetDiscreteGradient(pc_.get(), gradient.get()));
    check(PCHYPRESetInterpolations(pc_.get(), 3, nullptr, nullptr, nullptr, components));
    check(PCHYPRESetBetaPoissonMatrix(pc_.get(), on_gradients.get()));
    petsc::check_options(PCSetFromOptions(pc_.get()));
    petsc::check_options(PCSetUp(pc_.get()));
    check(MatCreateVecs(matrix.get(), solution_.out(), source_.out()));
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

std::unique_ptr<AuxiliarySpaceCycle> make_hypre_ams(const AuxiliarySpaces& spaces) {
  if (!petsc::has_host_hypre() && !petsc::user_gave_any("-edges_")) return nullptr;
  return std::make_unique<HypreAms>(spaces);
}
#else
std::unique_ptr<AuxiliarySpaceCycle> make_hypre_ams(const AuxiliarySpaces&) { return nullptr; }
#endif

}  // namespace lobatto
