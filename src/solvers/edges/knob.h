#pragma once
#include <cstdlib>
#include <string>
namespace lobatto {
inline double knob(const char* name, double usual) {
  const char* text = std::getenv((std::string("MX_") + name).c_str());
  return text ? std::atof(text) : usual;
}
}  // namespace lobatto
