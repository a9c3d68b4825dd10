// Forms with no physics in them, in which every number that goes astray shows.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "comparison.h"

namespace lobatto::test {

/// With `fixes`, about every seventh entry is fixed.
std::shared_ptr<Dofs> make_dofs(Backend& backend, const Mesh& mesh, int degree, int components, bool fixes = false);

/// Couples the values and gradients of 1 or 2 components, unsymmetrically, through a linear law. A part's last input is
/// a passive field that multiplies it.
Form coupled_form(const std::shared_ptr<Dofs>& dofs);

/// Two active inputs of 2 components and such a passive one; two active outputs, with a passive one between them.
/// `test` has 3 components, or 2 on a plane mesh.
Form several_fields_form(const std::shared_ptr<Dofs>& trial, const std::shared_ptr<Dofs>& test);

}  // namespace lobatto::test
