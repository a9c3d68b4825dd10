#include "comparison.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "backends/choice/open_backend.h"
#include "backends/table.h"

namespace lobatto::test {

std::vector<double> product_with_noise(const Form& form) {
  Operator<double> matrix(form);
  Array<double> y = form.test->noise<double>();  // to be overwritten
  matrix.apply(form.trial->noise<double>(), y);
  return y.download();
}

std::unique_ptr<Backend> open_any(const std::string& name) {
  return name.starts_with("cpu") ? open_backend(name, Communicator::world()) : open_gpu_backend(name);
}

std::vector<double> first(std::vector<double> values, Index count) {
  values.resize(count);
  return values;
}

std::vector<double> rows_times_noise(const SparseRows& matrix, const Form& form) {
  std::vector<double> product(matrix.rows());
  for (Index row = 0; row < matrix.rows(); ++row)
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      product[row] += matrix.values[k] * kernels::noise(matrix.columns[k]);
  for (const int row : form.test->fixed())
    if (row < matrix.rows() && form.trial == form.test) product[row] -= kernels::noise(matrix.first_row + row);
  return product;
}

std::vector<double> diagonal_blocks(const SparseRows& matrix, int width) {
  std::vector<double> blocks;
  for (Index row = 0; row < matrix.rows(); ++row)
    for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      if (matrix.columns[k] / width == (matrix.first_row + row) / width) blocks.push_back(matrix.values[k]);
  return blocks;
}

void Comparison::run() {
  const Dofs& dofs = *form_.test;
  SCOPED_TRACE(form_.parts[0].name + (form_.trial == form_.test ? "" : ", rectangular"));
  EXPECT_THAT(operator_.strategies(), testing::Each(dofs.backend().name()));
  const SparseRows matrix = assembler_.assemble();
  EXPECT_EQ(matrix.global_rows, dofs.global_size());
  EXPECT_EQ(matrix.global_columns, form_.trial->global_size());
  expect_close(rows_times_noise(matrix, form_), first(product_with_noise(form_), dofs.owned_size()));
  if (!entries_) return;
  const int width = dofs.components();
  expect_close(first(entries_->assemble().download(), dofs.owned_size()), diagonal_blocks(matrix, 1));
  expect_close(first(blocks_->assemble().download(), dofs.owned_size() * width), diagonal_blocks(matrix, width));
}

}  // namespace lobatto::test
