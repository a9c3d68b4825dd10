#include "backends/check/comparison.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/laws/mixture.h"

namespace lobatto {
namespace {

std::string fields_type(const std::vector<FieldType>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const FieldType& field : fields)
    names.push_back(fmt::format("lobatto::kernels::Field<lobatto::kernels::FieldKind({}), {}, {}, {}>",
                                static_cast<int>(field.kind), field.components, field.has_values, field.directions));
  return fmt::format("lobatto::kernels::Fields<{}>", fmt::join(names, ", "));
}

/// A Mixture whose fields are not known at compile time. A kernel is given the first member alone.
struct MixtureWidths {
  double shift;
  int inputs, outputs;
};

template <class Real>
void mix_on_host(const void* parameters, int count, const Real* in, Real* out) {
  MixtureWidths law{};
  std::memcpy(&law, parameters, sizeof law);
  for (Index i = 0; i < law.outputs; ++i)
    for (int point = 0; point < count; ++point) {
      double sum = law.shift;
      for (Index j = 0; j < law.inputs; ++j) sum += kernels::mixture_weight(i, j) * in[j * count + point];
      out[i * count + point] = static_cast<Real>(sum);
    }
}

}  // namespace

bool takes_any_numbers(const LawHandle& law) {
  return law.parameters.size() < sizeof(void*) || law.on_doubles == &mix_on_host<double>;
}

TermSpec with_mixture_law(TermSpec spec) {
  const LawHandle& law = spec.law;
  const MixtureWidths mixture{0.375, total_width(law.inputs), total_width(law.outputs)};
  const auto bytes = std::as_bytes(std::span(&mixture, 1));
  spec.law = {
      .type = fmt::format("lobatto::kernels::Mixture<{}, {}>", fields_type(law.inputs), fields_type(law.outputs)),
      .headers = {"kernels/laws/mixture.h"},
      .inputs = law.inputs,
      .outputs = law.outputs,
      .parameters = {bytes.begin(), bytes.end()},
      .on_doubles = &mix_on_host<double>,
      .on_floats = &mix_on_host<float>,
      .interprets = law.interprets};  // this decides the kind of kernel
  spec.block_shape.reset();
  return spec;
}

ReferenceComparison::ReferenceComparison(const TermSpec& spec)
    : trial_(make_trial(spec)), reference_(reference_results(trial_)), scales_(reference_) {
  for (std::vector<double>& scales : scales_) {
    double largest = std::numeric_limits<double>::min();
    for (const double number : scales) largest = std::max(largest, std::abs(number));
    std::fill(scales.begin(), scales.end(), largest);
  }
  // One perturbation could leave an entry still by chance.
  constexpr double share = 1e-9;
  for (const unsigned seed : {1, 2}) {
    const TrialResults moved = reference_results(perturbed(trial_, share, seed));
    for (std::size_t output = 0; output < moved.size(); ++output)
      for (std::size_t i = 0; i < moved[output].size(); ++i)
        scales_[output][i] += std::abs(moved[output][i] - reference_[output][i]) / share;
  }
}

bool ReferenceComparison::is_finite() const {
  return std::all_of(scales_.begin(), scales_.end(), [](const std::vector<double>& scales) {
    return std::all_of(scales.begin(), scales.end(), [](double scale) { return std::isfinite(scale); });
  });
}

double ReferenceComparison::difference(Device& device, int lanes,
                                       const std::function<void(const TermArguments&)>& term) const {
  const TrialArrays arrays(device, trial_, trial_.spec.precision, lanes);
  arrays.apply(term);
  const TrialResults results = arrays.results();
  double largest = 0;
  for (std::size_t output = 0; output < results.size(); ++output)
    for (std::size_t i = 0; i < results[output].size(); ++i) {
      const double difference = std::abs(results[output][i] - reference_[output][i]) / scales_[output][i];
      largest = std::max(largest, std::isnan(difference) ? INFINITY : difference);
    }
  return largest;
}

}  // namespace lobatto
