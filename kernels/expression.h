// Users' expressions reach kernels as data, never as text: a postfix program that evaluate() runs.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// Indices into the variables of evaluate().
enum Variable { variable_x, variable_y, variable_z, variable_time, variable_temperature, variable_count };

struct Instruction {
  int operation;
  int argument;
  double number;
};

/// Runs the program that starts at `code`; its last instruction ends it. T is double or a Dual.
template <class T>
LOBATTO_HD T evaluate(const Instruction* code, const T (&variables)[variable_count]);

}  // namespace lobatto::kernels
