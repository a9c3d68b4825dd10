#include "model/scalar/tensor_coefficient.h"

#include <fmt/core.h>

#include <cmath>
#include <string>

#include "input/rule_words.h"
#include "input/values.h"
#include "kernels/laws/coefficients.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

bool same_code(const Expression& a, const Expression& b) {
  const auto same = [](const kernels::Instruction& x, const kernels::Instruction& y) {
    return x.operation == y.operation && x.argument == y.argument && x.number == y.number;
  };
  return std::equal(a.code().begin(), a.code().end(), b.code().begin(), b.code().end(), same);
}

void check_size(const TensorEntry& given, const Mesh& mesh) {
  const int size = mesh.space_dimension;
  const auto count = static_cast<int>(given.entries.size());
  if (count == (given.rank == 1 ? size : size * size)) return;
  const std::string found =
      given.rank == 1 ? fmt::format("a list of {}", count) : fmt::format("a {0} by {0} matrix", std::sqrt(count));
  const Expression& first = given.entries.front();
  throw input_error(first.place(), fmt::format("{} is {}, but the mesh lies in {}D space", first.key(), found, size),
                    fmt::format("Give one value, a list of {0}, or a {0} by {0} matrix.", size));
}

std::vector<Expression> upper_triangle(const TensorEntry& given, int size) {
  const Expression& first = given.entries.front();
  std::vector<Expression> entries;
  for (int row = 0; row < 3; ++row) {
    for (int column = row; column < 3; ++column) {
      if (column < size && given.rank == 2)
        entries.push_back(given.entries[row * size + column]);
      else if (column < size && row == column)
        entries.push_back(given.entries[row]);
      else
        entries.emplace_back(row == column ? 1 : 0, first.place(), first.key());
    }
  }
  return entries;
}

/// Whether it is a matrix in which entries (i, j) and (j, i) are different expressions.
bool may_be_unsymmetric(const TensorEntry& given, const Mesh& mesh) {
  const int size = given.rank == 2 ? mesh.space_dimension : 0;
  for (int row = 0; row < size; ++row)
    for (int column = 0; column < row; ++column)
      if (!same_code(given.entries[row * size + column], given.entries[column * size + row])) return true;
  return false;
}

void check_symmetry_at(const TensorEntry& given, const Mesh& mesh, const EvaluationPoint& at) {
  constexpr double rounding = 1e-10;
  const int size = mesh.space_dimension;
  const auto k = [&](int row, int column) { return finite_value(given.entries[row * size + column], mesh, at); };
  for (int row = 0; row < size; ++row) {
    for (int column = row + 1; column < size; ++column) {
      const double scale = std::abs(k(row, row)) + std::abs(k(column, column));
      if (std::abs(k(row, column) - k(column, row)) <= rounding * scale) continue;
      const Expression& below = given.entries[column * size + row];
      throw input_error(below.place(),
                        fmt::format("{5} is not symmetric{0}: {1}{2} is {3} but {2}{1} is {4}",
                                    describe_evaluation_point(given.entries, mesh, at), "xyz"[row], "xyz"[column],
                                    k(row, column), k(column, row), below.key()),
                        "Give the two entries the same value.");
    }
  }
}

}  // namespace

KeyRule tensor_key(const KeyRule& entry) {
  using schema::per_direction;
  const KeyRule positive = KeyRule(entry).above(0);
  return KeyRule(KeyRule::Kind::either, {positive, per_direction(positive), per_direction(per_direction(entry))});
}

TensorEntry tensor_entry_of(const Value& value) {
  if (value.kind != Value::Kind::list) return {expressions_of(&value), 0};
  const std::vector<Value>& rows = value.children;
  if (rows.front().kind != Value::Kind::list) return {expressions_of(&value), 1};

  TensorEntry matrix{{}, 2};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<Value>& row = rows[i].children;
    if (row.size() != rows.size())
      throw input_error(rows[i].place,
                        fmt::format("{} has {} rows, but a row of {} entries", value.key, rows.size(), row.size()),
                        "Make the matrix square.");
    if (row[i].expression().is_constant() && row[i].number() <= 0)
      throw input_error(row[i].place, fmt::format("{} has {} on its diagonal", value.key, row[i].number()),
                        "Make the matrix positive definite.");
    for (const Value& entry : row) matrix.entries.push_back(entry.expression());
  }
  return matrix;
}

std::vector<Expression> bind_tensor(const TensorEntry& given, const Mesh& mesh) {
  std::vector<Expression> tensor = given.entries;
  if (given.rank > 0) {
    check_size(given, mesh);
    if (mesh.space_dimension > 1) tensor = upper_triangle(given, mesh.space_dimension);
  }
  if (all_constant(given.entries)) {
    if (may_be_unsymmetric(given, mesh)) check_symmetry_at(given, mesh, {});
    check_tensor(tensor, mesh, {});
  }
  return tensor;
}

void check_symmetry(const TensorEntry& given, const Mesh& mesh, std::span<const Batch> cells, double temperature) {
  if (all_constant(given.entries) || !may_be_unsymmetric(given, mesh)) return;
  const auto check = [&](const Point& at) { check_symmetry_at(given, mesh, {at, 0, temperature}); };
  mesh.communicator.together([&] { for_each_point(cells, 2, check); });
}

void check_tensor(std::span<const Expression> tensor, const Mesh& mesh, const EvaluationPoint& at) {
  for (const Expression& entry : tensor) finite_value(entry, mesh, at);
  const SymmetricMatrix k = tensor_at(tensor, at);
  if (kernels::is_positive_definite(k.data())) return;
  const Expression& first = tensor.front();
  const std::string where = describe_evaluation_point(tensor, mesh, at);
  if (tensor.size() == 1)
    throw input_error(first.place(), fmt::format("{} is {:.9g}{}", first.key(), k[0], where),
                      "Make it positive everywhere in its material.");
  throw input_error(first.place(), fmt::format("{} is not positive definite{}", first.key(), where),
                    "Make the diagonal positive, and the other entries small enough that every eigenvalue is too.");
}

SymmetricMatrix tensor_at(std::span<const Expression> tensor, const EvaluationPoint& at) {
  if (tensor.size() == 1) {
    const double k = at.of(tensor.front());
    return {k, 0, 0, k, 0, k};
  }
  SymmetricMatrix k{};
  for (std::size_t i = 0; i < k.size(); ++i) k[i] = at.of(tensor[i]);
  return k;
}

}  // namespace lobatto
