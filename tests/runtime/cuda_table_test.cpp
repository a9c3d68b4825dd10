#include <gtest/gtest.h>

#ifdef LOBATTO_CUDA_STUB
#include <cuda.h>
#include <nvrtc.h>

#include "backends/gpu/cuda.h"
#include "runtime/abi_check.h"

namespace lobatto {
namespace {

static_assert(CUDA_SUCCESS == 0 && NVRTC_SUCCESS == 0);
static_assert(Driver::out_of_memory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(Driver::non_blocking_stream == CU_STREAM_NON_BLOCKING);
static_assert(Driver::untimed_event == CU_EVENT_DISABLE_TIMING);
static_assert(Driver::function_max_threads == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(Driver::function_static_shared_bytes == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
static_assert(cuda::function_max_dynamic_shared_bytes == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
static_assert(cuda::portable_mapped_memory == (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
static_assert(+cuda::max_threads == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(+cuda::warp_size == CU_DEVICE_ATTRIBUTE_WARP_SIZE);
static_assert(+cuda::multiprocessors == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(+cuda::capability_major == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(+cuda::capability_minor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(+cuda::max_shared_bytes == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);

TEST(CudaTable, TheDriverIsAsDeclared) {
  const auto library = Library::open({"libcuda.so.1", LOBATTO_CUDA_STUB});
  if (!library) GTEST_SKIP() << "there is neither a CUDA driver nor the toolkit's stub of it";
  const Driver driver = cuda::driver(*library);
  EXPECT_ENTRY(driver.initialise, cuInit);
  EXPECT_ENTRY(driver.count_devices, cuDeviceGetCount);
  EXPECT_ENTRY(driver.free_and_total_bytes, cuMemGetInfo);
  EXPECT_ENTRY(driver.allocate, cuMemAlloc);
  EXPECT_ENTRY(driver.release, cuMemFree);
  EXPECT_ENTRY(driver.allocate_pinned, cuMemHostAlloc);
  EXPECT_ENTRY(driver.release_pinned, cuMemFreeHost);
  EXPECT_ENTRY(driver.upload, cuMemcpyHtoDAsync);
  EXPECT_ENTRY(driver.download, cuMemcpyDtoHAsync);
  EXPECT_ENTRY(driver.copy, cuMemcpyDtoDAsync);
  EXPECT_ENTRY(driver.fill, cuMemsetD8Async);
  EXPECT_ENTRY(driver.create_stream, cuStreamCreate);
  EXPECT_ENTRY(driver.destroy_stream, cuStreamDestroy);
  EXPECT_ENTRY(driver.wait_for_stream, cuStreamSynchronize);
  EXPECT_ENTRY(driver.make_stream_wait, cuStreamWaitEvent);
  EXPECT_ENTRY(driver.create_event, cuEventCreate);
  EXPECT_ENTRY(driver.destroy_event, cuEventDestroy);
  EXPECT_ENTRY(driver.wait_for_event, cuEventSynchronize);
  EXPECT_ENTRY(driver.record_event, cuEventRecord);
  EXPECT_ENTRY(driver.load_module, cuModuleLoadData);
  EXPECT_ENTRY(driver.unload_module, cuModuleUnload);
  EXPECT_ENTRY(driver.find_function, cuModuleGetFunction);
  EXPECT_ENTRY(driver.function_attribute, cuFuncGetAttribute);
  EXPECT_ENTRY(driver.launch, cuLaunchKernel);

  const cuda::Extras extras(*library);
  EXPECT_ENTRY(extras.error_text, cuGetErrorString);
  EXPECT_ENTRY(extras.version, cuDriverGetVersion);
  EXPECT_ENTRY(extras.device, cuDeviceGet);
  EXPECT_ENTRY(extras.device_name, cuDeviceGetName);
  EXPECT_ENTRY(extras.device_address, cuDeviceGetPCIBusId);
  EXPECT_ENTRY(extras.device_attribute, cuDeviceGetAttribute);
  EXPECT_ENTRY(extras.retain_primary_context, cuDevicePrimaryCtxRetain);
  EXPECT_ENTRY(extras.set_context, cuCtxSetCurrent);
  EXPECT_ENTRY(extras.set_function_attribute, cuFuncSetAttribute);
}

TEST(CudaTable, NvrtcIsAsDeclared) {
  const Rtc rtc = cuda::find_rtc(80, CUDA_VERSION / 1000);
  EXPECT_ENTRY(rtc.create, nvrtcCreateProgram);
  EXPECT_ENTRY(rtc.destroy, nvrtcDestroyProgram);
  EXPECT_ENTRY(rtc.compile, nvrtcCompileProgram);
  EXPECT_ENTRY(rtc.log_size, nvrtcGetProgramLogSize);
  EXPECT_ENTRY(rtc.log, nvrtcGetProgramLog);
  EXPECT_ENTRY(rtc.binary_size, nvrtcGetCUBINSize);
  EXPECT_ENTRY(rtc.binary, nvrtcGetCUBIN);
}

TEST(CudaTable, ACardThatNoNvrtcKnowsIsAnAbsence) { EXPECT_THROW(cuda::find_rtc(10, CUDA_VERSION / 1000), Absence); }

}  // namespace
}  // namespace lobatto
#else
TEST(CudaTable, IsAsDeclared) { GTEST_SKIP() << "the CUDA toolkit's headers are absent"; }
#endif
