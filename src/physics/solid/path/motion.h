#pragma once

#include <array>

#include "physics/solid/path/inertia.h"
#include "physics/solid/path/static_path.h"

namespace lobatto {

/// The path of a solid with inertia, by the method of Noh and Bathe (2019). It is of second order. A step has a stage
/// of the trapezoidal rule and one over its whole length, with the same matrix, and damps the vibrations that it cannot
/// follow by a chosen factor.
class Motion final : public StaticPath {
 public:
  Motion(const SolidCase& input, const SolidModel& model, PathRecipe recipe, Backend& backend);

  void prepare(std::optional<State> saved) override;
  NewtonResult take_jump(double time, double next_step) override;
  NewtonResult attempt(const LoadLevel& level) override;
  double step_error() override;
  void accept() override;
  void reject() override;

  bool is_giving_way() const override { return false; }
  Solution solution() override;
  State state() const override;
  State empty_state() const override;

 private:
  struct Scheme {
    explicit Scheme(double spectral_radius);
    double inner_time;              ///< as a fraction of the step
    std::array<double, 3> weights;  ///< of the rates at the start, at the inner time and at the end
  };

  /// The nodal values of one of the vectors in `time`.
  Array<double> initial(const char* key) const;
  /// Gives the constrained entries the rates of the supports' formulas, from their values over the stage.
  void follow_supports(double time);
  /// How far the supports move up to the inner stage, if they move by `whole` in the step that ends at this time.
  Array<double> inner_shift(double end, const Array<double>& whole);
  /// Solves the stage that the inertia has been set up for, guessing that the body keeps this velocity.
  NewtonResult solve_stage(double time, const Array<double>& velocity, const Array<double>& shift,
                           Inertia::Rates& rates);
  /// Makes the forces those of the present rates again.
  void end_stages();

  Inertia* inertia_;
  Scheme scheme_;
  Inertia::Rates present_, inner_, next_;
  double length_ = 0;     ///< of the last attempt
  double amplitude_ = 0;  ///< the largest norm of the displacement so far
};

}  // namespace lobatto
