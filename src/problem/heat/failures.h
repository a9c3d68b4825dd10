// How a heat run that has no answer ends. Vectors on the device are rises over the datum. Everything is collective.
#pragma once

#include "problem/heat/run.h"

namespace lobatto {

/// Throws the Error that names the coefficient behind a NaN or the like.
[[noreturn]] void explain(const HeatRun& run, const Array<double>& rise, double time);

/// Gives the job its failure, or throws if the input is to blame.
void fail(const HeatRun& run, const NewtonResult& result, const Array<double>& last, const Array<double>* out_of_range,
          double time);

/// The last stable steady state that was found as the heat was turned up.
struct StableLimit {
  double factor = 0;  ///< of the heat that the case puts in
  Array<double> rise;
};

void fail_beyond_limit(const HeatRun& run, const StableLimit& limit);
/// `instability` is least where a disturbance grows.
void fail_as_unstable(const HeatRun& run, const Array<double>& instability);
void fail_below_absolute_zero(const HeatRun& run, std::span<const double> temperature, double time);
/// `subject` says which temperature.
void fail_below_absolute_zero(const HeatRun& run, const std::string& subject, double time);

/// Raises what the solver's error has left below absolute zero. If there is more than that, fails the job and returns
/// false.
bool keep_above_absolute_zero(const HeatRun& run, std::span<double> temperature);

}  // namespace lobatto
