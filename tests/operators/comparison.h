// Holds an operator's products, matrix and diagonals against each other.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "operators/assembly.h"
#include "operators/diagonal.h"
#include "support/expectations.h"

namespace lobatto::test {

/// The form times trial->noise().
std::vector<double> product_with_noise(const Form& form);

/// "cpu/ref", "cpu", or a GPU's strategy.
std::unique_ptr<Backend> open_any(const std::string& name);

std::vector<double> first(std::vector<double> values, Index count);

/// The owned rows of the matrix times Dofs::noise, but for the identity at the fixed ones.
std::vector<double> rows_times_noise(const SparseRows& matrix, const Form& form);

/// For each owned row, the entries in the `width` columns around the diagonal.
std::vector<double> diagonal_blocks(const SparseRows& matrix, int width);

/// Making one starts the compiler and does not wait.
class Comparison {
 public:
  explicit Comparison(Form form) : form_(std::move(form)), operator_(form_), assembler_(form_) {
    if (form_.trial != form_.test || !form_.test->communicator().all(form_.test->fixed().empty())) return;
    entries_.emplace(form_);
    blocks_.emplace(form_, Diagonal::Kind::point_blocks);
  }

  void run();

 private:
  Form form_;
  Operator<double> operator_;
  Assembler assembler_;
  std::optional<Diagonal> entries_;
  std::optional<Diagonal> blocks_;
};

}  // namespace lobatto::test
