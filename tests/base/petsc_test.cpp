#include "base/petsc.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <new>

namespace lobatto {
namespace {

TEST(Petsc, AFailedAllocationIsALackOfMemory) {
  void* block = nullptr;
  EXPECT_THROW(petsc::check(PetscMalloc(std::size_t{1} << 60, &block)), std::bad_alloc);
}

}  // namespace
}  // namespace lobatto
