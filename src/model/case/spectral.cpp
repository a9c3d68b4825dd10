#include "model/case/spectral.h"

namespace lobatto {

std::vector<double> frequencies_of(const Case& input) {
  const Value& given = input.document["frequencies"];
  if (given.kind != Value::Kind::map) return numbers_of(&given);
  const double from = given["from"].number(), to = given["to"].number();
  const int count = given["count"].integer();
  if (count == 1 && from != to)
    throw input_error(given["count"].place, "one frequency cannot reach both ends of the range",
                      "Give a count of 2 or more, or a list such as `frequencies: [50]`.");
  std::vector<double> frequencies{from};
  for (int i = 1; i < count - 1; ++i) frequencies.push_back(from + (to - from) * i / (count - 1));
  if (count > 1) frequencies.push_back(to);
  return frequencies;
}

}  // namespace lobatto
