// The real declarations of what the stand-in defines. Nothing else is exported.
#pragma once

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#pragma GCC visibility pop
