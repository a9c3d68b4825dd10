#include "backends/check/trial.h"

#include <algorithm>
#include <random>

#include "kernels/oriented.h"

namespace lobatto {
namespace {

class TrialMaker {
 public:
  explicit TrialMaker(TermSpec spec) {
    trial_.spec = std::move(spec);
    // Enough small cells for several blocks of any kernel; the odd count leaves the last block, or pack, part empty.
    constexpr int most_lanes = 16;
    const int points = trial_.spec.points ? kernels::max_batch_points : trial_.spec.rule.size();
    trial_.cells = most_lanes + (std::clamp(3000 / points, 3, 700) | 1);
    trial_.ranges = {{0, 3}, {most_lanes, trial_.cells}};
  }

  TermTrial make() && {
    const TermSpec& spec = trial_.spec;
    if (spec.points) scatter_points();
    for (std::size_t i = 0; i < spec.inputs.size(); ++i)
      trial_.inputs.push_back(field(spec.law.inputs[i], spec.inputs[i]));
    for (std::size_t i = 0; i < spec.outputs.size(); ++i)
      trial_.outputs.push_back(field(spec.law.outputs[i], spec.outputs[i]));
    return std::move(trial_);
  }

 private:
  /// The first batch is full, and the second has one point.
  void scatter_points() {
    std::vector<int>& offsets = trial_.point_offsets = {0, kernels::max_batch_points, kernels::max_batch_points + 1};
    while (std::ssize(offsets) <= trial_.cells)
      offsets.push_back(offsets.back() + 1 + below(kernels::max_batch_points));
    trial_.point_coordinates = numbers(std::size_t{3} * offsets.back());
    trial_.point_weights = numbers(offsets.back());
  }

  TrialField field(const FieldType& type, const FieldSpec& spec) {
    TrialField field;
    std::size_t entries = 0;
    if (type.kind == FieldKind::nodal) entries = number_nodes(field, spec);
    if (type.kind == FieldKind::cell_data) entries = trial_.cells;
    if (type.kind == FieldKind::point_data)
      entries = trial_.spec.points ? trial_.point_offsets.back() : trial_.cells * trial_.spec.rule.size();
    field.numbers = numbers(entries * type.components);
    return field;
  }

  /// A third of the cells' nodes are exclusive, and about three of the rest meet at each shared node.
  int number_nodes(TrialField& field, const FieldSpec& spec) {
    const int count = trial_.cells * spec.basis->cell_nodes();
    const int shared = count / 4;
    field.exclusive_count = count / 3;
    for (int i = 0; i < count; ++i) {
      const bool is_shared = i >= field.exclusive_count;
      int entry = is_shared ? field.exclusive_count + below(shared) : i;
      if (spec.is_oriented && below(2) == 0) entry |= kernels::flip_bit;
      if (spec.is_oriented && !spec.basis->edge_lines && is_shared && below(4) == 0) entry |= kernels::difference_bit;
      field.nodes.push_back((spec.has_gaps || spec.is_masked) && below(8) == 0 ? -1 - below(3) : entry);
    }
    std::shuffle(field.nodes.begin(), field.nodes.end(), random_);
    return field.exclusive_count + shared + 1;  // a difference reaches the next node
  }

  std::vector<double> numbers(std::size_t count) {
    std::vector<double> all(count);
    for (double& number : all) number = (below(2001) - 1000) / 1024.0;
    return all;
  }

  int below(int bound) { return static_cast<int>(random_() % bound); }

  TermTrial trial_;
  std::mt19937 random_{2718};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
};

}  // namespace

TermTrial make_trial(TermSpec spec) { return TrialMaker(std::move(spec)).make(); }

TermTrial perturbed(TermTrial trial, double share, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> factor(1 - share, 1 + share);
  for (TrialField& input : trial.inputs)
    for (double& number : input.numbers) number *= factor(random);
  return trial;
}

}  // namespace lobatto
