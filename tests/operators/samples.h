// Forms with no physics in them, in which every number that goes astray shows.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "operators/form.h"

namespace lobatto::test {

/// With `fixes`, about every seventh entry is fixed.
std::shared_ptr<Dofs> make_dofs(Backend& backend, const Mesh& mesh, int degree, int components, bool fixes = false);

/// Couples the values and gradients of 1 or 2 components, unsymmetrically, through a linear law. A part's last input is
/// a passive field that multiplies it.
Form coupled_form(const std::shared_ptr<Dofs>& dofs);

/// Two active inputs of 2 components and such a passive one; two active outputs, with a passive one between them.
/// `test` has 3 components, or 2 on a plane mesh.
Form several_fields_form(const std::shared_ptr<Dofs>& trial, const std::shared_ptr<Dofs>& test);

/// The form times trial->noise().
std::vector<double> product_with_noise(const Form& form);

/// To `tolerance` times the largest expected number on any rank, which must not be 0. Collective.
void expect_close(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance = 1e-12);

/// "cpu/ref", "cpu", or a GPU's strategy.
std::unique_ptr<Backend> open_any(const std::string& name);

}  // namespace lobatto::test
