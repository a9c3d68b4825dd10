#include "solvers/eigen/value_history.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace lobatto {

void ValueHistory::observe(double before, double after, double energy) {
  falls_.push_back(std::abs(before - after));
  energies_.push_back(std::abs(energy));
}

double ValueHistory::error(double noise) const {
  constexpr double unknown = std::numeric_limits<double>::infinity();
  const auto steps = std::ssize(falls_);
  if (steps < 2) return unknown;
  // The slower the iteration, the more its falls scatter, so the longer the runs of steps that are compared.
  const auto run = std::max<std::ptrdiff_t>(1, steps / 10);
  const double later = std::accumulate(falls_.end() - run, falls_.end(), 0.0);
  const double earlier = std::accumulate(falls_.end() - 2 * run, falls_.end() - run, 0.0);
  if (later <= noise * static_cast<double>(run)) return noise;
  if (!(later < earlier)) return unknown;
  const double ratio = std::max(later / earlier, 0.1);
  return std::max(later * ratio / (1 - ratio), ratio * energies_.back());
}

bool ValueHistory::has_come_to_rest() const {
  constexpr std::ptrdiff_t run = 3;
  if (std::ssize(energies_) <= run) return false;
  return *std::min_element(energies_.end() - run, energies_.end()) >= *(energies_.end() - run - 1) / 2;
}

}  // namespace lobatto
