#include "operators/linked_form.h"

#include <algorithm>

#include "operators/node_coupling.h"

namespace lobatto {

bool is_linked(const Form& form) {
  if (form.linking == Linking::none) return false;
  return form.coupling || form.test->links() || (form.trial && form.trial->links()) ||
         std::ranges::any_of(form.parts, [](const SubOperator& part) { return part.jump != nullptr; });
}

std::vector<JumpForm> split_by_jump(const Form& form) {
  Form empty = form;
  empty.parts.clear();
  empty.linking = Linking::none;
  empty.coupling = nullptr;
  std::vector<JumpForm> groups{{nullptr, empty}};
  for (const SubOperator& part : form.parts) {
    auto group = std::ranges::find(groups, part.jump, &JumpForm::jump);
    if (group == groups.end()) group = groups.insert(group, {part.jump, empty});
    group->form.parts.push_back(part);
  }
  return groups;
}

std::vector<std::array<std::int64_t, 2>> linked_pairs(const Form& form) {
  std::vector<std::array<std::int64_t, 2>> pairs;
  if (form.coupling) pairs = form.coupling->pairs();
  const auto add = [&](const LinkMatrix& matrix) {
    for (const LinkTerm& term : matrix.terms()) pairs.push_back({term.slave, term.master});
  };
  if (form.test->links()) add(*form.test->links()->resolved);
  for (const JumpForm& group : split_by_jump(form))
    if (group.jump) add(*group.jump);
  return pairs;
}

}  // namespace lobatto
