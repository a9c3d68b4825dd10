// Devices, memory, streams and events.
#include <cstdio>
#include <cstring>
#include <set>

#include "hip_standin/grid.h"
#include "hip_standin/hip_api.h"
#include "hip_standin/memory.h"
#include "hip_standin/stream.h"
#include "hip_standin/switches.h"

/// What a hipEvent_t points to.
struct ihipEvent_t {
  std::shared_ptr<standin::Stream> stream;
  std::uint64_t position = 0;

  void reach() const {
    if (stream) stream->run_to(position);
  }
};

namespace {

using standin::is_on_device;

std::set<hipStream_t>& streams() {
  static auto& all = *new std::set<hipStream_t>;  // never destroyed: a program's static objects may hold streams
  return all;
}

int device_count() { return static_cast<int>(standin::number_in("HIP_STANDIN_DEVICES", 1)); }
bool exists(int device) { return device >= 0 && device < device_count(); }

void finish(hipStream_t stream) {
  if (stream->work->is_idle()) return;
  const standin::DeviceAccess access;
  stream->work->run_to(stream->work->end());
}

hipError_t queue_copy(bool valid, void* to, const void* from, std::size_t bytes, hipStream_t stream) {
  if (!valid) return hipErrorInvalidValue;
  stream->work->push([=] { std::memcpy(to, from, bytes); });
  return hipSuccess;
}

}  // namespace

void standin::finish_all_streams() {
  for (hipStream_t stream : streams()) finish(stream);
}

const char* hipGetErrorString(hipError_t error) {
  switch (error) {
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorNoDevice: return "no ROCm-capable device is detected";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorInvalidImage: return "device kernel image is invalid";
    case hipErrorNotFound: return "named symbol not found";
    case hipErrorInvalidConfiguration: return "invalid configuration argument";
    case hipErrorLaunchOutOfResources: return "too many resources requested for launch";
    default: return "unknown error";
  }
}

hipError_t hipInit(unsigned /*flags*/) { return device_count() > 0 ? hipSuccess : hipErrorNoDevice; }
hipError_t hipSetDevice(int device) { return exists(device) ? hipSuccess : hipErrorInvalidDevice; }

hipError_t hipGetDeviceCount(int* count) {
  *count = device_count();
  return hipInit(0);
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  *properties = {};
  const char* kind = std::getenv("HIP_STANDIN_KIND");
  std::snprintf(properties->name, sizeof properties->name, "HIP stand-in %d%s", device, kind ? kind : "");
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "gfx90a:sramecc+:xnack-");
  return hipSetDevice(device);
}

hipError_t hipDeviceGetPCIBusId(char* address, int size, int device) {
  std::snprintf(address, size, "0000:%02x:00.0", device + 1);
  return hipSetDevice(device);
}

hipError_t hipRuntimeGetVersion(int* version) {
  *version = HIP_VERSION;
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  switch (attribute) {
    case hipDeviceAttributeWarpSize: *value = 64; break;
    case hipDeviceAttributeMultiprocessorCount: *value = 2; break;  // few, so that small grids have to stride
    case hipDeviceAttributeMaxThreadsPerBlock: *value = standin::max_block_threads; break;
    case hipDeviceAttributeMaxSharedMemoryPerBlock: *value = standin::max_shared_bytes; break;
    default: return hipErrorInvalidValue;
  }
  return hipSetDevice(device);
}

hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
  *total = standin::device_capacity();
  *free = *total - std::min(*total, standin::device_bytes_in_use());
  return hipSuccess;
}

hipError_t hipMalloc(void** memory, std::size_t bytes) {
  *memory = standin::allocate_on_device(bytes);
  return *memory ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipFree(void* memory) {
  standin::finish_all_streams();
  return standin::release_on_device(memory) ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipHostMalloc(void** memory, std::size_t bytes, unsigned flags) {
  if ((flags & hipHostMallocMapped) == 0) return hipErrorInvalidValue;
  *memory = std::malloc(bytes);
  if (!*memory) return hipErrorOutOfMemory;
  standin::poison(*memory, bytes);
  return hipSuccess;
}

hipError_t hipHostFree(void* memory) {
  standin::finish_all_streams();
  std::free(memory);
  return hipSuccess;
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, void* from, std::size_t bytes, hipStream_t stream) {
  return queue_copy(is_on_device(to, bytes) && !is_on_device(from, 1), to, from, bytes, stream);
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, std::size_t bytes, hipStream_t stream) {
  return queue_copy(!is_on_device(to, 1) && is_on_device(from, bytes), to, from, bytes, stream);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, std::size_t bytes, hipStream_t stream) {
  return queue_copy(is_on_device(to, bytes) && is_on_device(from, bytes), to, from, bytes, stream);
}

hipError_t hipMemsetD8Async(hipDeviceptr_t memory, unsigned char value, std::size_t bytes, hipStream_t stream) {
  if (!is_on_device(memory, bytes)) return hipErrorInvalidValue;
  stream->work->push([=] { std::memset(memory, value, bytes); });
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned /*flags*/) {
  *stream = new ihipStream_t;
  streams().insert(*stream);
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  finish(stream);
  streams().erase(stream);
  delete stream;
  return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  finish(stream);
  return hipSuccess;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned /*flags*/) {
  stream->work->push([as_recorded = *event] { as_recorded.reach(); });
  return hipSuccess;
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned /*flags*/) {
  *event = new ihipEvent_t;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  *event = {stream->work, stream->work->end()};
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  const standin::DeviceAccess access;
  event->reach();
  return hipSuccess;
}
