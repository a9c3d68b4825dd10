#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "backends/vectorised.h"
#include "base/type_name.h"
#include "kernels/law.h"
#include "kernels/term_arguments.h"

namespace lobatto {

using kernels::FieldKind;
using kernels::FieldType;

/// Evaluates a law at `count` points; `in` and `out` are [number of the law's fields][point].
template <class Real>
using HostLaw = void (*)(const void* law, int count, const Real* in, Real* out);

/// A law (kernels/law.h) with its type erased: its name for the kernel compilers, its fields, its parameters, and its
/// code for the host.
struct LawHandle {
  std::string type;
  std::vector<std::string> headers;
  std::vector<FieldType> inputs;
  std::vector<FieldType> outputs;
  std::vector<std::byte> parameters;  ///< the law itself, to be passed to kernels by value
  HostLaw<double> on_doubles = nullptr;
  HostLaw<float> on_floats = nullptr;
  bool is_separable = false;   ///< it has several components, and a OneComponent
  bool works_along_z = false;  ///< it has an AlongZ
  bool interprets = false;     ///< it evaluates users' expressions
};

inline int total_width(const std::vector<FieldType>& fields) {
  int width = 0;
  for (const FieldType& field : fields) width += field.width();
  return width;
}

namespace detail {

template <class... Each>
std::vector<FieldType> field_types(kernels::Fields<Each...> /*fields*/) {
  return {FieldType{Each::kind, Each::components, Each::has_values, Each::directions}...};
}

template <class Law, class Real>
LOBATTO_VECTORISED void evaluate_vectorised(const void* parameters, int count, const Real* __restrict in,
                                            Real* __restrict out) {
  Law law;
  std::memcpy(static_cast<void*>(&law), parameters, sizeof law);
  const auto stride = static_cast<std::ptrdiff_t>(count);
  LOBATTO_INDEPENDENT
  for (int point = 0; point < count; ++point) {
    Real inputs[Law::Inputs::width];
    Real outputs[Law::Outputs::width];
    LOBATTO_UNROLL
    for (int i = 0; i < Law::Inputs::width; ++i) inputs[i] = in[i * stride + point];
    evaluate_law(law, inputs, outputs);
    LOBATTO_UNROLL
    for (int i = 0; i < Law::Outputs::width; ++i) out[i * stride + point] = outputs[i];
  }
}

/// g++ 12 mistakes the address of a function with several targets for that of a local variable, and warns.
template <class Law, class Real>
void evaluate_on_host(const void* parameters, int count, const Real* in, Real* out) {
  evaluate_vectorised<Law>(parameters, count, in, out);
}

template <class Law>
std::vector<std::string> headers_of() {
  if constexpr (requires { Law::wrapped_header; })
    return {Law::header, Law::wrapped_header};
  else
    return {Law::header};
}

}  // namespace detail

/// A law that declares `static constexpr bool double_only = true` gets no FP32 code.
template <class Law>
LawHandle handle_of(const Law& law) {
  static_assert(std::is_trivially_copyable_v<Law>);
  static_assert(Law::Inputs::size <= kernels::max_inputs && Law::Outputs::size <= kernels::max_outputs);
  LawHandle handle{type_name<Law>(), detail::headers_of<Law>(), detail::field_types(typename Law::Inputs{}),
                   detail::field_types(typename Law::Outputs{}), std::vector<std::byte>(sizeof law)};
  std::memcpy(handle.parameters.data(), &law, sizeof law);
  handle.on_doubles = &detail::evaluate_on_host<Law, double>;
  if constexpr (!requires { Law::double_only; }) handle.on_floats = &detail::evaluate_on_host<Law, float>;
  if constexpr (requires { typename Law::OneComponent; }) handle.is_separable = handle.inputs[0].components > 1;
  // A law that derives from another must not be taken for it.
  if constexpr (requires { typename Law::AlongZ; }) handle.works_along_z = std::is_base_of_v<Law, typename Law::AlongZ>;
  handle.interprets = requires { Law::interprets; };
  return handle;
}

}  // namespace lobatto
