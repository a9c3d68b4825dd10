#include "model/fields/solution_blend.h"

#include <memory>
#include <utility>
#include <vector>

namespace lobatto {

void blend(Solution& y, double a, const Solution& x, double b) {
  const auto combine = [a, b](std::vector<double>& numbers, const std::vector<double>& others) {
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = a * others[i] + b * numbers[i];
  };
  combine(y.values, x.values);
  combine(y.reactions.values, x.reactions.values);
  y.remainders.clear();
  for (auto& [name, attached] : y.attached) {
    auto sum = std::make_shared<Solution>(*attached);
    blend(*sum, a, *x.attached.at(name), b);
    attached = std::move(sum);
  }
}

}  // namespace lobatto
