#pragma once

#include <petscsys.h>

#include <string_view>
#include <utility>

namespace lobatto::petsc {

/// Makes PETSc keep the text of its errors for check(), and print nothing.
void capture_errors();

/// Throws if a PETSc call failed.
void check(PetscErrorCode code);

/// Whether a call failed because of what it was given. A lack of memory is thrown.
bool refused(PetscErrorCode code);

/// Whether the options after -- have this one.
bool user_gave(const char* option);

/// Whether one of them starts like this.
bool user_gave_any(std::string_view start);

/// The one owner of a PETSc object. It must be gone before the Environment is.
template <class Handle, PetscErrorCode (*destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_) static_cast<void>(destroy(&handle_));
  }

  Handle get() const { return handle_; }

  /// For PETSc's create functions.
  Handle* out() {
    *this = Owned();
    return &handle_;
  }

 private:
  Handle handle_ = nullptr;
};

}  // namespace lobatto::petsc
