#include "backends/gpu/staged/blas.h"

#include <fmt/core.h>

#include <utility>

#include "backends/gpu/cuda.h"
#include "backends/gpu/hip.h"
#include "backends/gpu/staged/per_device.h"
#include "backends/gpu/staged/tensile_files.h"

namespace lobatto::staged {
namespace {

BlasTable cublas() {
  const Library library = cuda::blas_library(cuda::driver_library());
  return {.create = library["cublasCreate_v2"],
          .destroy = library["cublasDestroy_v2"],
          .set_stream = library["cublasSetStream_v2"],
          .dgemm = library["cublasDgemm_v2"],
          .sgemm = library["cublasSgemm_v2"],
          .not_transposed = 0};
}

BlasTable rocblas(const std::string& architecture) {
  const Library library = hip::blas_library(hip::driver_library());
  require_tensile_files(library.loaded_as().parent_path(), architecture);
  return {.create = library["rocblas_create_handle"],
          .destroy = library["rocblas_destroy_handle"],
          .set_stream = library["rocblas_set_stream"],
          .dgemm = library["rocblas_dgemm"],
          .sgemm = library["rocblas_sgemm"],
          .not_transposed = 111};
}

void check(int status, const Symbol& entry) {
  if (status != 0) throw KernelFailure(fmt::format("{} failed with status {}", entry.name, status));
}

template <class Real>
void call(const BlasTable::Gemm<Real>& gemm, void* handle, int operation, int rows, int length,
          const kernels::staged::Batch& batch) {
  const Real one = 1;
  const Real zero = 0;
  check(gemm(handle, operation, operation, rows, batch.columns, length, &one, static_cast<const Real*>(batch.table),
             rows, static_cast<const Real*>(batch.in), length, &zero, static_cast<Real*>(batch.out), rows),
        gemm);
}

}  // namespace

Blas::Blas(std::shared_ptr<GpuDevice> device)
    : device_(std::move(device)),
      table_(device_->info().vendor == Vendor::cuda ? cublas() : rocblas(device_->info().architecture)) {
  if (const int status = table_.create(handles_.data()))
    throw Absence(fmt::format("{} failed with status {}", table_.create.name, status));
}

Blas::~Blas() {
  for (void* made : handles_)
    if (made) table_.destroy(made);
}

void* Blas::handle() {
  void*& made = handles_.at(device_->stream_slot());
  if (!made) check(table_.create(&made), table_.create);
  check(table_.set_stream(made, device_->native_stream()), table_.set_stream);
  return made;
}

void Blas::multiply(Precision precision, int rows, int length, const kernels::staged::Batch& batch) {
  if (precision == Precision::fp64) {
    call<double>(table_.dgemm, handle(), table_.not_transposed, rows, length, batch);
  } else {
    call<float>(table_.sgemm, handle(), table_.not_transposed, rows, length, batch);
  }
}

std::shared_ptr<Blas> find_blas(const std::shared_ptr<GpuDevice>& device, const Announce& announce) {
  static std::weak_ptr<GpuDevice> told;
  if (told.lock() == device) return nullptr;
  try {
    return per_device<Blas>(device);
  } catch (const Absence& absence) {
    told = device;
    announce(fmt::format("large non-tensor bases run on our own kernels, not the vendor's GEMM: {}", absence.what()));
    return nullptr;
  }
}

}  // namespace lobatto::staged
