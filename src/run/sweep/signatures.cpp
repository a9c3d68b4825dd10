#include "run/sweep/signatures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "mesh/cad/meshing.h"
#include "model/case/contacts.h"
#include "run/workspace.h"

namespace lobatto {
namespace {

enum class Numbers { exact, by_sign };

void append_expression(const Expression& expression, Numbers numbers, std::string& text) {
  for (const kernels::Instruction& step : expression.code()) {
    const double sign = step.number > 0 ? 1 : step.number < 0 ? -1 : 0;
    text += fmt::format("{} {} {};", static_cast<int>(step.operation), step.argument,
                        numbers == Numbers::exact ? step.number : sign);
  }
}

void append_signature(const Value& value, Numbers numbers, std::string& text) {
  text += fmt::format("{}:{}(", value.key.size(), value.key);
  if (value.meaning && value.meaning->given_fields().empty()) {
    append_expression(*value.meaning, numbers, text);
  } else {
    text += fmt::format("{}:{}", value.text.size(), value.text);
    for (const Value& child : value.children) append_signature(child, numbers, text);
  }
  text += ')';
}

/// Files have the key `file`, or are those of an entry `{from, field}`.
void append_files(const Value& value, std::string& text) {
  if (value.key == "file" || value.find("field") != nullptr) text += document_text(value);
  for (const Value& child : value.children) append_files(child, text);
}

Value without_fineness(Value mesh) {
  std::erase_if(mesh.children, [](const Value& member) { return member.key == "refine" || member.key == "size"; });
  if (Value* box = mesh.find("box"))
    for (Value& count : box->find("cells")->children) count.meaning = Expression(1);
  return mesh;
}

}  // namespace

std::string mesh_signature(const StagedCase& input) {
  const Case user = mesh_user_of(input);
  std::string text = user.mesh.axisymmetric ? "axisymmetric " : "";
  append_signature(user.document["mesh"], Numbers::exact, text);
  if (const Meshing* meshing = user.mesh.meshing.get())
    text += fmt::format("{} {} {} {}\n", meshing->solid_degree.value_or(-1), meshing->degree, meshing->degree_may_rise,
                        meshing->accuracy.value_or(0));
  for (const ContactEntry& entry : contacts_of(user)) {
    text += entry.is_tied ? "tied\n" : "contact\n";
    for (const GroupNames& side : {entry.groups, entry.with})
      for (const Located<std::string>& name : side) text += name.value + '\n';
  }
  std::set<std::string> groups;
  for (const Located<std::string>& group : user.boundary_groups) groups.insert(group.value);
  for (const std::string& group : groups) text += group + '\n';
  for (const std::optional<Expression>& first : user.first_with_coordinate) text += first ? '1' : '0';
  return text;
}

std::string degree_signature(const StagedCase& input) {
  std::string text;
  for (const CaseStage& stage : input.stages) text += fmt::format("{} ", stage.input.degree.value);
  return text;
}

std::string files_signature(const StagedCase& input) {
  std::string text;
  for (const CaseStage& stage : input.stages) append_files(stage.input.document, text);
  return text;
}

std::string fit_signature(const StagedCase& input) {
  constexpr std::array<std::string_view, 5> exact_keys{"degree", "quadrature", "points", "report", "output"};
  std::string text;
  for (const CaseStage& stage : input.stages)
    for (const Value& member : stage.input.document.children) {
      if (member.key == "mesh")
        append_signature(without_fineness(member), Numbers::exact, text);
      else if (member.key != "parameters")
        append_signature(member, std::ranges::count(exact_keys, member.key) > 0 ? Numbers::exact : Numbers::by_sign,
                         text);
    }
  return text;
}

}  // namespace lobatto
