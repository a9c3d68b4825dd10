#include "bench/tuning.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backends/gpu/block_shapes.h"
#include "base/log.h"
#include "bench/timing.h"
#include "operators/operator.h"

namespace lobatto {
namespace {

/// Times one form's candidate block shapes. All operators are made before any is timed, so that they compile in
/// parallel.
template <class Real>
class BlockShapeTuner {
 public:
  explicit BlockShapeTuner(Form form)
      : trial_(form.trial), spec_(BoundTerm<Real>(trial_->backend(), form.parts.at(0), Usage::repeated).term().spec()) {
    shapes_ = trial_->backend().block_shapes()->candidates(spec_);
    for (const BlockShape& shape : shapes_) {
      form.parts[0].block_shape = shape;
      operators_.emplace_back(form);
    }
  }

  void keep_fastest() {
    Backend& backend = trial_->backend();
    backend.prepare();
    const Array<Real> x = trial_->noise<Real>();
    Array<Real> y = operators_[0].test().template zeros<Real>();
    std::vector<double> times;
    for (Operator<Real>& matrix : operators_) {
      const bool is_fused = matrix.strategies()[0] == backend.name();
      times.push_back(is_fused ? median_seconds(
                                     backend, [&] { matrix.apply(x, y); }, Timing::quick)
                               : INFINITY);
    }
    operators_.clear();
    const auto best = std::min_element(times.begin(), times.end()) - times.begin();
    if (std::isinf(times[best])) return;
    log::notice(fmt::format("{}   ({:.3g} GDoF/s, {:.2f} times as fast as before)",
                            backend.block_shapes()->record(spec_, shapes_[best]),
                            static_cast<double>(trial_->global_size()) / times[best] / 1e9, times[0] / times[best]));
  }

 private:
  std::shared_ptr<Dofs> trial_;
  TermSpec spec_;
  std::vector<BlockShape> shapes_;
  std::vector<Operator<Real>> operators_;
};

}  // namespace

void tune_block_shapes(const BakeOffSpec& spec, Backend& backend) {
  if (!backend.block_shapes() || !is_tensor(spec.shape))
    throw input_error({}, "only the gen backends have block shapes to tune, on quadrilaterals and hexahedra",
                      "Use --backend gpu/gen and --shape hex.");
  const BakeOff problem(spec, backend);
  std::optional<BakeOff> unwarped;
  std::vector<BlockShapeTuner<double>> doubles;
  std::vector<BlockShapeTuner<float>> floats;
  doubles.emplace_back(problem.form());
  if (!spec.solid.empty()) floats.emplace_back(problem.form());
  if (spec.problem == 3) {
    floats.emplace_back(problem.form());
    floats.emplace_back(problem.form_with(spec.degree + 1));
    if (!spec.stored_geometry) {
      BakeOffSpec affine = spec;
      affine.warp = 0;
      doubles.emplace_back(unwarped.emplace(affine, backend).form());
      floats.emplace_back(unwarped->form());
    }
  }
  for (auto& tuner : doubles) tuner.keep_fastest();
  for (auto& tuner : floats) tuner.keep_fastest();
}

}  // namespace lobatto
