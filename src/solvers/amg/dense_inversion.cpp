#include "solvers/amg/dense_inversion.h"

// clang-format off
#include <petscsys.h>
#include <petscblaslapack.h>
// clang-format on

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/threads.h"
#include "kernels/loops/sweep.h"
#include "solvers/amg/level_checks.h"

namespace lobatto::amg {
namespace {

Array<double> invert_by_lapack(Device& device, std::vector<double> dense, PetscBLASInt size, int first, int count) {
  PetscBLASInt status = 0;
  LAPACKpotrf_("L", &size, dense.data(), &size, &status);
  if (status == 0) LAPACKpotri_("L", &size, dense.data(), &size, &status);
  if (status != 0) throw not_positive_definite();
  Array<double> rows(device, Index{count} * size);
  for (Index i = first; i < first + count; ++i)
    for (Index j = 0; j < size; ++j)
      rows.data()[(i - first) * size + j] = dense[std::min(i, j) * size + std::max(i, j)];
  return rows;
}

Array<double> invert_by_sweeps(Device& device, std::vector<double> dense, int size, int first, int count) {
  std::vector<double> scales(size);
  for (Index i = 0; i < size; ++i) scales[i] = 1 / std::sqrt(dense[i * size + i]);
  for_each_index(size, 64, [&](Index i) {  // the sweeps need it symmetric to the bit
    for (Index j = i; j < size; ++j) dense[j * size + i] = dense[i * size + j] *= scales[i] * scales[j];
  });
  Array<double> matrix(device, dense), panel(device, Index{size} * kernels::sweep_panel), pivots(device, size);
  for (int start = 0; start < size; start += kernels::sweep_panel) {
    kernels::Sweeps sweeps{matrix.data(), size, panel.data(), pivots.data(), start, 0};
    for (; sweeps.count < std::min(kernels::sweep_panel, size - start); ++sweeps.count)
      device.for_each(size, kernels::AddSweep{sweeps});
    device.for_each(matrix.size(), kernels::ApplySweeps{sweeps});
  }
  if (!std::ranges::all_of(pivots.download(), [](double pivot) { return pivot > 0 && std::isfinite(pivot); }))
    throw not_positive_definite();
  const Array<double> factors(device, scales);
  Array<double> rows(device, Index{count} * size);
  device.for_each(rows.size(), kernels::SweptInverse{matrix.data(), size, first, factors.data(), rows.data()});
  return rows;
}

}  // namespace

Array<double> rows_of_inverse(Device& device, std::vector<double> dense, int size, int first, int count) {
  if (count == 0) return {};
  return device.is_host() ? invert_by_lapack(device, std::move(dense), size, first, count)
                          : invert_by_sweeps(device, std::move(dense), size, first, count);
}

}  // namespace lobatto::amg
