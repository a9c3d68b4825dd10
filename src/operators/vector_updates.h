// Updates of every entry of y, on its device. x has at least as many.
#pragma once

#include "backends/array.h"
#include "kernels/loops/vector.h"

namespace lobatto {

/// y = a x + b y
inline void blend(Array<double>& y, double a, const Array<double>& x, double b) {
  y.device().for_each(y.size(), kernels::Combine<double>{{}, a, x.data(), b, y.data()});
}

inline void add_multiple(Array<double>& y, double factor, const Array<double>& x) { blend(y, factor, x, 1); }

inline void set_multiple(Array<double>& y, double factor, const Array<double>& x) {
  y.device().for_each(y.size(), kernels::Scale<double, double>{{}, y.data(), factor, x.data()});
}

inline void rescale(Array<double>& y, double factor) { set_multiple(y, factor, y); }

}  // namespace lobatto
