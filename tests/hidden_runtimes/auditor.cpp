// Named in LD_AUDIT, it makes the loader pass over the GPU runtimes in the system's own folders, as on a machine that
// has none. Those on LD_LIBRARY_PATH are still found. See rtld-audit(7).
#include <link.h>

#include <cstdint>
#include <cstring>

extern "C" {

unsigned la_version(unsigned version) { return version; }

char* la_objsearch(const char* name, std::uintptr_t* /*cookie*/, unsigned flag) {
  const bool is_runtime = std::strstr(name, "libamdhip64.") || std::strstr(name, "libcuda.");
  static char nowhere[] = "/nowhere/library";
  return is_runtime && (flag == LA_SER_CONFIG || flag == LA_SER_DEFAULT) ? nowhere : const_cast<char*>(name);
}
}
