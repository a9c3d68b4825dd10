#pragma once

#include <span>
#include <string>
#include <string_view>

#include "backends/term.h"

namespace lobatto {

/// Includes `headers` and the law's, and defines `Real` and `TheLaw`.
std::string source_preamble(const TermSpec& spec, std::span<const std::string_view> headers);

/// The field's Lookup (kernels/oriented.h).
const char* lookup_of(const FieldSpec& field);

/// Defines the array `name` of Real, exactly; `storage` is LOBATTO_TABLE or LOBATTO_INDEXED_TABLE.
std::string table_definition(std::string_view storage, std::string_view name, std::span<const double> entries);

}  // namespace lobatto
