#pragma once

#include <cstdint>
#include <string_view>

namespace lobatto {

/// An entry of a file of /proc that counts in kibibytes, such as "MemAvailable:".
double bytes_listed(const char* file, std::string_view name, double otherwise = 0);

/// One of this process's own, such as "VmRSS:".
inline double own_bytes(std::string_view name) { return bytes_listed("/proc/self/status", name); }

/// The figure of getrusage would include the process that launched this one.
inline std::int64_t peak_resident_bytes() { return static_cast<std::int64_t>(own_bytes("VmHWM:")); }

}  // namespace lobatto
