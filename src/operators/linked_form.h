#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "operators/form.h"
#include "operators/links.h"

namespace lobatto {

/// Whether the form is more than the sum of its parts: it has a coupling, its Dofs have links, or a part acts on a
/// jump.
bool is_linked(const Form& form);

/// The parts of a form that act on one jump, or on none, as a form that heeds no links.
struct JumpForm {
  std::shared_ptr<const LinkMatrix> jump;
  Form form;
};

/// The parts on no jump come first, even if there are none.
std::vector<JumpForm> split_by_jump(const Form& form);

/// The global numbers of the slave and the master of each term of the form's links and jumps, once over all ranks.
std::vector<std::array<std::int64_t, 2>> linked_pairs(const Form& form);

}  // namespace lobatto
