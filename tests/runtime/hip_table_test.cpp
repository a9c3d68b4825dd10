#define __HIP_DISABLE_CPP_FUNCTIONS__  // leaves out the overloads
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cstddef>

#include "backends/gpu/hip.h"
#include "runtime/abi_check.h"

namespace lobatto {
namespace {

static_assert(hipSuccess == 0 && HIPRTC_SUCCESS == 0);
static_assert(Driver::out_of_memory == hipErrorOutOfMemory);
static_assert(Driver::non_blocking_stream == hipStreamNonBlocking);
static_assert(Driver::untimed_event == hipEventDisableTiming);
static_assert(Driver::function_max_threads == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(Driver::function_static_shared_bytes == HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
static_assert(hip::portable_mapped_coherent_memory ==
              (hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent));
static_assert(+hip::max_threads == hipDeviceAttributeMaxThreadsPerBlock);
static_assert(+hip::warp_size == hipDeviceAttributeWarpSize);
static_assert(+hip::multiprocessors == hipDeviceAttributeMultiprocessorCount);
static_assert(+hip::max_shared_bytes == hipDeviceAttributeMaxSharedMemoryPerBlock);
static_assert(sizeof(hipDeviceProp_t) <= hip::properties_capacity && offsetof(hipDeviceProp_t, name) == 0);
static_assert((HIP_VERSION_MAJOR < 6 ? hip::rocm5_properties : hip::rocm6_properties).architecture_offset ==
              offsetof(hipDeviceProp_t, gcnArchName));

TEST(HipTable, TheRuntimeIsAsDeclared) {
  const Library library = hip::driver_library();
  const Driver driver = hip::driver(library);
  EXPECT_ENTRY(driver.initialise, hipInit);
  EXPECT_ENTRY(driver.count_devices, hipGetDeviceCount);
  EXPECT_ENTRY(driver.free_and_total_bytes, hipMemGetInfo);
  EXPECT_ENTRY(driver.allocate, hipMalloc);
  EXPECT_ENTRY(driver.release, hipFree);
  EXPECT_ENTRY(driver.allocate_pinned, hipHostMalloc);
  EXPECT_ENTRY(driver.release_pinned, hipHostFree);
  EXPECT_ENTRY(driver.upload, hipMemcpyHtoDAsync);
  EXPECT_ENTRY(driver.download, hipMemcpyDtoHAsync);
  EXPECT_ENTRY(driver.copy, hipMemcpyDtoDAsync);
  EXPECT_ENTRY(driver.fill, hipMemsetD8Async);
  EXPECT_ENTRY(driver.create_stream, hipStreamCreateWithFlags);
  EXPECT_ENTRY(driver.destroy_stream, hipStreamDestroy);
  EXPECT_ENTRY(driver.wait_for_stream, hipStreamSynchronize);
  EXPECT_ENTRY(driver.make_stream_wait, hipStreamWaitEvent);
  EXPECT_ENTRY(driver.create_event, hipEventCreateWithFlags);
  EXPECT_ENTRY(driver.destroy_event, hipEventDestroy);
  EXPECT_ENTRY(driver.wait_for_event, hipEventSynchronize);
  EXPECT_ENTRY(driver.record_event, hipEventRecord);
  EXPECT_ENTRY(driver.load_module, hipModuleLoadData);
  EXPECT_ENTRY(driver.unload_module, hipModuleUnload);
  EXPECT_ENTRY(driver.find_function, hipModuleGetFunction);
  EXPECT_ENTRY(driver.function_attribute, hipFuncGetAttribute);
  EXPECT_ENTRY(driver.launch, hipModuleLaunchKernel);

  const hip::Extras extras(library);
  EXPECT_ENTRY(extras.properties, hipGetDeviceProperties);
  EXPECT_ENTRY(extras.device_attribute, hipDeviceGetAttribute);
  EXPECT_ENTRY(extras.device_address, hipDeviceGetPCIBusId);
  EXPECT_ENTRY(extras.version, hipRuntimeGetVersion);
  EXPECT_ENTRY(extras.set_device, hipSetDevice);
}

TEST(HipTable, HiprtcIsAsDeclared) {
  const Rtc rtc = hip::find_rtc(hip::driver_library());
  EXPECT_ENTRY(rtc.create, hiprtcCreateProgram);
  EXPECT_ENTRY(rtc.destroy, hiprtcDestroyProgram);
  EXPECT_ENTRY(rtc.compile, hiprtcCompileProgram);
  EXPECT_ENTRY(rtc.log_size, hiprtcGetProgramLogSize);
  EXPECT_ENTRY(rtc.log, hiprtcGetProgramLog);
  EXPECT_ENTRY(rtc.binary_size, hiprtcGetCodeSize);
  EXPECT_ENTRY(rtc.binary, hiprtcGetCode);
}

}  // namespace
}  // namespace lobatto
