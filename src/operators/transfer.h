#pragma once

#include "operators/form.h"

namespace lobatto {

/// Interpolation from one degree to a higher one on the same mesh, and its transpose.
struct Transfer {
  Form prolongation;
  Form restriction;
};

Transfer make_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine);

/// The same, for operators to apply; it cannot be assembled. On a GPU its tensor cells have no tables of their own.
Transfer make_compact_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine);

}  // namespace lobatto
