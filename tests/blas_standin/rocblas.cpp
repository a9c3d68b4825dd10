// As much of rocBLAS as lobatto calls, on the streams of the HIP stand-in (../hip_standin/README.md). A function fails
// if its name contains the text in $ROCBLAS_STANDIN_FAIL.
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "hip_standin/stream.h"
#include "hip_standin/switches.h"

// Outside the unnamed namespace, or the functions that take one would not be exported.
struct Handle {
  ihipStream_t* stream = nullptr;
};

namespace {

// rocblas_status and rocblas_operation
constexpr int success = 0;
constexpr int not_implemented = 2;
constexpr int invalid_size = 4;
constexpr int internal_error = 6;
constexpr int operation_none = 111;

bool fails(const char* function) { return standin::is_named_in("ROCBLAS_STANDIN_FAIL", function); }

/// As rocBLAS does at its first product. Only the folder that the variable names can lack the catalogue.
void abort_without_catalogue() {
  const char* folder = std::getenv("ROCBLAS_TENSILE_LIBPATH");
  if (!folder || access((std::string(folder) + "/TensileLibrary_lazy_gfx90a.dat").c_str(), R_OK) == 0) return;
  std::fputs("rocBLAS stand-in: there are no Tensile files for gfx90a\n", stderr);
  std::abort();
}

/// Column-major.
template <class Number>
struct Matrix {
  Number* numbers;
  int pitch;

  Number& operator()(int row, int column) const { return numbers[row + static_cast<std::ptrdiff_t>(column) * pitch]; }
};

template <class Real>
int gemm(const Handle& handle, int m, int n, int k, Real alpha, Matrix<const Real> a, Matrix<const Real> b, Real beta,
         Matrix<Real> c) {
  if (m < 0 || n < 0 || k < 0 || a.pitch < m || b.pitch < k || c.pitch < m) return invalid_size;
  if (!handle.stream) return not_implemented;
  abort_without_catalogue();
  handle.stream->work->push([=] {
    for (int column = 0; column < n; ++column) {
      for (int row = 0; row < m; ++row) c(row, column) = beta == 0 ? 0 : beta * c(row, column);
      for (int i = 0; i < k; ++i)
        for (int row = 0; row < m; ++row) c(row, column) += alpha * a(row, i) * b(i, column);
    }
  });
  return success;
}

}  // namespace

#define DEFINE_GEMM(name, Real)                                                                                     \
  int name(Handle* handle, int operation_a, int operation_b, int m, int n, int k, const Real* alpha, const Real* a, \
           int lda, const Real* b, int ldb, const Real* beta, Real c[], int ldc) {                                  \
    if (fails(#name)) return internal_error;                                                                        \
    if (operation_a != operation_none || operation_b != operation_none) return not_implemented;                     \
    return gemm<Real>(*handle, m, n, k, *alpha, {a, lda}, {b, ldb}, *beta, {c, ldc});                               \
  }

extern "C" {

int rocblas_create_handle(Handle** handle) {
  if (fails("rocblas_create_handle")) return internal_error;
  *handle = new Handle;
  return success;
}

int rocblas_destroy_handle(Handle* handle) {
  delete handle;
  return success;
}

int rocblas_set_stream(Handle* handle, ihipStream_t* stream) {
  handle->stream = stream;
  return success;
}

DEFINE_GEMM(rocblas_dgemm, double)
DEFINE_GEMM(rocblas_sgemm, float)
}
