#include "model/fields/solution.h"

#include "base/large_vector.h"

namespace lobatto {

void Solution::add_datum(double datum) {
  if (datum == 0) return;
  if (remainders.empty()) remainders = large_vector<double>(values.size());
  for_each_index(std::ssize(values), 1 << 15, [this, datum](std::int64_t entry) { add_exactly(entry, datum); });
}

}  // namespace lobatto
