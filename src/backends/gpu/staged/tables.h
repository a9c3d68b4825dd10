// The tables of the staged kernels, in the forms that they read.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backends/array.h"
#include "backends/term.h"

namespace lobatto::staged {

/// In a term's precision.
Array<std::byte> upload(Device& device, std::span<const double> numbers, Precision precision);

std::vector<double> joined(std::vector<double> first, std::span<const double> second);

/// [point][point]: from a polynomial's values at the points of a rule on the line to its derivatives there.
std::vector<double> collocated_derivatives(const Quadrature& line);

/// [number][point], in the GPU's order of points: the weight, then the reference coordinates.
std::vector<double> weight_table(const Rule& rule, int numbers);

}  // namespace lobatto::staged
