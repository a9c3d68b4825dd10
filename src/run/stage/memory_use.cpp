#include "run/stage/memory_use.h"

#include <fstream>
#include <string>

namespace lobatto {

double bytes_listed(const char* file, std::string_view name, double otherwise) {
  std::ifstream lines(file);
  std::string word;
  while (lines >> word && word != name) continue;
  double kibibytes = 0;
  return lines >> kibibytes ? 1024 * kibibytes : otherwise;
}

}  // namespace lobatto
