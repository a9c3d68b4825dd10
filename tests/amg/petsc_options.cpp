#include "amg/petsc_options.h"

#include "base/petsc.h"

namespace lobatto::test {

PetscOptionsGuard::PetscOptionsGuard(const std::string& options) {
  petsc::check(PetscOptionsInsertString(nullptr, options.c_str()));
}

PetscOptionsGuard::~PetscOptionsGuard() { static_cast<void>(PetscOptionsClear(nullptr)); }

std::string petsc_options() {
  char* text = nullptr;
  petsc::check(PetscOptionsGetAll(nullptr, &text));
  std::string options = text;
  petsc::check(PetscFree(text));
  return options;
}

bool petsc_has_wide_indices() { return sizeof(PetscInt) > 4; }

}  // namespace lobatto::test
