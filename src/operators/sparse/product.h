#pragma once

#include "operators/sparse/block_matrix.h"

namespace lobatto {

/// The pattern of left right. Both may have their columns in any order.
BlockMatrix pattern_of_product(const BlockMatrix& left, const BlockMatrix& right);

BlockMatrix product(const BlockMatrix& left, const BlockMatrix& right);

}  // namespace lobatto
