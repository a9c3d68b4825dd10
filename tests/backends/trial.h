// A term with seeded random data, to be run on any backend.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "backends/array.h"
#include "backends/backend.h"

namespace lobatto::test {

inline constexpr Shape all_shapes[] = {Shape::point,       Shape::line,       Shape::triangle, Shape::quadrilateral,
                                       Shape::tetrahedron, Shape::hexahedron, Shape::prism,    Shape::pyramid};

/// The numbers of each output.
using Results = std::vector<std::vector<double>>;

/// Point data has a backend's own layout. So it is written from, and read into, values at each cell's own vertices.
inline constexpr int point_numbers = 3;
LawHandle law_writing_points();
LawHandle law_reading_points();

struct TrialField {
  const Element* element = nullptr;  ///< of degree 1 for point data; null for cell data and weights
  std::vector<double> numbers;       ///< an output's are what it holds beforehand; all are exact in FP32
  std::vector<int> nodes;
  int exclusive_count = 0;
};

struct Trial {
  Shape shape = Shape::point;
  int count = 0;  ///< of gauss_rule, if that is the rule
  TermSpec spec;
  int cells = 0;
  std::vector<std::pair<int, int>> ranges;  ///< the cells that the term is applied to
  std::vector<TrialField> inputs;
  std::vector<TrialField> outputs;
};

/// Like diffusion: a gradient and point data in, a gradient out, with degree + 2 points a direction unless `count` says
/// otherwise. On a point, which has no gradient, values take its place.
Trial square_trial(Shape shape, int degree, int count = 0);

/// Inputs and outputs of every kind, on three bases with more points than nodes and fewer, and with gaps.
Trial rectangular_trial(Shape shape, int degree);

/// Inputs of every kind and two nodal outputs, at so few nodes and points that a GPU gives a simplex to one thread.
Trial small_trial(Shape shape);

/// Like the transfers between degrees: the points are the nodes of one input and one output, which have gaps.
Trial transfer_trial(Shape shape, int degree);

/// A trial's terms and arrays on one backend. Making it starts the compiler and does not wait.
class TrialRun {
 public:
  TrialRun(Backend& backend, const Trial& trial, Precision precision);

  /// Queues the work; call it once.
  void apply();
  Results results() const;

  /// Applies the term, and expects this strategy and these results.
  void expect(const std::string& strategy, const Results& reference);

 private:
  struct Stored {
    Array<std::byte> numbers;
    Array<int> nodes;
    Array<std::byte> at_points;
    FieldArgument nodal;
    FieldArgument of_term;
  };
  std::vector<Stored> store(const std::vector<TrialField>& fields, const std::vector<FieldType>& types) const;
  void apply_to_ranges(Term& term, TermArguments arguments) const;

  Backend* backend_;
  const Trial* trial_;
  Precision precision_;
  std::shared_ptr<Term> term_;
  std::shared_ptr<Term> writer_;
  std::shared_ptr<Term> reader_;
  std::vector<Stored> inputs_;
  std::vector<Stored> outputs_;
};

/// What cpu/ref gives in FP64.
Results reference_results(const Trial& trial);

/// Each output to 1e-12, or in FP32 to 1e-5, of its largest number.
void expect_agreement(const Results& results, const Results& reference, Precision precision);

}  // namespace lobatto::test
