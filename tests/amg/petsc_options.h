#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/error.h"

namespace lobatto::test {

/// Stands for the options after --, for as long as it lives.
class PetscOptionsGuard {
 public:
  explicit PetscOptionsGuard(const std::string& options);
  PetscOptionsGuard(const PetscOptionsGuard&) = delete;
  PetscOptionsGuard& operator=(const PetscOptionsGuard&) = delete;
  ~PetscOptionsGuard();
};

std::string petsc_options();
bool petsc_has_wide_indices();

inline auto fails_with(ExitStatus status, const std::string& text) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::status, status),
                                               testing::Property(&Error::what, testing::HasSubstr(text))));
}

}  // namespace lobatto::test
