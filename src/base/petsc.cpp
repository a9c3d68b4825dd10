#include "base/petsc.h"

#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lobatto::petsc {
namespace {

std::string& last_error() {
  static std::string text;
  return text;
}

PetscErrorCode remember(MPI_Comm /*communicator*/, int /*line*/, const char* function, const char* /*file*/,
                        PetscErrorCode code, PetscErrorType type, const char* message, void* /*context*/) {
  if (type == PETSC_ERROR_INITIAL) last_error() = fmt::format("{}: {}", function, message ? message : "failed");
  // PETSc 3.18's allocators give a line number in place of the code.
  const bool is_allocator = function != nullptr && std::string_view(function).ends_with("allocAlign");
  return is_allocator ? PETSC_ERR_MEM : code;
}

}  // namespace

void capture_errors() { check(PetscPushErrorHandler(remember, nullptr)); }

void check(PetscErrorCode code) {
  if (refused(code)) throw std::runtime_error("PETSc's " + last_error());
}

bool refused(PetscErrorCode code) {
  if (code == PETSC_ERR_MEM) throw std::bad_alloc();
  return code != 0;
}

bool user_gave(const char* option) {
  PetscBool given = PETSC_FALSE;
  check(PetscOptionsHasName(nullptr, nullptr, option, &given));
  return given == PETSC_TRUE;
}

bool user_gave_any(std::string_view start) {
  char* all = nullptr;
  check(PetscOptionsGetAll(nullptr, &all));
  const bool given = std::string_view(all).find(start) != std::string_view::npos;
  check(PetscFree(all));
  return given;
}

}  // namespace lobatto::petsc
