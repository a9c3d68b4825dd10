#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <typeinfo>

namespace lobatto {

/// A type as C++ source spells it, for instantiating templates in kernels that are compiled at run time.
template <class T>
std::string type_name() {
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(typeid(T).name(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name.get();
}

}  // namespace lobatto
