#pragma once

#include "operators/form.h"

namespace lobatto::schwarz {

/// Sums over the grown cells, each taken for a box. Their vectors are the form's, followed by more ghosts.
struct CellSolves {
  Form exact;     ///< of the boxes' inverses
  Form diagonal;  ///< of the inverses of the boxes' diagonals
};

/// For a form with metrics on tensor cells. A box is its metric's diagonal, scaled to about 1. Collective.
CellSolves cell_solves(const Form& form);

}  // namespace lobatto::schwarz
