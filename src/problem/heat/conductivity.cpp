#include "problem/heat/conductivity.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/laws/coefficients.h"
#include "problem/heat/checks.h"

namespace lobatto {
namespace {

bool same_code(const Expression& a, const Expression& b) {
  const auto same = [](const kernels::Instruction& x, const kernels::Instruction& y) {
    return x.operation == y.operation && x.argument == y.argument && x.number == y.number;
  };
  return std::equal(a.code().begin(), a.code().end(), b.code().begin(), b.code().end(), same);
}

void check_size(const MaterialEntry& entry, const Mesh& mesh) {
  const int size = mesh.space_dimension;
  const auto given = static_cast<int>(entry.conductivity.size());
  if (given == (entry.conductivity_rank == 1 ? size : size * size)) return;
  const std::string found = entry.conductivity_rank == 1 ? fmt::format("a list of {}", given)
                                                         : fmt::format("a {0} by {0} matrix", std::sqrt(given));
  throw input_error(entry.conductivity.front().place(),
                    fmt::format("conductivity is {}, but the mesh lies in {}D space", found, size),
                    fmt::format("Give one value, a list of {0}, or a {0} by {0} matrix.", size));
}

std::vector<Expression> upper_triangle(const MaterialEntry& entry, int size) {
  const Expression& first = entry.conductivity.front();
  std::vector<Expression> entries;
  for (int row = 0; row < 3; ++row) {
    for (int column = row; column < 3; ++column) {
      if (column < size && entry.conductivity_rank == 2)
        entries.push_back(entry.conductivity[row * size + column]);
      else if (column < size && row == column)
        entries.push_back(entry.conductivity[row]);
      else
        entries.emplace_back(row == column ? 1 : 0, first.place(), first.key());
    }
  }
  return entries;
}

}  // namespace

std::vector<Expression> bind_conductivity(const MaterialEntry& entry, const Mesh& mesh) {
  std::vector<Expression> conductivity = entry.conductivity;
  if (entry.conductivity_rank > 0) {
    check_size(entry, mesh);
    if (mesh.space_dimension > 1) conductivity = upper_triangle(entry, mesh.space_dimension);
  }
  if (all_constant(entry.conductivity)) {
    if (may_be_unsymmetric(entry, mesh)) check_symmetry(entry, mesh, {});
    check_conductivity(conductivity, mesh, {});
  }
  return conductivity;
}

bool may_be_unsymmetric(const MaterialEntry& entry, const Mesh& mesh) {
  const int size = entry.conductivity_rank == 2 ? mesh.space_dimension : 0;
  for (int row = 0; row < size; ++row)
    for (int column = 0; column < row; ++column)
      if (!same_code(entry.conductivity[row * size + column], entry.conductivity[column * size + row])) return true;
  return false;
}

void check_symmetry(const MaterialEntry& entry, const Mesh& mesh, const Condition& at) {
  constexpr double rounding = 1e-10;
  const int size = mesh.space_dimension;
  const auto k = [&](int row, int column) { return finite_value(entry.conductivity[row * size + column], mesh, at); };
  for (int row = 0; row < size; ++row) {
    for (int column = row + 1; column < size; ++column) {
      const double scale = std::abs(k(row, row)) + std::abs(k(column, column));
      if (std::abs(k(row, column) - k(column, row)) <= rounding * scale) continue;
      throw input_error(entry.conductivity[column * size + row].place(),
                        fmt::format("conductivity is not symmetric{0}: {1}{2} is {3} but {2}{1} is {4}",
                                    describe_condition(entry.conductivity, mesh, at), "xyz"[row], "xyz"[column],
                                    k(row, column), k(column, row)),
                        "Give the two entries the same value.");
    }
  }
}

void check_conductivity(std::span<const Expression> conductivity, const Mesh& mesh, const Condition& at) {
  for (const Expression& entry : conductivity) finite_value(entry, mesh, at);
  const SymmetricMatrix k = conductivity_at(conductivity, at);
  if (kernels::is_positive_definite(k.data())) return;
  const Place& place = conductivity.front().place();
  if (conductivity.size() == 1)
    throw input_error(place, fmt::format("conductivity is {:.9g}{}", k[0], describe_condition(conductivity, mesh, at)),
                      "Make it positive everywhere in its material.");
  throw input_error(place,
                    fmt::format("conductivity is not positive definite{}", describe_condition(conductivity, mesh, at)),
                    "Make the diagonal positive, and the other entries small enough that every eigenvalue is too.");
}

SymmetricMatrix conductivity_at(std::span<const Expression> conductivity, const Condition& at) {
  if (conductivity.size() == 1) {
    const double k = at.of(conductivity.front());
    return {k, 0, 0, k, 0, k};
  }
  SymmetricMatrix k{};
  for (std::size_t i = 0; i < k.size(); ++i) k[i] = at.of(conductivity[i]);
  return k;
}

}  // namespace lobatto
