// Compares an entry of a vendor's table with the function that the vendor's header declares.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <type_traits>

#include "backends/gpu/library.h"

namespace lobatto::test {

template <class T>
std::string width_of() {
  static_assert(std::is_pointer_v<T> || std::is_integral_v<T> || std::is_enum_v<T>);
  return std::to_string(sizeof(std::conditional_t<std::is_pointer_v<T>, void*, T>));
}

/// What a call's two sides must agree on: how wide an argument is, or how wide the number or handle that it points to.
template <class T>
std::string passing_of() {
  using Target = std::remove_pointer_t<T>;
  if constexpr (std::is_pointer_v<T> && std::is_scalar_v<Target>) return " *" + width_of<Target>();
  return " " + width_of<T>();
}

template <class... Ours, class Status, class... Theirs>
void expect_same(const Entry<Ours...>& entry, const char* name, std::type_identity<Status(Theirs...)> /*declared*/) {
  EXPECT_STREQ(entry.name, name);
  EXPECT_EQ((passing_of<int>() + ... + passing_of<Ours>()), (passing_of<Status>() + ... + passing_of<Theirs>()))
      << name;
}

}  // namespace lobatto::test

#define LOBATTO_SPELLING(function) #function
/// The header's macros turn `function` into the symbol that a program would link, such as cuMemAlloc_v2.
#define EXPECT_ENTRY(entry, function) \
  ::lobatto::test::expect_same(entry, LOBATTO_SPELLING(function), std::type_identity<decltype(function)>())
