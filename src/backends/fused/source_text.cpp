#include "backends/fused/source_text.h"

#include <fmt/core.h>

namespace lobatto {

std::string source_preamble(const TermSpec& spec, std::span<const std::string_view> headers) {
  std::string text;
  for (const std::string_view header : headers) text += fmt::format("#include \"{}\"\n", header);
  for (const std::string& header : spec.law.headers) text += fmt::format("#include \"{}\"\n", header);
  return text + fmt::format("using namespace lobatto::kernels;\nusing Real = {};\nusing TheLaw = {};\n",
                            type_of(spec.precision), spec.law.type);
}

const char* lookup_of(const FieldSpec& field) {
  if (field.is_masked) return "Lookup::masked";
  return field.is_oriented ? "Lookup::oriented" : field.has_gaps ? "Lookup::gaps" : "Lookup::plain";
}

std::string table_definition(std::string_view storage, std::string_view name, std::span<const double> entries) {
  std::string text = fmt::format("{} Real {}[] = {{", storage, name);
  for (const double entry : entries) text += fmt::format("Real({}), ", entry);
  return text + "};\n";
}

}  // namespace lobatto
