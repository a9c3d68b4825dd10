#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "basis/lanes.h"
#include "model/case/no_answer.h"
#include "space/space.h"

namespace lobatto {

struct Solution;

/// What a solution has besides its unknown, by name, such as a velocity. Each is on a space of its own on the same
/// mesh. That may be discontinuous, and then needs only its mesh, its degree and its cells' nodes.
using Attachments = std::map<std::string, std::shared_ptr<const Solution>, std::less<>>;

/// The attachment with a material's own variables, such as its pressure or its plastic strain.
inline constexpr const char* internal_variables = "internal variables";

/// A view of a solution on the host. It owns neither the space nor the values.
struct NodalValues {
  const Space* space = nullptr;
  std::span<const double> values;  ///< [node][component], over all of this rank's nodes
  int components = 1;
  double time = 0;
  /// If set, `values` are the unknowns of this edge space, which has `space`'s degree. They represent a vector with 3
  /// components. Only the curl of its sampled gradients is meaningful.
  const Space* edges = nullptr;
  /// The low-order parts that rounding has left out of `values`; may be empty. Gradients and flows through faces need
  /// these digits.
  std::span<const double> remainders = {};
  const Attachments* attached = nullptr;
};

/// The solution at some points of one cell.
struct CellState {
  int block = 0;
  int cell = 0;
  std::span<const double> values;    ///< [point][component]
  std::span<const Point> gradients;  ///< [point][component]; along the surface, on a surface mesh
  /// [point]: where to evaluate the material's coefficients. This is the point's position, moved just into the cell if
  /// a coefficient jumps there.
  std::span<const Point> positions;
  double time = 0;
  std::span<const double> internal = {};  ///< [point][component]: the internal_variables, if the solution has any
};

/// A scalar function of a vector or tensor, such as its norm. The search for extremes bounds it through the components,
/// which are smoother.
struct Measure {
  enum class Kind { component, norm, convex, concave, other };
  static constexpr int most_components = 6;

  Kind kind = Kind::other;
  /// Must be Lipschitz: |of(a) - of(b)| <= L |a - b| in the Euclidean norm, with L = sqrt(3) for a norm, else 2.
  std::function<double(const double* components)> of;
  /// Optional: a faster way to the measure of each point of `whole`, which is [point][component]. Of a norm, it gives
  /// the square.
  std::function<void(std::span<const Lanes> whole, std::span<Lanes> result)> in_lanes = nullptr;
  int components = 0;
  std::string whole_name{};  ///< of the vector or tensor

  /// The measure of each point of `whole`.
  void apply(std::span<const Lanes> whole, std::span<Lanes> result) const;
};

/// The least value that a field can have, such as absolute zero.
struct LowerBound {
  double value = 0;
  /// Makes the error for a result below the bound. `subject` names the result.
  std::function<NoAnswer(const std::string& subject, double time)> refusal;
};

class Backend;
struct Binding;
struct CellSet;
class GivenJumps;
class MaterialFormulas;
struct Rule;
class SolutionSampler;
struct SubOperator;

/// Something that can be plotted or reported: a pointwise function of the solution.
struct Field {
  std::string name;
  int components = 1;           ///< 3 for a vector, whatever the space dimension
  int reported_components = 1;  ///< the number of leading components that the mesh's space has
  /// If false, the field is continuous from cell to cell, and `compute` reads only the values.
  bool needs_gradient = false;
  /// Fills `result`, which is [point][component]. Empty if the field is the solution itself. Threads call it at once.
  std::function<void(SolutionSampler& solution, std::span<Lanes> result)> compute = nullptr;
  /// If set, the field is this measure of what `compute` gives.
  std::optional<Measure> measure = std::nullopt;
  /// The formulas of the material coefficients that `compute` reads, if it reads any.
  std::shared_ptr<const MaterialFormulas> formulas = nullptr;
  /// Allowed only for a field that is the solution itself.
  std::optional<LowerBound> lower_bound = std::nullopt;
  /// If set, the overshoots beside these jumps do not count as extremes.
  std::shared_ptr<GivenJumps> given_jumps = nullptr;
  /// Optional, for a scalar: a term that writes it at a rule's points in some cells, from the solution on the device.
  std::function<SubOperator(Backend&, const CellSet&, const Rule&, const Binding& solution)> term = nullptr;
  /// Once the solution has internal variables, the field has plateaus and kinks. Its extremes are then those at the
  /// nodes.
  bool is_capped = false;
};

/// The scalar field that is this measure of `whole`.
Field measure_of(Field whole, std::string name, Measure measure);
Field component_of(const Field& whole, std::string name, int component);

/// The vector or tensor that `field` is a measure of; or `field` itself, if it is no measure.
Field whole_of(Field field);

/// Appends a vector field, then NAME_x and so on as far as the mesh's space goes, then NAME_magnitude.
void add_with_components(const Field& vector, std::vector<Field>& fields);

/// Throws an Error that lists the fields if none has this name.
const Field& find_field(std::span<const Field> fields, const Located<std::string>& name);

/// Evaluates a field at the same reference points of any cells of one block. The field must outlive the sampler.
class FieldSampler {
 public:
  FieldSampler(const Field& field, const NodalValues& solution, int block, std::span<const Point> points);
  FieldSampler(FieldSampler&&) noexcept;
  ~FieldSampler();

  /// [point][component], valid until the next call.
  std::span<const Lanes> operator()(const LaneCells& cells);
  std::span<const double> operator()(int cell);

  /// On the cells of the last call.
  SolutionSampler& solution() { return *solution_; }

 private:
  const Field* field_;
  std::unique_ptr<SolutionSampler> solution_;
  std::vector<Lanes> computed_;
  std::vector<Lanes> measured_;
  std::vector<double> of_cell_;
};

}  // namespace lobatto
