#include "base/petsc.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <new>

namespace lobatto {
namespace {

TEST(Petsc, AFailedAllocationIsALackOfMemory) {
  void* block = nullptr;
  EXPECT_THROW(petsc::refused(PetscMalloc(std::size_t{1} << 60, &block)), std::bad_alloc);
  EXPECT_TRUE(petsc::refused(PETSC_ERR_ARG_WRONG));
}

}  // namespace
}  // namespace lobatto
