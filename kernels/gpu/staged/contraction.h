// The basis kernels of `ref`: one direction a launch, through global memory, with run-time sizes. A thread makes one
// entry in every slot of a column. A non-tensor basis is a single direction.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"

namespace lobatto::kernels::staged {

/// Takes the fastest index off a flat one.
LOBATTO_HD int peel(int& flat, const Divisor& extent) {
  const int rest = extent.quotient(flat);
  const int index = flat - rest * extent.value();
  flat = rest;
  return index;
}

template <class Real>
LOBATTO_HD void contract_to_points(const Batch& batch, const Contraction& step) {
  const int nodes = step.length;
  const int points = step.results.value();
  const int lines = step.outer.value() * step.inner.value();
  const int i = block_index() * plain_threads + thread_index();
  int column = i;
  const int inner = peel(column, step.inner);
  const int point = peel(column, step.results);
  const int outer = peel(column, step.outer);
  if (column >= batch.columns) return;

  const int in_slot = nodes * lines;
  const Real* in =
      static_cast<const Real*>(batch.in) + column * step.node_slots() * in_slot + outer * step.inner.value() + inner;
  const Real* table = static_cast<const Real*>(batch.table) + point;
  Real value = 0;
  Real derivative = 0;
  Real earlier[2] = {};
  for (int node = 0; node < nodes; ++node, in += lines, table += points) {
    value += table[0] * in[0];
    if (step.derives) derivative += table[nodes * points] * in[0];
    if (step.earlier > 0) earlier[0] += table[0] * in[in_slot];
    if (step.earlier > 1) earlier[1] += table[0] * in[2 * in_slot];
  }

  const int out_slot = points * lines;
  Real* out = static_cast<Real*>(batch.out) + i + column * (step.point_slots() - 1) * out_slot;
  int slot = 0;
  if (step.keeps_values) out[slot++ * out_slot] = value;
  if (step.derives) out[slot++ * out_slot] = derivative;
  if (step.earlier > 0) out[slot++ * out_slot] = earlier[0];
  if (step.earlier > 1) out[slot * out_slot] = earlier[1];
}

template <class Real>
LOBATTO_HD void contract_to_nodes(const Batch& batch, const Contraction& step) {
  const int points = step.length;
  const int nodes = step.results.value();
  const int lines = step.outer.value() * step.inner.value();
  const int i = block_index() * plain_threads + thread_index();
  int column = i;
  const int inner = peel(column, step.inner);
  const int outer = peel(column, step.outer);
  const int node = peel(column, step.results);
  if (column >= batch.columns) return;

  const int in_slot = points * lines;
  const int derivative_at = step.keeps_values ? in_slot : 0;
  const int earlier_at = derivative_at + (step.derives ? in_slot : 0);
  const Real* in = static_cast<const Real*>(batch.in) + column * step.point_slots() * in_slot +
                   outer * points * step.inner.value() + inner;
  const Real* table = static_cast<const Real*>(batch.table) + node;
  Real value = 0;
  Real earlier[2] = {};
  for (int point = 0; point < points; ++point, in += step.inner.value(), table += nodes) {
    if (step.keeps_values) value += table[0] * in[0];
    if (step.derives) value += table[nodes * points] * in[derivative_at];
    if (step.earlier > 0) earlier[0] += table[0] * in[earlier_at];
    if (step.earlier > 1) earlier[1] += table[0] * in[earlier_at + in_slot];
  }

  const int out_slot = nodes * lines;
  Real* out = static_cast<Real*>(batch.out) + i + column * step.earlier * out_slot;
  out[0] = value;
  if (step.earlier > 0) out[out_slot] = earlier[0];
  if (step.earlier > 1) out[2 * out_slot] = earlier[1];
}

}  // namespace lobatto::kernels::staged
